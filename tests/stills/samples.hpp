#pragma once

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "frameloom/core/error.hpp"

#include "core/files.hpp"
#include "stills/still.hpp"

namespace frameloom::test {

// One of the files that other programs have made; see files/make.
inline std::string sample_file(const std::string& name) {
    return read_file("tests/stills/files/" + name);
}

inline app::Still decoded(const std::string& bytes, const std::string& layer = {}) {
    return app::decode_still(bytes, layer).value();
}

inline std::vector<Texel> texels_of(const app::Picture& picture) {
    return decode_texels(video::to_pixels(picture));
}

// In 8-bit codes, how far the middles of the picture's quarters are from the files' four colours.
inline double distance_from_quarters(const app::Picture& picture, double alpha = 255) {
    const std::array<std::array<double, 4>, 4> colors{
        {{200, 80, 40, alpha}, {40, 160, 90, alpha}, {60, 70, 210, alpha}, {230, 220, 120, alpha}}};
    const auto [width, height] = picture.upright_extent();
    if (width != 2 * height) return HUGE_VAL;
    const std::vector<Texel> texels = texels_of(picture);
    double largest = 0;
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        const Texel& texel = texels[(1 + quarter / 2 * 2) * height / 4 * width + (1 + quarter % 2 * 2) * width / 4];
        for (std::size_t channel = 0; channel < 4; ++channel) {
            largest = std::max(largest, std::abs(255.0 * texel[channel] - colors[quarter][channel]));
        }
    }
    return largest;
}

// The message that decoding fails with, or nothing.
inline std::string refusal_of(const std::string& bytes, const std::string& layer = {}) {
    try {
        (void)app::decode_still(bytes, layer);
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

inline bool mentions(const std::vector<std::string>& texts, std::string_view word) {
    return std::ranges::any_of(texts, [&](const std::string& text) { return text.find(word) != std::string::npos; });
}

}  // namespace frameloom::test
