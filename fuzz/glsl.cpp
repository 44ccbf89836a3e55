// Plain GLSL or a Shadertoy shader, and after a zero its include.

#include "shader_formats.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return frameloom::load_and_plan("fuzz.frag", data, size);
}
