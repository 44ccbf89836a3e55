// A RetroArch preset, a zero, and its shader.

#include "shader_formats.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return frameloom::load_and_plan("fuzz.slangp", data, size);
}
