#include "stills/raster.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "frameloom/chain/plan.hpp"

#include "stills/codecs/codecs.hpp"

namespace frameloom::app {
namespace {

template <class Word>
bool is_all_alpha(const video::Picture& picture, Word opaque) {
    const video::Component& alpha = picture.format.components.back();
    const auto [data, stride] = picture.planes.at(alpha.plane);
    for (std::ptrdiff_t y = 0; y < picture.extent.height; ++y) {
        for (std::size_t x = 0; x < picture.extent.width; ++x) {
            Word word = 0;
            std::memcpy(&word, data + y * stride + (x * alpha.step + alpha.offset) * sizeof word, sizeof word);
            if (word != opaque) return false;
        }
    }
    return true;
}

}  // namespace

std::size_t size_of(SampleType type) {
    return type == SampleType::uint8 ? 1 : type == SampleType::float32 ? 4 : 2;
}

bool is_float_type(SampleType type) {
    return type == SampleType::float16 || type == SampleType::float32;
}

Raster::Raster(std::uint64_t width, std::uint64_t height, std::uint32_t channels, SampleType type)
    : extent_{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}, channels_(channels), type_(type) {
    if (width == 0 || height == 0) fail_as_damaged("it has no pixels");
    if (std::max(width, height) > max_image_side) {
        throw Error(ErrorCode::limit_exceeded,
                    fmt::format("{}x{} is too large: a side may have {} texels", width, height, max_image_side));
    }
    // Left unset, so that a header which lies about the size costs no memory.
    bytes_ = {new std::uint8_t[size()], std::default_delete<std::uint8_t[]>()};
}

double Raster::value(std::size_t pixel, std::size_t channel) const {
    const std::size_t index = pixel * channels_ + channel;
    if (type_ == SampleType::uint8) return row()[index] / 255.0;
    if (type_ == SampleType::uint16) return reinterpret_cast<const std::uint16_t*>(row())[index] / 65535.0;
    return reinterpret_cast<const float*>(row())[index];
}

void Raster::set(std::size_t pixel, std::size_t channel, double value) const {
    const std::size_t index = pixel * channels_ + channel;
    const auto code = [&](int top) { return std::lrint(std::clamp(value, 0.0, 1.0) * top); };
    if (type_ == SampleType::uint8) {
        row()[index] = static_cast<std::uint8_t>(code(255));
    } else if (type_ == SampleType::uint16) {
        reinterpret_cast<std::uint16_t*>(row())[index] = static_cast<std::uint16_t>(code(65535));
    } else {
        reinterpret_cast<float*>(row())[index] = static_cast<float>(value);
    }
}

video::Picture Raster::picture() const {
    constexpr std::array layouts{"y", "ya", "rgb", "rgba"};
    return {
        .extent = extent_,
        .format = video::interleaved_format(layouts.at(channels_ - 1), type_),
        .planes = {{{reinterpret_cast<const std::byte*>(row()), static_cast<std::ptrdiff_t>(stride())}}},
        .owner = bytes_,
    };
}

void unpremultiply(const Raster& raster) {
    const std::size_t colors = raster.channels() - 1;
    for (std::size_t pixel = 0; pixel < raster.pixels(); ++pixel) {
        const double alpha = raster.value(pixel, colors);
        for (std::size_t channel = 0; channel < colors && alpha > 0; ++channel) {
            raster.set(pixel, channel, raster.value(pixel, channel) / alpha);
        }
    }
}

std::uint8_t* row_of(const video::Picture& picture, std::size_t y) {
    const auto [data, stride] = picture.planes[0];
    return reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(data + static_cast<std::ptrdiff_t>(y) * stride));
}

bool is_wholly_opaque(const video::Picture& picture) {
    constexpr std::uint16_t half_one = 0x3C00;
    const video::PictureFormat& format = picture.format;
    if (!format.has_alpha()) return true;
    if (format.type == SampleType::uint8) return is_all_alpha<std::uint8_t>(picture, 0xFF);
    if (format.type == SampleType::float32) return is_all_alpha(picture, std::bit_cast<std::uint32_t>(1.0F));
    const unsigned one = format.type == SampleType::float16 ? half_one : ((1U << format.bits) - 1) << format.shift;
    return is_all_alpha(picture, static_cast<std::uint16_t>(format.big_endian ? one << 8 | one >> 8 : one));
}

}  // namespace frameloom::app
