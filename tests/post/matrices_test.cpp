#include <algorithm>
#include <cstdlib>

#include "steps/networks.hpp"
#include "support/chains.hpp"

namespace frameloom::test {
namespace {

using Planes = std::vector<Picture>;

// Neither side is a multiple of any tile.
constexpr Extent layer_extent{37, 29};

Texel texel_under(const Picture& picture, int x, int y, Wrap wrap) {
    const auto fold = [wrap](int at, int side) {
        const int turn = (at % (2 * side) + 2 * side) % (2 * side);
        return wrap == Wrap::repeat ? turn % side : wrap == Wrap::mirror ? std::min(turn, 2 * side - 1 - turn) : at;
    };
    const int width = static_cast<int>(picture.extent.width), height = static_cast<int>(picture.extent.height);
    if (wrap == Wrap::border && (x < 0 || y < 0 || x >= width || y >= height)) return {};
    return picture.at(fold(x, width), fold(y, height));
}

float channel_on_cpu(const Network& network, std::size_t layer, const Planes& inputs, int output, int x, int y) {
    const NetworkLayer& own = network.layers[layer];
    const int side = network.side(layer), channels = 4 * network.inputs(layer);
    double sum = network.bias(layer, output);
    for (int tap = 0; tap < side * side; ++tap) {
        for (int channel = 0; channel < 4 * network.features(layer); ++channel) {
            const Picture& plane = inputs[channel % channels / 4];
            const double value =
                texel_under(plane, x + tap % side - own.radius, y + tap / side - own.radius, own.wrap)[channel % 4];
            sum += network.weight(layer, output, channel, tap) *
                   (own.splits ? std::max(channel < channels ? value : -value, 0.0) : value);
        }
    }
    if (own.after == Activation::clamp) sum = std::clamp(sum, 0.0, 0.5);
    if (sum < 0 && own.after != Activation::none)
        sum *= own.after == Activation::prelu ? Network::slope(output) : own.after == Activation::leaky ? 0.125 : 0;
    return static_cast<float>(sum + (own.residual ? inputs[output / 4].at(x, y)[output % 4] : 0));
}

// By layer.
std::vector<Planes> network_on_cpu(const Network& network, const Picture& input) {
    std::vector<Planes> results;
    for (std::size_t layer = 0; layer < network.layers.size(); ++layer) {
        const Planes inputs = layer == 0 ? Planes{input} : results.back();
        Planes& planes = results.emplace_back();
        for (int plane = 0; plane < network.layers[layer].planes; ++plane) {
            const Picture exact(input.extent, [&](int x, int y) {
                Texel texel;
                for (int channel = 0; channel < 4; ++channel)
                    texel[channel] = channel_on_cpu(network, layer, inputs, 4 * plane + channel, x, y);
                return texel;
            });
            planes.emplace_back(exact.encoded(network.layers[layer].format));
        }
    }
    return results;
}

class Matrices : public GpuTest {
protected:
    // Two steps of a half float between 1 and 2, since a device may round each layer's targets either way.
    static constexpr double tolerance = 2e-3;

    void SetUp() override {
        if (shared_device().handles().features.has("cooperativeMatrix")) return;
        if (std::getenv("FRAMELOOM_TEST_MATRICES")) FAIL() << "the device has no cooperative matrices";
        GTEST_SKIP() << "the device has no cooperative matrices";
    }

    static PostOptions on() { return {.stage = Stage::compute, .matrix_cores = MatrixCores::on}; }

    void expect_as_on_cpu(const Network& network, Spelling spelling, double allowed = tolerance) const {
        Rig rig(fixed_recipe(network.passes(spelling, input.extent)), on());
        EXPECT_LT(max_difference(rig.run(input), network_on_cpu(network, input).back().at(0)), allowed);
        for (const PassStatus& pass : rig.stack.status()) EXPECT_TRUE(pass.matrix) << pass.name << ": " << pass.note;
    }

    Pixels input = noise(layer_extent).encoded(Format::rgba16f);
};

class MatricesInSpelling : public Matrices, public ::testing::WithParamInterface<Spelling> {};

TEST_P(MatricesInSpelling, ANetworkGivesWhatTheCpuDoes) {
    expect_as_on_cpu(Network({{.planes = 3, .after = Activation::none},
                              {.planes = 3, .after = Activation::prelu, .splits = true, .residual = true},
                              {.planes = 2, .after = Activation::leaky},
                              {.after = Activation::relu}}),
                     GetParam());
}

INSTANTIATE_TEST_SUITE_P(All, MatricesInSpelling,
                         ::testing::Values(Spelling::matrices, Spelling::loops, Spelling::uv, Spelling::tiles,
                                           Spelling::halves));

TEST_F(Matrices, SubgroupsShareOutTheColumnsOfAWideLayer) {
    expect_as_on_cpu(Network({{.planes = 9}, {.planes = 9}, {.after = Activation::none}}), Spelling::tiles);
}

TEST_F(Matrices, EachKindOfEdgeIsKept) {
    const auto layer = [](Wrap wrap) { return NetworkLayer{.radius = 2, .after = Activation::none, .wrap = wrap}; };
    expect_as_on_cpu(Network({layer(Wrap::repeat), layer(Wrap::mirror), layer(Wrap::border)}), Spelling::uv);
    expect_as_on_cpu(Network({{.planes = 2, .wrap = Wrap::border}, layer(Wrap::border)}), Spelling::tiles);
}

TEST_F(Matrices, APictureMayBeSmallerThanTheWindow) {
    input = noise({2, 1}).encoded(Format::rgba16f);
    expect_as_on_cpu(Network({{.planes = 2, .radius = 2, .wrap = Wrap::mirror}, {.after = Activation::none}}),
                     Spelling::matrices);
}

// Unclamped, the first layer's negative sums would move the result by tenths.
TEST_F(Matrices, ATargetStillClampsEvenIfItIsNeverStored) {
    const NetworkLayer narrow{.planes = 2, .after = Activation::none, .format = Format::rgba8};
    for (const int radius : {0, 1})
        expect_as_on_cpu(Network({narrow, {.radius = radius, .after = Activation::none}}), Spelling::matrices,
                         2.0 / 255);
}

TEST_F(Matrices, AFollowerSeesItsInputsRoundedAsTheirTargetWouldHaveThem) {
    std::vector<PassSpec> passes =
        Network({{.after = Activation::clamp, .format = Format::rgb10a2}}).passes(Spelling::matrices, layer_extent);
    passes.push_back(glsl_pass(
        "mixes", "color = mat4(1, 2, 3, 4, 2, 1, 4, 3, 3, 4, 1, 2, 4, 3, 2, 1.5) * texture(sourceTex, uv) * 1023;"));
    passes.back().format = Format::rgba32f;
    Rig rig(fixed_recipe(passes), on());
    for (const Texel& texel : Picture(rig.run(input)).texels) ASSERT_NEAR(texel[0], std::round(texel[0]), 0.01);
    EXPECT_EQ(rig.stack.status()[1].step, 0U);
}

TEST_F(Matrices, ATappedPassShowsItsOwnValues) {
    const Network network({{.planes = 2}, {.planes = 2}, {.radius = 0}});
    const std::vector<Planes> expected = network_on_cpu(network, input);
    const auto tapped = [&](Spelling spelling, const std::string& name) {
        Rig rig(fixed_recipe(network.passes(spelling, layer_extent)), on());
        rig.runner.submit({.input = input, .taps = {name}});
        const HostResults results = rig.runner.receive();
        EXPECT_LT(max_difference(results.output, expected[2][0]), tolerance);
        EXPECT_TRUE(std::ranges::all_of(rig.stack.status(), &PassStatus::matrix));
        return Picture(results.taps.at(name));
    };
    EXPECT_LT(max_difference(tapped(Spelling::matrices, "l1_1"), expected[1][1]), tolerance);
    const Picture packed({2 * layer_extent.width, layer_extent.height},
                         [&](int x, int y) { return expected[0][x % 2].at(x / 2, y); });
    EXPECT_LT(max_difference(tapped(Spelling::tiles, "l0"), packed), tolerance);
}

// The sum of two inputs and its result both pass the largest half, and the weights are below the smallest.
TEST_F(Matrices, LargeValuesAndTinyWeightsKeepTheirPrecision) {
    input = Picture(layer_extent, [](int x, int y) {
                return Texel{60000, 32.0F * static_cast<float>(x), 50000, 64.0F * static_cast<float>(y)};
            }).encoded(Format::rgba16f);
    PassSpec pass = glsl_pass("layer", R"(
        for (int i = 0; i < 9; ++i) {
            const vec4 x = texture(sourceTex, uv + (vec2(i % 3, i / 3) - 1) / textureSize(sourceTex, 0));
            color = (i == 0 ? vec4(0) : color) + vec4(1e-9, 2e-9 * i, 3, 4 + i) * (max(x.r + x.b, 0) + x.g + x.a);
        })");
    pass.format = Format::rgba32f;
    Rig rig(fixed_recipe({pass}), on());
    const Texel got = Picture(rig.run(input)).at(10, 10);
    EXPECT_TRUE(rig.stack.status()[0].matrix) << rig.stack.status()[0].note;
    for (int channel = 0; channel < 4; ++channel) {
        double expected = 0;
        for (int i = 0; i < 9; ++i) {
            const int x = 9 + i % 3, y = 9 + i / 3;
            expected += std::array{1e-9, 2e-9 * i, 3.0, 4.0 + i}[channel] * (110000 + 32 * x + 64 * y);
        }
        EXPECT_NEAR(got[channel] / expected, 1, 1e-3) << channel;
    }
}

TEST_F(Matrices, AResidualMayLieBetweenTexels) {
    const Network network({{}});
    std::vector<PassSpec> passes = network.passes(Spelling::matrices, layer_extent);
    std::string& glsl = std::get<FragmentProgram>(passes[0].program).code.glsl;
    glsl.insert(glsl.rfind(';'), " + texture(input0, uv + 0.25 / flTargetSize)");
    const Picture sums = network_on_cpu(network, input)[0][0], source(input);
    const Picture expected(layer_extent, [&](int x, int y) {
        Texel texel = source.sample((x + 0.75) / layer_extent.width, (y + 0.75) / layer_extent.height);
        for (int channel = 0; channel < 4; ++channel) texel[channel] += sums.at(x, y)[channel];
        return texel;
    });
    Rig rig(fixed_recipe(passes), on());
    EXPECT_LT(max_difference(rig.run(input), expected), 2 * tolerance);
    EXPECT_TRUE(rig.stack.status()[0].matrix) << rig.stack.status()[0].note;
}

TEST_F(Matrices, WeightsFollowANewRecipeAndANewSize) {
    const Network first({{.planes = 2}, {}}, 1), second({{.planes = 2}, {}}, 2);
    Rig rig(fixed_recipe(first.passes(Spelling::matrices, {})), on());
    for (int frame = 0; frame < 3; ++frame)
        EXPECT_LT(max_difference(rig.run(input), network_on_cpu(first, input)[1][0]), tolerance);
    rig.stack.set_recipe(fixed_recipe(second.passes(Spelling::matrices, {})));
    input = noise({9, 70}).encoded(Format::rgba8);
    EXPECT_LT(max_difference(rig.run(input), network_on_cpu(second, input)[1][0]), tolerance);
}

TEST_F(Matrices, TheirSpeedIsMeasuredAndTheAutomaticChoiceFollowsTheProfile) {
    const Recipe recipe =
        fixed_recipe(Network({{.planes = 4}, {.planes = 4}, {}}).passes(Spelling::tiles, layer_extent));
    const auto takes_them = [&](const DeviceProfile& profile) {
        Rig rig(recipe, {.profile = profile});
        rig.run(input);
        return rig.stack.status()[1].matrix;
    };
    const DeviceProfile measured = measure_device(vulkan::Backend(shared_device().handles()));
    EXPECT_GT(measured.matrix_speed, 0U);
    RecordProperty("matrix_speed", static_cast<int>(measured.matrix_speed));
    EXPECT_FALSE(takes_them({.matrix_speed = 100}));
    EXPECT_TRUE(takes_them({.matrix_speed = 300}));
}

class WithoutMatrices : public GpuTest {};

TEST_F(WithoutMatrices, ABorrowedDeviceThatDoesNotStateThemRunsAsBeforeWithAWarning) {
    vulkan::DeviceHandles handles = shared_device().handles();
    handles.features.others = {};
    vulkan::Backend backend(handles);
    const Network network({{}});
    PostStack stack(backend, fixed_recipe(network.passes(Spelling::matrices, {})),
                    {.stage = Stage::fragment, .matrix_cores = MatrixCores::on});
    const Pixels input = noise(layer_extent).encoded(Format::rgba16f);
    EXPECT_LT(max_difference(Runner(backend, stack).run({.input = input}), network_on_cpu(network, input)[0][0]), 2e-3);
    EXPECT_FALSE(stack.status()[0].matrix);
    EXPECT_EQ(stack.warnings(),
              std::vector<std::string>{"the device has no matrix cores enabled, so every pass runs without them"});
}

}  // namespace
}  // namespace frameloom::test
