#pragma once

#include "loaders/glsl/program.hpp"

namespace frameloom::glsl {

inline constexpr std::size_t channel_count = 4;

// Whether it has `mainImage` and no `main`.
bool is_shadertoy(std::string_view glsl);

// Adds Shadertoy's uniforms, and a `main` if there is none. The site shows no alpha, so `is_opaque` suits what is
// shown.
shader::Surroundings shadertoy_surroundings(const shader::OpenGlText& text, bool is_opaque);

// A pass of a chain file: its source is iChannel0, unless an input has that name.
void make_shadertoy_pass(PassSpec& spec, const ShaderCode& code, Sources& sources);

}  // namespace frameloom::glsl
