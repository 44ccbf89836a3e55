#pragma once

#include <string>

#include "video/layout.hpp"

// What the passes that unpack and pack share.
namespace frameloom::video {

// The macros that tell "convert/samples.glsl" what a sample is.
[[nodiscard]] std::string sample_macros(const PictureFormat& format);

// The samplers of a pass whose shader is told by macros what to read.
class SamplerList {
public:
    // The GLSL name of the sampler that reads a pass or an "@" image.
    [[nodiscard]] std::string sampler_of(const std::string& from);

    // Gives the pass its source and inputs, and its shader their declarations.
    void bind(PassSpec& pass) const;

private:
    std::vector<std::string> images_;
};

}  // namespace frameloom::video
