#pragma once

#include "frameloom/video/picture.hpp"

namespace frameloom::video {

// The pass that gives a chain's result the other kind of alpha, in 32-bit floats. It serves any size.
struct AlphaChange {
    AlphaMode to = AlphaMode::straight;

    [[nodiscard]] Recipe recipe() const;

    bool operator==(const AlphaChange&) const = default;
};

// Whether such a result needs that to become `output`. An output without alpha takes colour as it is, which shows
// premultiplied colour over black.
[[nodiscard]] bool needs_alpha_change(Format result, const Encoding& encoding, const PictureFormat& output);

}  // namespace frameloom::video
