#pragma once

#include "shader/opengl/opengl.hpp"

namespace frameloom::shader {

// Ends the name of what a shader declares, where a later GLSL has taken that name.
inline constexpr std::string_view renamed_suffix = "_flOwn";

// The text without its `#version`, and without the extensions that are part of GLSL 460.
std::string without_version(std::string_view text);

// The whole stage as GLSL 460, with loose uniforms.
std::string adapt_opengl(const OpenGlText& text, const Surroundings& surroundings);

}  // namespace frameloom::shader
