#pragma once

#include <string>
#include <vector>

#include "frameloom/chain/recipe.hpp"

namespace frameloom::isf {

inline constexpr std::size_t max_inputs = 1024;
inline constexpr std::size_t max_passes = 256;

struct Image {
    enum class Kind : std::uint8_t { input, imported, waveform, spectrum };

    std::string name;
    Kind kind = Kind::input;
    std::string path;  // If it is imported.
};

struct Target {
    std::string name;   // Empty for a pass that draws the output.
    std::string width;  // Expressions; empty for the output's.
    std::string height;
    bool is_float = false;
    bool is_persistent = false;
};

// What the JSON at the top of an ISF shader says, in version 1 or 2.
struct Header {
    Location place;
    std::vector<Parameter> parameters;
    std::vector<Image> images;
    std::vector<Target> passes;  // Never empty. Those with one name are alike.
    std::string declarations;    // Of all the above, in GLSL.
};

Header read_header(std::string_view text, const std::string& file);

}  // namespace frameloom::isf
