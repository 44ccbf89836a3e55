#pragma once

#include "frameloom/video/picture.hpp"

#include "media/video/encoder_options.hpp"

namespace frameloom::app {

// For `FrameRequest::dither`. By default only an output with fewer bits than its input is dithered.
[[nodiscard]] inline bool dithers(Dither option, const video::PictureFormat& input,
                                  const video::PictureFormat& output) {
    const auto bits_of = [](const video::PictureFormat& format) {
        using enum video::SampleType;
        return format.type == uint8 ? 8 : format.type == uint16 ? format.bits : format.type == float16 ? 16 : 32;
    };
    return option == Dither::on || (option == Dither::automatic && bits_of(input) > bits_of(output));
}

}  // namespace frameloom::app
