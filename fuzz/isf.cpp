// An ISF shader, and after a zero its vertex shader.

#include "shader_formats.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return frameloom::load_and_plan("fuzz.fs", data, size);
}
