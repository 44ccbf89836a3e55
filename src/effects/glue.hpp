#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "frameloom/chain/recipe.hpp"

// What the conversions share.
namespace frameloom::effects {

// Numbers as GLSL float literals, with commas between them.
std::string float_list(std::span<const double> numbers);

// "#define NAME value" and a line end. Glue takes its numbers as macros, since a pushed value could be hit by a
// setting that is meant for the user's own passes.
std::string macro(std::string_view name, std::string_view value = "");

// A pass with the shader "convert/<shader>.frag" after `macros`.
PassSpec glue_pass(std::string name, std::string_view shader, const std::string& macros, Format format);

// The pass that `from_planes` adds. It reads "@luma" as its source, and "@chroma".
PassSpec planes_to_rgb(const ChainInputs& inputs, ColorMode color);

// Each row gives one result from three values and a one.
using AffineMatrix = std::array<std::array<double, 4>, 3>;

// From R'G'B' in 0..1 to Y', Cb and Cr as they are sampled, and back.
AffineMatrix rgb_to_planes_matrix(const PlaneEncoding& encoding);
AffineMatrix planes_to_rgb_matrix(const PlaneEncoding& encoding);

// A GLSL `mat3x4` to multiply from the left: `vec4(values, 1) * matrix`.
std::string to_glsl(const AffineMatrix& matrix);

}  // namespace frameloom::effects
