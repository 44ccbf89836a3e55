#pragma once

#include <functional>
#include <string>
#include <vector>

#include "frameloom/video/processor.hpp"

#include "support/gpu.hpp"

// Pictures made and read sample by sample, straight from the rules in picture.hpp.
namespace frameloom::test {

// An integer sample's code, or a float's value.
using SampleAt = std::function<double(std::size_t component, std::uint32_t x, std::uint32_t y)>;

struct NamedFormat {
    std::string name;
    video::PictureFormat format;
};

// RGB and grey, in every kind of sample and layout.
std::vector<NamedFormat> rgb_formats();
std::vector<NamedFormat> yuv_formats();

Extent extent_of_component(const video::PictureFormat& format, std::size_t component, Extent picture);

// The largest code, or 1 for floats.
double top_of(const video::PictureFormat& format);

// Seeded values from `low` to `high` times the largest, which the format holds exactly.
SampleAt noise_in(const video::PictureFormat& format, double low = 0, double high = 1);

// Each row has `padding` bytes after it, and they and all unused samples are ones.
video::Picture make_picture(Extent extent, const video::PictureFormat& format, const SampleAt& sample,
                            std::size_t padding = 0);

SampleAt samples_of(const video::Picture& picture);

// Between the picture's samples and those expected.
double largest_error(const video::Picture& picture, const SampleAt& expected);

// One pass "copy", into `format` or else that of its input.
Recipe copying_chain(ColorMode color, std::optional<Format> format = {});

inline video::FrameResults run_frame(video::Processor& processor, const video::Picture& picture,
                                     const video::FrameRequest& request) {
    processor.submit({.picture = picture}, request);
    return processor.receive();
}

}  // namespace frameloom::test
