#include <algorithm>
#include <cmath>

#include "effects_gpu/reference.hpp"

namespace frameloom::test {
namespace {

using Fluid = StageTest;
IN_BOTH_STAGES(Fluid);

constexpr Extent grid{31, 21};
constexpr double swirl = 0.2;
constexpr double drag = 0.02;
constexpr double fade = 0.05;
constexpr double brush = 0.15;
constexpr int iterations = 12;

Values solver_settings() {
    return {{"stir", 0},    {"swirl", swirl}, {"drag", drag},
            {"fade", fade}, {"brush", brush}, {"iterations", iterations}};
}

// In cells.
struct Point {
    double x = 0;
    double y = 0;
};

Point pointer_at(int frame) {
    return {15 + 8 * std::cos(0.2 * frame), 10 + 5 * std::sin(0.2 * frame)};
}

struct Fields {
    Picture forced = Shot::flat(grid, {});  // The velocity before projection.
    Picture velocity = forced;
    Picture pressure = forced;
    Picture dye = forced;
    Texel ink{};
};

Fields gpu_step(Rig& rig, const Pixels& input, int frame) {
    const auto [x, y] = pointer_at(frame);
    const std::array pointer{static_cast<float>(x / grid.width), static_cast<float>(y / grid.height), 1.0F, 0.0F};
    rig.runner.submit(
        {.input = input, .frame = {.pointer = pointer}, .taps = {"force", "velocity", "pressure", "dye", "brushes"}});
    const auto taps = rig.runner.receive().taps;
    return {taps.at("force"), taps.at("velocity"), taps.at("pressure"), taps.at("dye"),
            Picture(taps.at("brushes")).at(0, 1)};
}

Texel planar(double x, double y = 0) {
    return {static_cast<float>(x), static_cast<float>(y), 0, 1};
}

double along_x(const Picture& field, int x, int y, std::size_t channel) {
    return (field.at(x + 1, y)[channel] - field.at(x - 1, y)[channel]) / 2.0;
}

double along_y(const Picture& field, int x, int y, std::size_t channel) {
    return (field.at(x, y + 1)[channel] - field.at(x, y - 1)[channel]) / 2.0;
}

double stroke_weight(int x, int y, Point from, Point to, double radius = brush) {
    const Point path{to.x - from.x, to.y - from.y};
    const Point point{x + 0.5 - from.x, y + 0.5 - from.y};
    const double t =
        std::clamp((point.x * path.x + point.y * path.y) / (path.x * path.x + path.y * path.y + 1e-12), 0.0, 1.0);
    return std::exp(-std::pow(std::hypot(point.x - t * path.x, point.y - t * path.y) / (radius * grid.height), 2));
}

Picture advect_and_force(const Picture& velocity, Point from, Point to) {
    const Picture moved(grid, [&](int x, int y) {
        const auto own = velocity.at(x, y);
        return (1 - drag) * velocity.sample((x + 0.5 - own[0]) / grid.width, (y + 0.5 - own[1]) / grid.height);
    });
    const Picture curl(grid, [&](int x, int y) {
        const double spin = along_x(moved, x, y, 1) - along_y(moved, x, y, 0);
        return planar(spin, std::abs(spin));
    });
    return {grid, [&](int x, int y) {
                const Point slope{along_x(curl, x, y, 1), along_y(curl, x, y, 1)};
                const double strength = swirl * curl.at(x, y)[0] / (std::hypot(slope.x, slope.y) + 0.01);
                const auto confined = moved.at(x, y) + strength * planar(slope.y, -slope.x);
                return with_alpha(mix(confined, planar(to.x - from.x, to.y - from.y), stroke_weight(x, y, from, to)),
                                  1);
            }};
}

// Beyond a wall lies the mirror image of the flow.
Picture divergence_of(const Picture& velocity) {
    const auto mirrored = [&](int x, int y) {
        const bool inside = x >= 0 && y >= 0 && x < static_cast<int>(grid.width) && y < static_cast<int>(grid.height);
        return (inside ? 1 : -1) * velocity.at(x, y);
    };
    return {
        grid, [&](int x, int y) {
            return planar(
                (mirrored(x + 1, y)[0] - mirrored(x - 1, y)[0] + mirrored(x, y + 1)[1] - mirrored(x, y - 1)[1]) / 2);
        }};
}

Picture solve_pressure(const Picture& last_pressure, const Picture& divergence) {
    Picture guess(grid, [&](int x, int y) { return planar(0.95 * last_pressure.at(x, y)[0]); });
    for (int iteration = 0; iteration < iterations; ++iteration) {
        guess = {grid, [&](int x, int y) {
                     const auto around =
                         guess.at(x - 1, y) + guess.at(x + 1, y) + guess.at(x, y - 1) + guess.at(x, y + 1);
                     return planar((around[0] - divergence.at(x, y)[0]) / 4);
                 }};
    }
    return guess;
}

Fields solve_flow(const Fields& before, int frame) {
    const auto from = pointer_at(std::max(frame - 1, 0));
    const auto to = pointer_at(frame);
    Fields now{.forced = advect_and_force(before.velocity, from, to)};
    now.pressure = solve_pressure(before.pressure, divergence_of(now.forced));
    now.velocity = {grid, [&](int x, int y) {
                        const auto gradient = planar(along_x(now.pressure, x, y, 0), along_y(now.pressure, x, y, 0));
                        return with_alpha(now.forced.at(x, y) - gradient, 1);
                    }};
    return now;
}

Texel limited_cubic(const Picture& dye, double x, double y) {
    auto result = convolve(dye, x, y, catmull_rom, catmull_rom, 2);
    const auto left = static_cast<int>(std::floor(x - 0.5));
    const auto top = static_cast<int>(std::floor(y - 0.5));
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const auto [low, high] = std::minmax({dye.at(left, top)[channel], dye.at(left + 1, top)[channel],
                                              dye.at(left, top + 1)[channel], dye.at(left + 1, top + 1)[channel]});
        result[channel] = std::clamp(result[channel], low, high);
    }
    return result;
}

Picture carry_dye(const Picture& dye, const Fields& now, const Picture& input, int frame) {
    return {grid, [&](int x, int y) {
                const auto flow = now.velocity.at(x, y);
                const auto carried = limited_cubic(dye, x + 0.5 - flow[0], y + 0.5 - flow[1]);
                const auto faded = mix(carried, input.at(x, y), frame == 0 ? 1 : fade);
                const double inked =
                    stroke_weight(x, y, pointer_at(std::max(frame - 1, 0)), pointer_at(frame), brush / 2);
                return with_alpha(mix(faded, now.ink, inked), 1);
            }};
}

Picture opaque_waves() {
    auto picture = as_halves(waves(grid));
    for (auto& texel : picture.texels) texel[3] = 1;
    return picture;
}

double energy_of(const Picture& field) {
    double sum = 0;
    for (const auto& texel : field.texels) sum += texel[0] * texel[0] + texel[1] * texel[1];
    return sum;
}

// Eddies magnify any rounding, so each step of the solver starts from the state that the device had.
TEST_P(Fluid, MatchesAPlainSolverStepForStep) {
    const auto input = opaque_waves();
    Rig rig(effects::fluid(), with(solver_settings()));
    Fields state;
    for (int frame = 0; frame < 20; ++frame) {
        SCOPED_TRACE(frame);
        const auto actual = gpu_step(rig, input.encoded(Format::rgba16f), frame);
        const auto expected = solve_flow(state, frame);
        // Speeds reach 2 cells a frame, and are filtered once and stored three times.
        const double tolerance = filter_error + 3 * 2 * half_error;
        ASSERT_LE(max_difference(actual.velocity, expected.velocity), tolerance);
        ASSERT_LE(max_difference(actual.pressure, expected.pressure), tolerance);
        ASSERT_LE(max_difference(actual.dye, carry_dye(state.dye, actual, input, frame)), tolerance);
        state = actual;
    }
    EXPECT_GT(energy_of(state.velocity), 20);
}

TEST_P(Fluid, ProjectionLowersDivergence) {
    Rig rig(effects::fluid(), with({{"brush", brush}}));
    const auto input = opaque_waves().encoded(Format::rgba16f);
    for (int frame = 0; frame < 10; ++frame) {
        const auto fields = gpu_step(rig, input, frame);
        EXPECT_LT(energy_of(divergence_of(fields.velocity)), 0.25 * energy_of(divergence_of(fields.forced))) << frame;
    }
}

TEST_P(Fluid, StirsInkIntoAnEmptyInputAndOtherwiseStartsFromThePicture) {
    Rig rig(effects::fluid(), with({{"iterations", 4}, {"brush", 0.1}}));
    const Shot empty{Shot::flat(grid, {})};
    for (int frame = 0; frame < 30; ++frame) render(rig, empty);
    const auto inked = render(rig, empty);
    EXPECT_GT(std::ranges::count_if(inked.texels, [](const Texel& texel) { return brightest(texel) > 0.1; }), 100);
    EXPECT_TRUE(std::ranges::all_of(inked.texels, [](const Texel& texel) { return texel[3] == 1; }));
    EXPECT_GT(max_difference(render(rig, empty), inked), 0.05);

    rig.stack.reset_state();
    EXPECT_LE(max_difference(render(rig, {opaque_waves()}), opaque_waves()), half_error);
}

using FluidEndurance = GpuTest;

TEST_F(FluidEndurance, TwoThousandFramesAtTheWildestSettingsStayFinite) {
    Rig rig(effects::fluid(), {.stage = Stage::compute,
                               .settings = {{"stir", 4}, {"swirl", 1}, {"drag", 0}, {"fade", 0}, {"iterations", 2}}});
    HostInputs inputs{.input = {{16, 12}, Format::rgba16f}, .read_output = false};
    for (int frame = 1; frame < 2000; ++frame) {
        if (rig.runner.full()) rig.runner.receive();
        rig.runner.submit(inputs);
    }
    while (rig.runner.pending() > 0) rig.runner.receive();
    inputs.taps = {"velocity", "pressure", "dye"};
    rig.runner.submit(inputs);
    for (const auto& [name, pixels] : rig.runner.receive().taps) {
        const Picture field(pixels);
        EXPECT_TRUE(all_finite(field)) << name;
        EXPECT_GT(energy_of(field), 0) << name;
        EXPECT_LT(std::sqrt(energy_of(field) / 192), 100) << name;
    }
}

}  // namespace
}  // namespace frameloom::test
