#include "frameloom/chain/history.hpp"

#include <limits>

#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

constexpr Extent screen{640, 360};
constexpr Matrix perspective{1.2F, 0, 0, 0, 0, -2.1F, 0, 0, 0, 0, -1.001F, -1, 0.3F, 0.7F, 4.9F, 5};
constexpr Matrix turned{0.96F, 0, 0.6F, 0.6F, 0, -2.1F, 0, 0, 0.72F, 0, -0.801F, -0.8F, -1, 0.2F, 6.9F, 7};

FrameHistory after_frame_four() {
    FrameHistory history;
    history.capture(4, screen, perspective);
    return history;
}

void expect_no_history(const FrameHistory& history) {
    EXPECT_FALSE(history.available());
    EXPECT_EQ(history.params()[2], 0);
    EXPECT_EQ(history.reprojection(), identity_matrix);
}

std::array<float, 4> transformed(const Matrix& matrix, const std::array<float, 4>& point) {
    std::array<float, 4> result{};
    for (std::size_t i = 0; i < 16; ++i) result[i % 4] += matrix[i] * point[i / 4];
    return result;
}

TEST(History, ReprojectionTakesAPointToWhereItWas) {
    FrameHistory history = after_frame_four();
    history.capture(5, screen, turned);
    EXPECT_EQ(history.params(), (std::array<float, 4>{640, 360, 1, 0}));
    for (const std::array<float, 4>& world :
         {std::array<float, 4>{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 2, 0, 1}, {-1, 1, -3, 1}}) {
        const auto was = transformed(history.reprojection(), transformed(turned, world));
        for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(was[i], transformed(perspective, world)[i], 1e-3);
    }
}

TEST(History, AStillCameraGivesExactlyTheIdentity) {
    FrameHistory history = after_frame_four();
    history.capture(5, screen, perspective);
    EXPECT_TRUE(history.available());
    EXPECT_EQ(history.reprojection(), identity_matrix);
}

TEST(History, TheFirstFrameHasNone) {
    expect_no_history(after_frame_four());
    EXPECT_EQ(after_frame_four().params(), (std::array<float, 4>{640, 360, 0, 0}));
}

TEST(History, AFrameThatDoesNotFollowHasNone) {
    for (const std::uint64_t frame : {6, 3, 0}) {
        FrameHistory history = after_frame_four();
        history.capture(frame, screen, turned);
        expect_no_history(history);
    }
}

TEST(History, AResizeCostsOneFrame) {
    FrameHistory history = after_frame_four();
    history.capture(5, {640, 361}, turned);
    expect_no_history(history);
    history.capture(6, {640, 361}, turned);
    EXPECT_TRUE(history.available());
}

TEST(History, InvalidatingCostsOneFrame) {
    FrameHistory history = after_frame_four();
    history.invalidate();
    history.capture(4, screen, perspective);
    history.capture(5, screen, turned);
    expect_no_history(history);
    history.capture(6, screen, perspective);
    EXPECT_TRUE(history.available());
    history.invalidate();
    expect_no_history(history);
}

TEST(History, CapturingAFrameAgainChangesNothing) {
    FrameHistory history = after_frame_four();
    history.capture(5, screen, turned);
    const FrameHistory before = history;
    history.capture(5, {1, 1}, perspective);
    EXPECT_EQ(history.params(), before.params());
    EXPECT_EQ(history.reprojection(), before.reprojection());
    history.capture(6, screen, turned);
    EXPECT_TRUE(history.available());
    EXPECT_EQ(history.reprojection(), identity_matrix);
}

TEST(History, ACameraWithNoInverseIsRefusedAndLosesNothing) {
    FrameHistory history = after_frame_four();
    Matrix not_a_number = identity_matrix;
    not_a_number[13] = std::numeric_limits<float>::quiet_NaN();
    for (const Matrix& camera :
         {Matrix{}, Matrix{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}, not_a_number}) {
        EXPECT_TRUE(is_refused([&] { history.capture(5, screen, camera); }, ErrorCode::invalid_argument, {"frame 5"}));
    }
    history.capture(5, screen, turned);
    EXPECT_TRUE(history.available());
}

}  // namespace
}  // namespace frameloom::test
