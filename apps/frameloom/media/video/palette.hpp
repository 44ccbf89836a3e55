#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace frameloom::app {

// Red, green, blue and alpha. A palette's pixel is transparent below half alpha, and otherwise opaque.
using Rgba = std::array<std::uint8_t, 4>;
using RgbaPixels = std::vector<Rgba>;

[[nodiscard]] inline bool is_clear(const Rgba& pixel) {
    return pixel[3] < 128;
}

// The opaque colours of these pictures, unless there are more than `most`.
[[nodiscard]] std::optional<RgbaPixels> own_colors(std::span<const RgbaPixels> pictures, std::size_t most);

// Up to `count` colours that leave a small squared error: boxes of the colour cube are split where that gains most,
// and their means then go through a few rounds of k-means.
[[nodiscard]] RgbaPixels best_colors(std::span<const RgbaPixels> pictures, std::size_t count);

// Finds a palette's nearest colour, and remembers recent answers.
class NearestColor {
public:
    explicit NearestColor(RgbaPixels colors);

    [[nodiscard]] std::uint8_t index_of(const Rgba& color);
    [[nodiscard]] const RgbaPixels& colors() const { return colors_; }

private:
    RgbaPixels colors_;
    std::vector<std::optional<std::uint32_t>> known_;  // A colour's 24 bits, above its index.
};

}  // namespace frameloom::app
