#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/assignment.hpp"

namespace frameloom::app {

enum class Dither : std::uint8_t { automatic, on, off };

// What the user asked for. Empty means the default.
struct EncoderOptions {
    std::string container;  // An extension without its dot, or "raw".
    std::string codec;
    std::string pixel_format;
    std::optional<double> quality;
    std::optional<std::int64_t> bit_rate;
    std::vector<Assignment> settings;
    Dither dither = Dither::automatic;

    [[nodiscard]] bool is_raw() const { return container == "raw"; }
};

}  // namespace frameloom::app
