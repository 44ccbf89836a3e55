// The effects that follow motion: taa and motion_blur.
#include <algorithm>
#include <cmath>

#include "effects_gpu/reference.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

using Motion = StageTest;
IN_BOTH_STAGES(Motion);

constexpr Extent view{63, 41};
constexpr float texel_width = 1.0F / view.width;

// An analytic scene: a disc with rings in front of a sky with slanted stripes. Positions are in texels.
struct Scene {
    double disc_x = 20;
    double sky_x = 0;

    [[nodiscard]] double from_centre(double x, double y) const { return std::hypot(x - disc_x, y - 20); }
    [[nodiscard]] bool on_disc(double x, double y) const { return from_centre(x, y) < 12; }

    [[nodiscard]] double light(double x, double y) const {
        if (on_disc(x, y)) return std::sin(from_centre(x, y)) > 0 ? 1.0 : 0.5;
        return std::sin(0.45 * (x - sky_x) + 0.17 * y) > 0 ? 0.4 : 0.0;
    }

    [[nodiscard]] Picture truth() const {
        return {view, [&](int x, int y) {
                    double sum = 0;
                    for (int j = 0; j < 8; ++j) {
                        for (int i = 0; i < 8; ++i) sum += light(x + (i + 0.5) / 8, y + (j + 0.5) / 8);
                    }
                    return grey(sum / 64);
                }};
    }

    // As in a G-buffer, the sky has the far plane's depth and no motion vector.
    [[nodiscard]] Shot shot(std::uint64_t frame, const Scene& before, bool reversed = false) const {
        const auto jitter = effects::taa_jitter(frame);
        const auto draw = [&](const std::function<Texel(double, double)>& shade) {
            return Picture(view, [&](int x, int y) { return shade(x + 0.5 + jitter[0], y + 0.5 + jitter[1]); });
        };
        const Texel motion{static_cast<float>(disc_x - before.disc_x) * texel_width};
        return {.color = draw([&](double x, double y) { return grey(light(x, y)); }),
                .motion = draw([&](double x, double y) { return on_disc(x, y) ? motion : Texel{}; }),
                .depth = draw([&](double x, double y) {
                    return grey(on_disc(x, y) ? 0.5 : reversed ? 0 : 1);
                }),
                .frame = {.camera = panned(static_cast<float>(sky_x) * texel_width), .reversed_depth = reversed}};
    }
};

// By how many decibels the last of 24 frames is closer to the truth than its own single sample.
double gain_of(Rig& rig, double disc_speed, double sky_speed, bool reversed = false) {
    const auto scene_at = [&](int frame) { return Scene{20 + disc_speed * frame, sky_speed * frame}; };
    const auto shot_at = [&](int frame) { return scene_at(frame).shot(frame, scene_at(frame - 1), reversed); };
    const int last = 23;
    rig.stack.invalidate_history();
    for (int frame = 0; frame < last; ++frame) render(rig, shot_at(frame));
    const auto truth = scene_at(last).truth();
    return psnr(render(rig, shot_at(last)), truth) - psnr(shot_at(last).color, truth);
}

TEST_P(Motion, TaaGainsFiveDecibelsOnAStillView) {
    Rig rig(effects::taa(), with());
    EXPECT_GE(gain_of(rig, 0, 0), 5);
    rig.stack.set("use_motion", false);
    rig.stack.set("use_depth", false);
    EXPECT_GE(gain_of(rig, 0, 0), 5);
}

TEST_P(Motion, TaaFollowsAnObjectBetterWithMotionVectorsThanWithTheCamera) {
    Rig rig(effects::taa(), with());
    const double with_vectors = gain_of(rig, 1.1, 0);
    rig.stack.set("use_motion", false);
    EXPECT_GT(with_vectors, 3);
    EXPECT_GT(with_vectors, gain_of(rig, 1.1, 0) + 3);
}

TEST_P(Motion, TaaFollowsTheCameraAtTheFarPlaneInBothDepthOrders) {
    Rig rig(effects::taa(), with());
    const double gain = gain_of(rig, 0, 1.3);
    EXPECT_GT(gain, 2);
    EXPECT_NEAR(gain_of(rig, 0, 1.3, true), gain, 0.01);
    // Without depth the sky's cleared vectors are believed.
    rig.stack.set("use_depth", false);
    EXPECT_LT(gain_of(rig, 0, 1.3), gain - 3);
}

TEST_P(Motion, TaaHoldsNothingOfTheOldViewAfterACut) {
    Rig rig(effects::taa(), with());
    const auto new_view = as_halves(noise(view, 2));
    render(rig, {noise(view)});
    EXPECT_GT(max_difference(render(rig, {new_view}), new_view), 0.5);
    rig.stack.invalidate_history();
    EXPECT_EQ(max_difference(render(rig, {new_view}), new_view), 0);
}

// What a tenth of `now` makes of `before`, if everything has moved right by `shift` texels.
Picture plain_taa(const Picture& before, const Picture& now, int shift) {
    return {now.extent, [&](int x, int y) {
                if (x < shift) return now.at(x, y);
                auto history = before.at(x - shift, y);
                for (std::size_t channel = 0; channel < 3; ++channel) {
                    std::vector<float> around(9);
                    for (int i = 0; i < 9; ++i) around[i] = now.at(x + i % 3 - 1, y + i / 3 - 1)[channel];
                    history[channel] = std::clamp(history[channel], std::ranges::min(around), std::ranges::max(around));
                }
                return with_alpha(mix(history, now.at(x, y), 0.1), now.at(x, y)[3]);
            }};
}

TEST_P(Motion, TaaClampsHistoryAndRejectsWhatWasOffScreen) {
    Rig by_vectors(effects::taa(), with());
    Rig by_camera(effects::taa(), with({{"use_motion", false}}));
    for (const auto extent : awkward_sizes) {
        const auto before = as_halves(noise(extent));
        const auto now = as_halves(noise(extent, 2));
        const float shift = 3.0F / static_cast<float>(extent.width);
        // Everything is at depth 0.5, so this camera moves it as far as the vectors do.
        const Shot shot{.color = now, .motion = Shot::flat(extent, {shift}), .frame = {.camera = panned(0, 2 * shift)}};
        for (auto* rig : {&by_vectors, &by_camera}) {
            render(*rig, {before});
            EXPECT_LE(max_difference(render(*rig, shot), plain_taa(before, now, 3)), filter_error + half_error);
        }
    }
}

TEST_P(Motion, TaaRecoversFromANaNInOneFrame) {
    Rig rig(effects::taa(), with());
    const auto clean = Shot::flat({9, 9}, grey(0.5));
    auto broken = clean;
    broken.texels[40] = {not_a_number, infinity, -infinity, 1};
    render(rig, {clean});
    EXPECT_TRUE(all_finite(render(rig, {broken})));
    EXPECT_LE(max_difference(render(rig, {clean}), clean), half_error);
}

TEST_P(Motion, AMissingExternalIsRefusedByName) {
    for (const auto& recipe : {effects::taa(), effects::motion_blur()}) {
        Rig rig(recipe, with({{"use_depth", false}}));
        EXPECT_TRUE(is_refused([&] { rig.run(noise(view).encoded(Format::rgba16f)); }, ErrorCode::invalid_argument,
                               {"@motion"}));
    }
}

// The average of the picture over a move of `length` texels along x.
Picture smeared(const Picture& picture, int length) {
    const Kernel box = [&](double distance) { return std::clamp(0.5 * length + 0.5 - std::abs(distance), 0.0, 1.0); };
    return {picture.extent, [&](int x, int y) {
                return with_alpha(convolve(picture, x + 0.5, y + 0.5, box, tent, length), picture.at(x, y)[3]);
            }};
}

TEST_P(Motion, MotionBlurAveragesAlongVectorsOrTheCamera) {
    Rig by_vectors(effects::motion_blur(), with({{"shutter", 0.5}, {"reach", 8}}));
    Rig by_camera(effects::motion_blur(), with({{"shutter", 0.5}, {"reach", 8}, {"use_motion", false}}));
    for (const auto extent : awkward_sizes) {
        const auto input = as_halves(noise(extent));
        const float shift = 15.99F / static_cast<float>(extent.width);
        const Shot shot{.color = input, .motion = Shot::flat(extent, {shift}), .frame = {.camera = panned(shift)}};
        for (auto* rig : {&by_vectors, &by_camera}) {
            EXPECT_EQ(max_difference(render(*rig, {input}), input), 0);
            EXPECT_LE(max_difference(render(*rig, shot), smeared(input, 8)), filter_error + half_error);
        }
    }
}

TEST_P(Motion, MotionBlurSmearsAnObjectOverWhatIsBehindItOnly) {
    Rig rig(effects::motion_blur(), with({{"shutter", 1}, {"reach", 8}, {"use_depth", true}}));
    const auto bar = [](Texel inside, Texel outside) {
        return Picture(view, [&](int x, int) { return x >= 16 && x < 40 ? inside : outside; });
    };
    Shot shot{.color = bar(grey(1), grey(0)), .motion = bar({11.99F * texel_width}, {})};

    shot.depth = bar(grey(0.2), grey(0.8));
    // A sample that falls on the outline counts for one side or the other.
    EXPECT_LE(max_difference(render(rig, shot), smeared(shot.color, 12)), 0.5 / 12 + filter_error);

    shot.frame.reversed_depth = true;
    EXPECT_LE(render(rig, shot).at(42, 20)[0], half_error);
}

}  // namespace
}  // namespace frameloom::test
