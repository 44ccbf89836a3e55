#pragma once

#include <functional>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "frameloom/effects/effects.hpp"

#include "support/chains.hpp"

// What the tests of the effects share: fixtures, and the arithmetic of plain CPU versions.
namespace frameloom::test {

// Tolerances are sums of these two, for values and contrasts of about 1.
inline constexpr double half_error = 1.0 / 1024;   // A store to half floats may round either way.
inline constexpr double filter_error = 1.0 / 256;  // A sampler's weights may have only 8 bits.

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

inline const std::vector<Extent> awkward_sizes{{1, 1}, {2, 7}, {37, 22}};

// A test that runs once with draws and once with dispatches.
class StageTest : public GpuTest, public testing::WithParamInterface<Stage> {
protected:
    [[nodiscard]] static PostOptions with(Values settings = {}) {
        return {.stage = GetParam(), .settings = std::move(settings)};
    }
};

#define IN_BOTH_STAGES(Suite)                                                           \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Stage::fragment, Stage::compute), \
                             [](const auto& test) { return test.param == Stage::compute ? "compute" : "fragment"; })

// One frame of a scene, with what a G-buffer would say of it.
struct Shot {
    Picture color;
    Picture motion = flat(color.extent, {0, 0, 0, 0});
    Picture depth = flat(color.extent, {0.5F, 0, 0, 0});
    FrameInfo frame;

    static Picture flat(Extent extent, Texel texel) {
        return {extent, [&](int, int) { return texel; }};
    }
};

Picture render(Rig& rig, const Shot& shot, Format format = Format::rgba16f);

// The camera after everything at depth z has moved right by `shift + z * parallax`, in UV.
Matrix panned(float shift, float parallax = 0);

// Gentle waves in every channel, within 0.1..0.9.
Picture waves(Extent extent);

// The picture as half floats hold it.
Picture as_halves(const Picture& picture);

bool all_finite(const Picture& picture);

Texel grey(double level);
Texel operator+(const Texel& a, const Texel& b);
Texel operator-(const Texel& a, const Texel& b);
Texel operator*(double factor, const Texel& texel);
Texel mix(const Texel& a, const Texel& b, double share_of_b);
Texel with_alpha(Texel texel, double alpha);
double brightest(const Texel& texel);

// Filter kernels, by distance.
using Kernel = std::function<double(double)>;
double tent(double distance);
double b_spline(double distance);
double catmull_rom(double distance);

// The normalized sum of the texels within `reach` of a point, which is in texels from the top left corner.
Texel convolve(const Picture& picture, double x, double y, const Kernel& kernel_x, const Kernel& kernel_y, int reach);

Picture halved(const Picture& picture);
Picture enlarged(const Picture& picture, Extent extent, const Kernel& kernel);

}  // namespace frameloom::test
