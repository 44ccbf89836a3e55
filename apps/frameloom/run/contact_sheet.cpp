#include "run/contact_sheet.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "run/pixel_font.hpp"

namespace frameloom::app {
namespace {

constexpr std::uint32_t largest_thumbnail = 288;
constexpr std::uint32_t full_size_columns = 6;
constexpr std::uint32_t narrowest_label = 20 * letter_cell.width;
constexpr std::uint32_t gutter = 12;
constexpr std::uint32_t line_height = 12;  // of the font, at its own size
constexpr std::uint32_t label_height = 5 * line_height;
constexpr std::size_t most_entries = 1024;
constexpr Texel background{0.11F, 0.11F, 0.13F, 1};
constexpr Texel not_finite_mark{1, 0, 1, 1};

struct Texels {
    Extent extent;
    std::vector<Texel> texels;
};

std::vector<std::byte> to_bytes(const std::vector<Texel>& texels) {
    return encode_texels(texels, {static_cast<std::uint32_t>(texels.size()), 1}, Format::rgba8).bytes;
}

// Copies one row of `rgba8` texels.
void paint(Pixels& canvas, std::size_t x, std::size_t y, std::span<const std::byte> texels) {
    std::ranges::copy(texels, &canvas.bytes.at(4 * (y * canvas.extent.width + x)));
}

std::uint32_t columns_for(std::size_t count) {
    return static_cast<std::uint32_t>(std::ceil(std::sqrt(std::clamp<std::size_t>(count, 1, most_entries))));
}

bool is_finite(const Texel& texel) {
    return std::ranges::all_of(texel, [](float value) { return std::isfinite(value); });
}

Extent thumbnail_extent(Extent extent, std::uint32_t thumbnail_side) {
    const double factor = 1.0 * thumbnail_side / std::max(extent.width, extent.height);
    const auto scaled = [&](std::uint32_t side) {
        return static_cast<std::uint32_t>(std::max(side * factor + 0.5, 1.0));
    };
    return {scaled(extent.width), scaled(extent.height)};
}

// The mean of the texels under one of the thumbnail's. A small pass shows its texels as blocks. Nothing if one is not
// finite.
std::optional<Texel> thumbnail_texel(const Texels& picture, Extent thumbnail, std::size_t x, std::size_t y,
                                     const Encoding& encoding) {
    const auto [width, height] = picture.extent;
    const std::size_t left = x * width / thumbnail.width;
    const std::size_t top = y * height / thumbnail.height;
    const std::size_t right = std::max((x + 1) * width / thumbnail.width, left + 1);
    const std::size_t bottom = std::max((y + 1) * height / thumbnail.height, top + 1);
    const float brightest = encoding.is_hdr() ? std::numeric_limits<float>::max() : 1;
    Texel mean{0, 0, 0, 1};
    for (std::size_t row = top; row < bottom; ++row) {
        for (std::size_t column = left; column < right; ++column) {
            const Texel& texel = picture.texels[row * width + column];
            if (!is_finite(texel)) return std::nullopt;
            for (int channel = 0; channel < 3; ++channel) mean[channel] += std::clamp(texel[channel], 0.0F, brightest);
        }
    }
    for (int channel = 0; channel < 3; ++channel) mean[channel] /= static_cast<float>((right - left) * (bottom - top));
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
void draw_text(Pixels& canvas, std::uint32_t left, std::uint32_t top, std::uint32_t width, std::string text,
               std::uint32_t zoom, float grey) {
    const std::size_t most_letters = width / letter_cell.width;
    const std::vector<std::byte> ink = to_bytes({{grey, grey, grey, 1}});
    if (zoom * text.size() > most_letters) zoom = 1;
    if (text.size() > most_letters) text.replace(0, text.size() - most_letters + 3, "...");
    for (const char letter : text) {
        for (std::uint32_t y = 0; y < zoom * letter_cell.height; ++y) {
            for (std::uint32_t x = 0; x < zoom * letter_cell.width; ++x) {
                if (is_ink(letter, x / zoom, y / zoom)) paint(canvas, left + x, top + y, ink);
            }
        }
        left += zoom * letter_cell.width;
    }
}

}  // namespace

ContactSheet::ContactSheet(std::size_t count)
    : thumbnail_side_(largest_thumbnail * full_size_columns / std::max(columns_for(count), full_size_columns)) {}

void ContactSheet::add(const std::string& name, PixelView pixels, const Encoding& encoding) {
    if (entries_.size() == most_entries) return;
    const std::uint32_t channels = format_info(pixels.format).channels;
    Texels picture{pixels.extent, decode_texels(pixels)};
    if (channels == 1) {
        for (Texel& texel : picture.texels) texel[1] = texel[2] = texel[0];
    }
    const std::string shape = to_string(Shape{pixels.extent, pixels.format});
    Entry entry{
        {name, shape, value_range(picture.texels, channels)}, thumbnail_extent(pixels.extent, thumbnail_side_), {}};
    std::vector<Texel> thumbnail;
    std::vector<std::size_t> marked;
    for (std::size_t y = 0; y < entry.extent.height; ++y) {
        for (std::size_t x = 0; x < entry.extent.width; ++x) {
            const std::optional<Texel> mean = thumbnail_texel(picture, entry.extent, x, y, encoding);
            if (!mean) marked.push_back(thumbnail.size());
            thumbnail.push_back(mean.value_or(Texel{}));
        }
    }
    convert_colors(thumbnail, encoding, {.transfer = TransferFunction::srgb, .alpha = encoding.alpha});
    for (const std::size_t index : marked) thumbnail[index] = not_finite_mark;
    entry.texels = to_bytes(thumbnail);
    entries_.push_back(std::move(entry));
}

Pixels ContactSheet::draw() const {
    const auto count = static_cast<std::uint32_t>(entries_.size());
    const std::uint32_t columns = columns_for(count);
    const std::uint32_t width = std::max(thumbnail_side_, narrowest_label);
    std::uint32_t tallest = 0;
    for (const Entry& entry : entries_) tallest = std::max(tallest, entry.extent.height);
    const Extent cell{width + gutter, tallest + label_height + gutter};
    Pixels sheet{{columns * cell.width + gutter, (count + columns - 1) / columns * cell.height + gutter},
                 Format::rgba8};
    sheet.bytes.resize(Shape{sheet.extent, sheet.format}.bytes());
    const std::vector<std::byte> empty_row = to_bytes(std::vector(sheet.extent.width, background));
    for (std::size_t y = 0; y < sheet.extent.height; ++y) paint(sheet, 0, y, empty_row);

    for (std::uint32_t index = 0; index < count; ++index) {
        const auto& [label, extent, texels] = entries_[index];
        const std::uint32_t left = gutter + index % columns * cell.width;
        const std::uint32_t top = gutter + index / columns * cell.height;
        for (std::size_t y = 0; y < extent.height; ++y) {
            paint(sheet, left, top + y, std::span(texels).subspan(4 * y * extent.width, 4 * extent.width));
        }
        const std::uint32_t text_top = top + tallest + line_height / 2;
        draw_text(sheet, left, text_top, width, label[0], 2, 1);
        draw_text(sheet, left, text_top + 2 * line_height, width, label[1], 1, 0.8F);
        draw_text(sheet, left, text_top + 3 * line_height, width, label[2], 1, 0.8F);
    }
    return sheet;
}

}  // namespace frameloom::app
