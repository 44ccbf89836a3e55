#include <algorithm>
#include <random>

#include "chain/plans.hpp"
#include "core/text.hpp"

namespace frameloom::test {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

Extent extent_with(Size size, Extent input) {
    return plan_of({{.name = "a", .size = std::move(size)}}, input).output().shape.extent;
}

TEST(Sizes, HalvesRoundDownAndStopAtOneTexel) {
    const Plan plan = plan_of({{.name = "a", .size = Size::half()}, {.name = "b", .size = Size::half()}}, {1023, 7});
    EXPECT_EQ(plan.passes[0].shape.extent, (Extent{511, 3}));
    EXPECT_EQ(plan.passes[1].shape.extent, (Extent{255, 1}));

    std::vector<PassSpec> rungs(12, {.size = Size::half()});
    for (std::size_t i = 0; i < rungs.size(); ++i) rungs[i].name = concat(i);
    EXPECT_EQ(plan_of(rungs).output().shape.extent, (Extent{1, 1}));
}

TEST(Sizes, NearestRoundsHalvesUp) {
    EXPECT_EQ(extent_with(Size::of_source(1, 2, Rounding::nearest), {5, 4}), (Extent{3, 2}));
    EXPECT_EQ(extent_with(Size::of_source(1, 3, Rounding::nearest), {4, 5}), (Extent{1, 2}));
    EXPECT_EQ(extent_with(Size::of_source(3, 4, Rounding::nearest), {3, 2}), (Extent{2, 2}));
}

TEST(Sizes, EachAnchorMeansItsOwnImage) {
    const Recipe recipe = fixed_recipe({{.name = "fixed", .size = Size::absolute({30, 20})},
                                        {.name = "same"},
                                        {.name = "quarter", .size = Size::quarter()},
                                        {.name = "input", .size = Size::of_input()},
                                        {.name = "third", .size = Size::of_input(1, 3)},
                                        {.name = "pass", .size = Size::of_pass("fixed", 3, 2)},
                                        {.name = "mixed", .size = {Size::of_input().width, Size::half().height}},
                                        {.name = "output", .size = Size::of_output()}});
    const Plan plan = plan_chain(recipe, {.input = {{100, 50}}, .output_size = Extent{7, 9}});
    const std::vector<Extent> expected{{30, 20}, {30, 20}, {7, 5}, {100, 50}, {33, 16}, {45, 30}, {100, 15}, {7, 9}};
    for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_EQ(plan.passes[i].shape.extent, expected[i]) << i;
    EXPECT_EQ(plan_chain(recipe, {.input = {{100, 50}}}).output().shape.extent, (Extent{100, 50}));
}

TEST(Sizes, LargeFractionsDoNotWrap) {
    EXPECT_EQ(extent_with(Size::of_source(4'000'000'000, 4'000'000'000, Rounding::nearest), {32768, 3}),
              (Extent{32768, 3}));
    EXPECT_TRUE(is_refused(
        [] {
            extent_with(Size::of_source((1U << 26) + 1), {64, 64});
        },
        ErrorCode::limit_exceeded, {"'a'", "4294967360x4294967360", "32768"}));
}

TEST(Sizes, APersistentPassMayFollowALaterPassThatTakesItsFormat) {
    const Plan plan = plan_of(
        {persistent_pass("state", Size::of_pass("later", 1, 2)), {.name = "later", .size = Size::absolute({10, 6})}});
    EXPECT_EQ(plan.passes[0].shape, (Shape{{5, 3}, Format::rgba16f}));
    EXPECT_EQ(plan.passes[1].shape, (Shape{{10, 6}, Format::rgba16f}));
}

TEST(Shapes, FormatsComeFromTheSourceAndMipsDoNot) {
    const Plan plan =
        plan_of({{.name = "a", .format = Format::r32f, .mips = 3}, {.name = "b"}, {.name = "c", .source = "@input"}});
    EXPECT_EQ(plan.passes[1].shape, (Shape{{64, 64}, Format::r32f, 1}));
    EXPECT_EQ(plan.passes[2].shape.format, Format::rgba8);
}

TEST(Shapes, MipsAreCountedAndCutToTheSize) {
    for (const std::uint32_t mips : {7U, 4'000'000'000U}) {
        const Plan plan = plan_of({{.name = "a", .format = Format::r8, .mips = mips}});
        EXPECT_EQ(plan.output().shape.mips, 7U);
        EXPECT_EQ(plan.bytes.planned, 5461U);
    }
}

TEST(Shapes, TexturesAndKnownExternalsCanBeSources) {
    const auto grain = std::make_shared<Pixels>(Pixels{{3, 2}, Format::r8, std::vector<std::byte>(6)});
    const Recipe recipe{.make = [&](const ChainInputs&, const Values&) {
        return Chain{.passes = {{.name = "a", .source = "@grain"}, {.name = "b", .source = "@chroma"}},
                     .textures = {{"@grain", grain}}};
    }};
    ChainInputs inputs{.input = {{64, 64}}};
    inputs.externals["@chroma"] = Shape{{32, 32}, Format::rg8};
    const Plan plan = plan_chain(recipe, inputs);
    EXPECT_EQ(plan.passes[0].shape, (Shape{{3, 2}, Format::r8}));
    EXPECT_EQ(plan.passes[1].shape, (Shape{{32, 32}, Format::rg8}));
    grain->bytes.pop_back();
    EXPECT_TRUE(is_refused([&] { (void)plan_chain(recipe, inputs); }, ErrorCode::invalid_chain, {"@grain", "bytes"}));
}

TEST(References, TheSourceComesFirstAndKeepsItsSampling) {
    const Plan plan = plan_of({{.name = "a"},
                               {.name = "b"},
                               {.name = "c",
                                .filter = Filter::nearest,
                                .wrap = Wrap::mirror,
                                .inputs = {{"x", "a"}, {"y", "@input"}, {"m", "@motion"}, {"d", "@depth"}}}});
    EXPECT_EQ(reads_of(plan.passes[0]), Names{"@input"});
    const PlannedPass& last = plan.output();
    EXPECT_EQ(reads_of(last), (Names{"b", "a", "@input", "@motion", "@depth"}));
    EXPECT_EQ(PassInput(last.inputs[0]), (PassInput{"sourceTex", "b", false, Filter::nearest, Wrap::mirror}));
    EXPECT_EQ(last.inputs[1].pass, 0U);
    EXPECT_FALSE(last.inputs[3].pass);
}

TEST(References, APreviousFrameMayLieAheadOrBeThePassItself) {
    PassSpec state = persistent_pass("state", Size::of_input(1, 2));
    state.inputs = {{"lastTex", "state", true}};
    state.frame_history = true;
    const Plan plan =
        plan_of({{.name = "advect", .source = "state", .source_previous_frame = true}, state, {.name = "show"}});
    EXPECT_EQ(plan.passes[0].shape, (Shape{{32, 32}, Format::rgba16f}));
    EXPECT_EQ(plan.passes[1].inputs[1].pass, 1U);
    EXPECT_EQ(plan.passes[1].last_consumer, 3);
    EXPECT_EQ(plan.persistent_passes(), std::vector{plan.find("state")});
    EXPECT_EQ(plan.history_passes(), std::vector{plan.find("state")});
    EXPECT_EQ(plan.find("nothing"), nullptr);
    // The pair costs two images, and shares with neither neighbour although all three have one shape.
    EXPECT_EQ(plan.slots[plan.passes[1].slot].bytes(), 2 * 32 * 32 * 8U);
    EXPECT_EQ(plan.passes_on(0), (std::vector{plan.find("advect"), plan.find("show")}));
    EXPECT_EQ(plan.bytes.unshared, 4 * 32 * 32 * 8U);
    EXPECT_EQ(plan.bytes.peak_live, 3 * 32 * 32 * 8U);
}

TEST(Memory, ReduceBlurAndCompositeTakesFourTargets) {
    const Plan plan = plan_of({{.name = "half", .size = Size::half()},
                               {.name = "quarter", .size = Size::half()},
                               {.name = "near"},
                               {.name = "far"},
                               {.name = "composite", .size = Size::of_input()}},
                              {1024, 1024});
    EXPECT_EQ(plan.slots.size(), 4U);
    EXPECT_EQ(plan.slots[1].passes, (std::vector<std::size_t>{1, 3}));
    EXPECT_EQ(plan.bytes.naive, 20 * mebibyte);
    EXPECT_EQ(plan.bytes.unshared, 23 * mebibyte / 4);
    EXPECT_EQ(plan.bytes.planned, 11 * mebibyte / 2);
    EXPECT_EQ(plan.bytes.peak_live, 17 * mebibyte / 4);
    EXPECT_EQ(plan.bytes.heap, 17 * mebibyte / 4);
}

TEST(Memory, AnUnreadPassHoldsItsTargetOnlyWhileItRuns) {
    const Plan plan = plan_of({{.name = "unread"}, {.name = "output", .source = "@input"}});
    EXPECT_EQ(plan.passes[0].last_consumer, -1);
    EXPECT_EQ(plan.passes[1].last_consumer, 2);
    EXPECT_EQ(plan.slots.size(), 1U);
    EXPECT_EQ(plan.bytes.peak_live, 64 * 64 * 4U);
}

std::vector<PassSpec> random_passes(std::mt19937& random) {
    std::vector<PassSpec> passes(1 + random() % 24);
    for (std::size_t i = 0; i < passes.size(); ++i) {
        passes[i] = {.name = concat(i),
                     .size = Size::of_input(1, 1 + random() % 3),
                     .format = random() % 4 == 0 ? Format::rg8 : Format::rgba16f,
                     .source = i > 0 && random() % 3 == 0 ? concat(random() % i) : "",
                     .mips = random() % 8 == 0 ? 3U : 1U,
                     .persistent = random() % 8 == 0};
        if (i > 0 && random() % 2 == 0) passes[i].inputs = {{"other", concat(random() % i)}};
    }
    return passes;
}

// Straight from the definition, and not from `last_consumer`.
bool is_alive(const Plan& plan, std::size_t pass, std::size_t during) {
    if (plan.passes[pass].spec.persistent || pass == during) return true;
    const auto reads_it = [&](const PlannedPass& reader) {
        return std::ranges::count(reads_of(reader), concat(pass)) > 0;
    };
    return pass < during && std::any_of(plan.passes.begin() + during, plan.passes.end(), reads_it);
}

std::uint64_t bytes_of(const PlannedPass& pass) {
    return pass.shape.bytes() * (pass.spec.persistent ? 2 : 1);
}

// Returns the bytes that are alive.
std::uint64_t expect_live_targets_apart(const Plan& plan, std::size_t during) {
    std::uint64_t bytes = 0;
    std::vector<const PlannedPass*> live;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        if (!is_alive(plan, index, during)) continue;
        const PlannedPass& pass = plan.passes[index];
        EXPECT_LE(pass.offset + bytes_of(pass), plan.bytes.heap);
        for (const PlannedPass* other : live) {
            EXPECT_TRUE(pass.offset >= other->offset + bytes_of(*other) ||
                        other->offset >= pass.offset + bytes_of(pass));
        }
        live.push_back(&pass);
        bytes += bytes_of(pass);
    }
    return bytes;
}

void expect_first_fit(const Plan& plan) {
    std::vector<std::size_t> occupants;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PlannedPass& pass = plan.passes[index];
        const auto slot = std::ranges::find_if(occupants, [&](std::size_t occupant) {
            return !pass.spec.persistent && plan.passes[occupant].shape == pass.shape &&
                   !is_alive(plan, occupant, index);
        });
        ASSERT_EQ(pass.slot, static_cast<std::size_t>(slot - occupants.begin()));
        occupants.resize(std::max(occupants.size(), pass.slot + 1));
        occupants[pass.slot] = index;
    }
}

TEST(Memory, RandomChainsAgreeWithBruteForce) {
    std::mt19937 random(7);
    for (int round = 0; round < 300; ++round) {
        SCOPED_TRACE(round);
        const Plan plan = plan_of(random_passes(random), {37, 23});
        expect_first_fit(plan);
        std::uint64_t peak = 0;
        for (std::size_t i = 0; i < plan.passes.size(); ++i) peak = std::max(peak, expect_live_targets_apart(plan, i));
        EXPECT_EQ(plan.bytes.peak_live, peak);
        EXPECT_LE(plan.bytes.heap, plan.bytes.planned);
    }
}

TEST(Limits, TheLongestChainPlansEvenWhenEachSizeFollowsTheNext) {
    std::vector<PassSpec> passes;
    for (std::size_t i = 0; i < max_chain_passes; ++i) {
        passes.push_back({.name = concat(i), .size = Size::of_pass(concat(i + 1))});
    }
    passes.back().size = Size::absolute({3, 5});
    EXPECT_EQ(plan_of(passes).passes.front().shape.extent, (Extent{3, 5}));
    passes.push_back({.name = "one more"});
    EXPECT_TRUE(is_refused([&] { plan_of(passes); }, ErrorCode::limit_exceeded, {"16384"}));
}

}  // namespace
}  // namespace frameloom::test
