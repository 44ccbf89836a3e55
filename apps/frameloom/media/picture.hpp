#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "frameloom/chain/recipe.hpp"

namespace frameloom::app {

// `r8` and `rg8`, or `r16` and `rg16` with the codes stretched over the whole range.
struct Planes {
    Pixels luma;
    Pixels chroma;
    PlaneEncoding encoding;
};

struct Picture {
    Pixels pixels;  // Only an extent and a format, where the picture is planes or all zeros.
    std::optional<Planes> planes;
    bool has_alpha = true;
};

// A picture's place in its video. Times are in the source's time base.
struct Moment {
    std::uint64_t index = 0;
    std::int64_t timestamp = 0;
    std::int64_t duration = 1;
};

struct Frame {
    std::shared_ptr<const Picture> picture;
    Moment moment;
};

}  // namespace frameloom::app
