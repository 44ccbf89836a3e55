#pragma once

#include <string>

#include "video/entry.hpp"
#include "video/layout.hpp"

namespace frameloom::video {

// The passes that make a chain's images from the carriers of a picture's planes. It holds nothing that depends on the
// picture's size, so that one post stack serves every size.
struct Unpacking {
    PictureFormat format;
    Orientation orientation;
    ColorMode color = ColorMode::linear;
    Entry entry;
    bool has_rgba16 = true;

    // One of the chain's images, and the pass that makes it or else the plane that is it.
    struct Target {
        std::string name;
        Format format;
        std::string pass;
        std::size_t plane = 0;
    };

    [[nodiscard]] std::vector<Target> targets() const;

    // The format of the image that a plane is uploaded to.
    [[nodiscard]] Carrier carrier(std::size_t plane) const;

    // It takes the planes by `plane_name`, and the picture's stored size as the output size.
    [[nodiscard]] Recipe recipe() const;

    bool operator==(const Unpacking&) const = default;
};

// "@input" for the first.
[[nodiscard]] std::string plane_name(std::size_t plane);

}  // namespace frameloom::video
