#pragma once

#include <string>

#include "video/layout.hpp"

namespace frameloom::video {

// The passes that make the carriers of a picture's planes from a chain's result. Like `Unpacking`, it serves any size.
struct Packing {
    PictureFormat format;
    Format result = Format::rgba8;
    ColorMode color = ColorMode::linear;  // Of the result.
    bool is_opaque = false;
    bool restores_chroma = false;
    bool has_rgba16 = true;
    bool dithers = false;

    // Whether the result's own bytes are the picture's, so that no pass is needed.
    [[nodiscard]] bool is_copy() const;

    // For each plane, the pass whose target is its carrier.
    [[nodiscard]] std::vector<std::string> carrier_passes() const;

    [[nodiscard]] Recipe recipe() const;

    bool operator==(const Packing&) const = default;
};

// Whether `output` has the chroma samples of `input` in the same places, so that they can be given back unblurred.
[[nodiscard]] bool keeps_chroma_grid(const Picture& input, const PictureFormat& output, Extent output_extent);

}  // namespace frameloom::video
