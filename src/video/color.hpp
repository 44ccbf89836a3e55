#pragma once

#include "frameloom/video/uploader.hpp"

// A picture's encoding on its way into a chain and out of it. Unpacking and packing know the sRGB curve alone, which
// images of an sRGB format give for nothing. Any other curve is a pass of the chain's own stack, where it can be fused.
namespace frameloom::video {

// The mode that a picture is unpacked in for a chain of that input mode.
[[nodiscard]] ColorMode unpacking_mode(const Picture& picture, ColorMode chain);

// What the unpacked picture then is, with what it says of its alpha. Nothing if that is the usual for the chain.
[[nodiscard]] std::optional<Encoding> entry_encoding(const FrameInputs& inputs, ColorMode chain);

// What to convert the result to, for a picture in `output`.
[[nodiscard]] std::optional<Encoding> exit_encoding(const FrameInputs& inputs, const PictureFormat& output);

// The recipe, which decodes an input with a curve first if it wants linear light.
[[nodiscard]] Recipe with_decoding(const Recipe& recipe);

// Converts to the frame's output encoding, if it has one.
[[nodiscard]] Recipe output_conversion();

// Gives light the curve that it was decoded from, where nobody has asked for an encoding. It serves any size.
struct CurveChange {
    Encoding from;

    [[nodiscard]] Recipe recipe() const;

    bool operator==(const CurveChange&) const = default;
};

}  // namespace frameloom::video
