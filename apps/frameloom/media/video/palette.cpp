#include "media/video/palette.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace frameloom::app {
namespace {

constexpr int cell_bits = 6;
constexpr int remembered_bits = 17;
constexpr int mean_rounds = 3;

// Some pixels, by their number and the sums of their red, green and blue.
struct Cluster {
    double count = 0;
    std::array<double, 3> sums{};

    void add(const Cluster& other, double sign = 1) {
        count += sign * other.count;
        for (std::size_t axis = 0; axis < 3; ++axis) sums[axis] += sign * other.sums[axis];
    }

    // The squared error around the mean is a constant less this.
    [[nodiscard]] double merit() const { return (sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2]) / count; }

    [[nodiscard]] Rgba mean() const {
        const auto level = [&](std::size_t axis) { return static_cast<std::uint8_t>(std::lround(sums[axis] / count)); };
        return {level(0), level(1), level(2), 255};
    }
};

struct ColorCell {
    Cluster pixels;
    Rgba color;
};

// Cells that share one colour, and the best way to make two boxes of them.
struct ColorBox {
    std::span<ColorCell> cells;
    Cluster pixels;
    double gain = 0;
    std::size_t axis = 0;
    int last_level = 0;  // Of the lower box.
};

std::vector<ColorCell> occupied_cells(std::span<const RgbaPixels> pictures) {
    constexpr int drop = 8 - cell_bits;
    std::vector<Cluster> cube(std::size_t{1} << (3 * cell_bits));
    for (const RgbaPixels& picture : pictures) {
        for (const Rgba& pixel : picture) {
            if (is_clear(pixel)) continue;
            const int cell =
                (pixel[0] >> drop << (2 * cell_bits)) | (pixel[1] >> drop << cell_bits) | (pixel[2] >> drop);
            cube[cell].add({1, {1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2]}});
        }
    }
    std::vector<ColorCell> cells;
    for (const Cluster& cell : cube) {
        if (cell.count > 0) cells.push_back({cell, cell.mean()});
    }
    return cells;
}

ColorBox box_of(std::span<ColorCell> cells) {
    ColorBox box{cells};
    for (const ColorCell& cell : cells) box.pixels.add(cell.pixels);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::array<Cluster, 256> levels{};
        for (const ColorCell& cell : cells) levels[cell.color[axis]].add(cell.pixels);
        Cluster lower;
        Cluster upper = box.pixels;
        for (int level = 0; level < 255; ++level) {
            lower.add(levels[level]);
            upper.add(levels[level], -1);
            const double gain =
                lower.count > 0 && upper.count > 0 ? lower.merit() + upper.merit() - box.pixels.merit() : 0;
            if (gain > box.gain) box = {cells, box.pixels, gain, axis, level};
        }
    }
    return box;
}

RgbaPixels means_of_boxes(std::span<ColorCell> cells, std::size_t count) {
    std::vector<ColorBox> boxes{box_of(cells)};
    while (boxes.size() < count) {
        ColorBox& best = *std::ranges::max_element(boxes, {}, &ColorBox::gain);
        if (best.gain <= 0) break;
        const std::span<ColorCell> both = best.cells;
        const auto is_lower = [&](const ColorCell& cell) { return cell.color[best.axis] <= best.last_level; };
        const auto lower = static_cast<std::size_t>(std::partition(both.begin(), both.end(), is_lower) - both.begin());
        best = box_of(both.first(lower));
        boxes.push_back(box_of(both.subspan(lower)));
    }
    RgbaPixels means;
    for (const ColorBox& box : boxes) means.push_back(box.pixels.mean());
    return means;
}

std::uint8_t nearest_of(const RgbaPixels& colors, const Rgba& color) {
    int best = std::numeric_limits<int>::max();
    for (std::size_t index = 0; index < colors.size(); ++index) {
        const int red = colors[index][0] - color[0];
        const int green = colors[index][1] - color[1];
        const int blue = colors[index][2] - color[2];
        // With the index in its low bits, the search is a plain minimum, which compilers vectorize.
        best = std::min(best, (red * red + green * green + blue * blue) << 8 | static_cast<int>(index));
    }
    return static_cast<std::uint8_t>(best);
}

}  // namespace

std::optional<RgbaPixels> own_colors(std::span<const RgbaPixels> pictures, std::size_t most) {
    std::set<Rgba> colors;
    for (const RgbaPixels& picture : pictures) {
        Rgba previous{};
        for (const Rgba& pixel : picture) {
            if (pixel == previous || is_clear(pixel)) continue;
            previous = pixel;
            colors.insert({pixel[0], pixel[1], pixel[2], 255});
            if (colors.size() > most) return std::nullopt;
        }
    }
    return RgbaPixels(colors.begin(), colors.end());
}

RgbaPixels best_colors(std::span<const RgbaPixels> pictures, std::size_t count) {
    std::vector<ColorCell> cells = occupied_cells(pictures);
    if (cells.empty()) return {};
    RgbaPixels colors = means_of_boxes(cells, count);
    for (int round = 0; round < mean_rounds; ++round) {
        std::vector<Cluster> clusters(colors.size());
        for (const ColorCell& cell : cells) clusters[nearest_of(colors, cell.color)].add(cell.pixels);
        for (std::size_t index = 0; index < colors.size(); ++index) {
            if (clusters[index].count > 0) colors[index] = clusters[index].mean();
        }
    }
    return colors;
}

NearestColor::NearestColor(RgbaPixels colors) : colors_(std::move(colors)), known_(std::size_t{1} << remembered_bits) {}

std::uint8_t NearestColor::index_of(const Rgba& color) {
    constexpr std::uint64_t golden_ratio = 0x9E37'79B9;
    const std::uint32_t bits = color[0] << 16 | color[1] << 8 | color[2];
    std::optional<std::uint32_t>& known =
        known_[static_cast<std::uint32_t>(bits * golden_ratio) >> (32 - remembered_bits)];
    if (!known || *known >> 8 != bits) known = bits << 8 | nearest_of(colors_, color);
    return static_cast<std::uint8_t>(*known);
}

}  // namespace frameloom::app
