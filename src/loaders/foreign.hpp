#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frameloom/chain/recipe.hpp"

// What the loaders of RetroArch's, ISF's and Shadertoy's formats have in common.
namespace frameloom {

// A stored recipe that is named after the file, with no passes yet.
Recipe foreign_recipe(const std::filesystem::path& file);

// In place of the eight bits that such shaders are shown in: as deep as the input.
Format shown_format(const ChainInputs& inputs);

// The chain's name for a shader's image: "@NAME", or "@NAME_" where that would be one that comes with the input.
std::string texture_name(std::string_view name);

// Whether the host has an image of that name, as the shader spells it.
bool is_supplied(std::string_view name, const ChainInputs& inputs);

// A pass that gives each texel the GLSL expression `color`, of `sourceTex` and `uv`.
PassSpec simple_pass(std::string name, std::string_view color);

// `wanted`, or with a number if one of the passes has that name already.
std::string unused_name(const std::string& wanted, const std::vector<PassSpec>& passes);

// The limits are widened to hold the value, since the formats' own programs do not enforce them.
void widen_range(Parameter& parameter);

}  // namespace frameloom
