#include "run/contact_sheet.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "frameloom/video/picture.hpp"

#include "run/pixel_font.hpp"

namespace frameloom::app {
namespace {

constexpr std::uint32_t thumbnail_side = 288;
constexpr std::uint32_t gutter = 12;
constexpr std::uint32_t line_height = 12;  // of the font, at its own size
constexpr std::uint32_t label_height = 5 * line_height;
constexpr std::size_t most_entries = 1024;
constexpr Texel background{0.11F, 0.11F, 0.13F, 1};
constexpr Texel not_finite_mark{1, 0, 1, 1};

struct Texels {
    Extent extent;
    std::vector<Texel> texels;

    Texel& at(std::size_t x, std::size_t y) { return texels.at(y * extent.width + x); }
};

bool is_finite(const Texel& texel) {
    return std::ranges::all_of(texel, [](float value) { return std::isfinite(value); });
}

Extent thumbnail_extent(Extent extent) {
    const double factor = 1.0 * thumbnail_side / std::max(extent.width, extent.height);
    const auto scaled = [&](std::uint32_t side) {
        return static_cast<std::uint32_t>(std::max(side * factor + 0.5, 1.0));
    };
    return {scaled(extent.width), scaled(extent.height)};
}

// The mean of the texels under one of the thumbnail's. A small pass shows its texels as blocks.
Texel thumbnail_texel(const Texels& picture, Extent thumbnail, std::size_t x, std::size_t y, bool is_light) {
    const auto [width, height] = picture.extent;
    const std::size_t left = x * width / thumbnail.width;
    const std::size_t top = y * height / thumbnail.height;
    const std::size_t right = std::max((x + 1) * width / thumbnail.width, left + 1);
    const std::size_t bottom = std::max((y + 1) * height / thumbnail.height, top + 1);
    Texel mean{0, 0, 0, 1};
    for (std::size_t row = top; row < bottom; ++row) {
        for (std::size_t column = left; column < right; ++column) {
            const Texel& texel = picture.texels[row * width + column];
            if (!is_finite(texel)) return not_finite_mark;
            for (int channel = 0; channel < 3; ++channel) mean[channel] += std::clamp(texel[channel], 0.0F, 1.0F);
        }
    }
    for (int channel = 0; channel < 3; ++channel) {
        mean[channel] /= static_cast<float>((right - left) * (bottom - top));
        if (is_light) mean[channel] = static_cast<float>(linear_to_srgb(mean[channel]));
    }
    return mean;
}

std::string value_range(const std::vector<Texel>& texels, std::uint32_t channels) {
    float low = std::numeric_limits<float>::infinity();
    float high = -low;
    for (const Texel& texel : texels) {
        for (std::uint32_t channel = 0; channel < std::min(channels, 3U); ++channel) {
            low = std::fmin(low, texel[channel]);
            high = std::fmax(high, texel[channel]);
        }
    }
    if (low > high) return "all NaN";
    return fmt::format("{:.3g} to {:.3g}{}", low, high, std::ranges::all_of(texels, is_finite) ? "" : ", NOT FINITE");
}

// Text that is too wide is drawn smaller, and then loses its beginning: long names differ at their ends.
void draw_text(Texels& canvas, std::uint32_t left, std::uint32_t top, std::string text, std::uint32_t zoom,
               float grey) {
    constexpr std::size_t most_letters = thumbnail_side / letter_cell.width;
    if (zoom * text.size() > most_letters) zoom = 1;
    if (text.size() > most_letters) text.replace(0, text.size() - most_letters + 3, "...");
    for (const char letter : text) {
        for (std::uint32_t y = 0; y < zoom * letter_cell.height; ++y) {
            for (std::uint32_t x = 0; x < zoom * letter_cell.width; ++x) {
                if (is_ink(letter, x / zoom, y / zoom)) canvas.at(left + x, top + y) = {grey, grey, grey, 1};
            }
        }
        left += zoom * letter_cell.width;
    }
}

}  // namespace

void ContactSheet::add(const std::string& name, PixelView pixels, const Encoding& encoding) {
    if (entries_.size() == most_entries) return;
    const std::uint32_t channels = format_info(pixels.format).channels;
    Texels picture{pixels.extent, decode_texels(pixels)};
    if (channels == 1) {
        for (Texel& texel : picture.texels) texel[1] = texel[2] = texel[0];
    }
    const std::string shape = to_string(Shape{pixels.extent, pixels.format});
    Entry entry{{name, shape, value_range(picture.texels, channels)}, thumbnail_extent(pixels.extent), {}};
    for (std::size_t y = 0; y < entry.extent.height; ++y) {
        for (std::size_t x = 0; x < entry.extent.width; ++x) {
            entry.texels.push_back(thumbnail_texel(picture, entry.extent, x, y, video::is_light(encoding)));
        }
    }
    entries_.push_back(std::move(entry));
}

Pixels ContactSheet::draw() const {
    const auto count = static_cast<std::uint32_t>(entries_.size());
    const auto columns = static_cast<std::uint32_t>(std::ceil(std::sqrt(std::max(count, 1U))));
    std::uint32_t tallest = 0;
    for (const Entry& entry : entries_) tallest = std::max(tallest, entry.extent.height);
    const Extent cell{thumbnail_side + gutter, tallest + label_height + gutter};
    Texels sheet{{columns * cell.width + gutter, (count + columns - 1) / columns * cell.height + gutter}, {}};
    sheet.texels.assign(std::size_t{sheet.extent.width} * sheet.extent.height, background);

    for (std::uint32_t index = 0; index < count; ++index) {
        const auto& [label, extent, texels] = entries_[index];
        const std::uint32_t left = gutter + index % columns * cell.width;
        const std::uint32_t top = gutter + index / columns * cell.height;
        for (std::size_t y = 0; y < extent.height; ++y) {
            std::copy_n(&texels[y * extent.width], extent.width, &sheet.at(left, top + y));
        }
        const std::uint32_t text_top = top + tallest + line_height / 2;
        draw_text(sheet, left, text_top, label[0], 2, 1);
        draw_text(sheet, left, text_top + 2 * line_height, label[1], 1, 0.8F);
        draw_text(sheet, left, text_top + 3 * line_height, label[2], 1, 0.8F);
    }
    return encode_texels(sheet.texels, sheet.extent, Format::rgba8);
}

}  // namespace frameloom::app
