// A build without Vulkan has no shader module, and loads only the formats that need no compiler to be planned.
#ifdef FRAMELOOM_NO_COMPILER

#include "loaders/place.hpp"
#include "shader/opengl/opengl.hpp"

namespace frameloom::shader {
namespace {

[[noreturn]] void refuse_without_compiler(const std::string& file) {
    fail_at({file}, ErrorCode::unsupported, "ISF, Shadertoy and plain GLSL need a build with FRAMELOOM_GPU");
}

}  // namespace

OpenGlText read_opengl(const Glsl& source, std::string_view) {
    refuse_without_compiler(source.file.string());
}

OpenGlShader compile_opengl(const OpenGlText& text, const Surroundings&) {
    refuse_without_compiler(text.name);
}

void link_by_name(const OpenGlShader&, OpenGlShader&, const std::string& file) {
    refuse_without_compiler(file);
}

}  // namespace frameloom::shader

#endif
