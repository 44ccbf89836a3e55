#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "frameloom/core/extent.hpp"

namespace frameloom {

/// Column-major.
using Matrix = std::array<float, 16>;

inline constexpr Matrix identity_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/// Where the last frame's pixels were, and whether to believe them.
class FrameHistory {
public:
    /// Notes that `frame` is being rendered. Capturing the same frame again changes nothing.
    /// Throws `invalid_argument` for a matrix with no inverse, and then keeps what it had.
    void capture(std::uint64_t frame, Extent extent, const Matrix& view_projection = identity_matrix);

    /// Makes the next frame one without history: after a camera cut, or when persistent targets were recreated.
    /// The frame captured last loses its history too, in case it is rendered again.
    void invalidate();

    /// Whether the frame captured last directly follows the one before, at the same size, with no `invalidate` between.
    [[nodiscard]] bool available() const { return available_; }

    /// From this frame's clip space to the last one's; the identity if history is not available.
    [[nodiscard]] const Matrix& reprojection() const { return reprojection_; }

    /// Width, height, 1 if history is available or else 0, and 0.
    [[nodiscard]] std::array<float, 4> params() const;

private:
    std::optional<std::uint64_t> frame_;
    Extent extent_;
    Matrix view_projection_ = identity_matrix;
    Matrix reprojection_ = identity_matrix;
    bool available_ = false;
    bool invalidated_ = false;
};

}  // namespace frameloom
