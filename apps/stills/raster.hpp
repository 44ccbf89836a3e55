#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "frameloom/video/picture.hpp"

namespace frameloom::app {

using video::SampleType;

[[nodiscard]] std::size_t size_of(SampleType type);
[[nodiscard]] bool is_float_type(SampleType type);

// Interleaved samples in the machine's byte order, with no padding, for a decoder to fill. Copies share them.
class Raster {
public:
    // Throws `limit_exceeded` for a size that no chain takes, and `io` for an empty one.
    Raster(std::uint64_t width, std::uint64_t height, std::uint32_t channels, SampleType type);

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] std::uint32_t channels() const { return channels_; }
    [[nodiscard]] SampleType type() const { return type_; }
    [[nodiscard]] std::size_t pixels() const { return std::size_t{extent_.width} * extent_.height; }
    [[nodiscard]] std::size_t pixel_bytes() const { return channels_ * size_of(type_); }
    [[nodiscard]] std::size_t stride() const { return extent_.width * pixel_bytes(); }
    [[nodiscard]] std::size_t size() const { return stride() * extent_.height; }
    [[nodiscard]] std::uint8_t* row(std::size_t y = 0) const { return bytes_.get() + y * stride(); }

    // Integers as shares of their range. Not for half floats.
    [[nodiscard]] double value(std::size_t pixel, std::size_t channel) const;
    void set(std::size_t pixel, std::size_t channel, double value) const;

    // Grey, grey and alpha, RGB or RGBA, by the number of channels. It owns the samples.
    [[nodiscard]] video::Picture picture() const;

private:
    Extent extent_;
    std::uint32_t channels_;
    SampleType type_;
    std::shared_ptr<std::uint8_t> bytes_;
};

// Divides colour by the last channel.
void unpremultiply(const Raster& raster);

// A row of an interleaved picture, as the libraries' encoders want it. They do not write to it.
[[nodiscard]] std::uint8_t* row_of(const video::Picture& picture, std::size_t y = 0);

// Whether its alpha is 1 everywhere, or it has none.
[[nodiscard]] bool is_wholly_opaque(const video::Picture& picture);

// Whether its samples are linear floats, as in EXR.
[[nodiscard]] inline bool holds_light(const video::PictureFormat& format) {
    return is_float_type(format.type) && !format.encoded_floats;
}

}  // namespace frameloom::app
