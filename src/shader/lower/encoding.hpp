#pragma once

#include <string>

#include "shader/lower/lower.hpp"

// GLSL that does what a draw's target does to a colour.
namespace frameloom::shader {

// The functions that the expressions below call.
std::string encoding_functions();

// A storage image of `storage_format`.
std::string target_declaration(std::size_t binding, Format format, const std::string& name);

// What to store for `color`, through a view of `storage_format`.
std::string encoded(const std::string& color, Format format);

// What sampling gives after `color` was written to a target.
std::string read_back(const std::string& color, Format format, HalfRounding half_rounding);

}  // namespace frameloom::shader
