#include <algorithm>
#include <atomic>

#include "steps/block_values.hpp"
#include "steps/planned_steps.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

using Groups = std::vector<std::vector<std::size_t>>;

PassSpec copy(std::string name, std::optional<Format> format = {}) {
    PassSpec pass = shaded(std::move(name), "color = texture(sourceTex, uv);");
    pass.format = format;
    return pass;
}

// Reads another texel than its own, which no fusion can forward.
PassSpec shift(std::string name, std::optional<Format> format = {}) {
    PassSpec pass = shaded(std::move(name), "color = texture(sourceTex, uv.yx);");
    pass.format = format;
    return pass;
}

PassSpec from(std::string source, PassSpec pass) {
    pass.source = std::move(source);
    return pass;
}

PassSpec adds_to(std::string name, std::string buffer) {
    PassSpec pass = shaded(std::move(name), "atomicAdd(sum, 1u); color = texture(sourceTex, uv);",
                           "layout(binding = 1) buffer Sum { uint sum; };");
    pass.storage = {{"Sum", std::move(buffer)}};
    return pass;
}

ResourceSpec word(std::string name, bool persistent = false) {
    return {.name = std::move(name), .form = ResourceForm::buffer, .bytes = 4, .persistent = persistent};
}

template <class Field>
auto each(const PlannedSteps& made, Field steps::Step::*field) {
    std::vector<Field> values;
    values.reserve(made.steps.size());
    for (const steps::Step& step : made.steps) values.push_back(step.*field);
    return values;
}

Groups groups_of(const PlannedSteps& made) {
    return each(made, &steps::Step::passes);
}

Groups stored_by(const PlannedSteps& made) {
    Groups stored;
    for (const steps::Step& step : made.steps) {
        stored.emplace_back();
        for (const steps::Step::Target& target : step.targets) stored.back().push_back(target.pass);
    }
    return stored;
}

TEST(Lowering, TheFragmentStageDrawsEachPassAsItIs) {
    const PlannedSteps made = PlannedSteps::of({{copy("a"), copy("b")}}, {.stage = Stage::fragment});
    EXPECT_EQ(groups_of(made), (Groups{{0}, {1}}));
    EXPECT_EQ(each(made, &steps::Step::stage), std::vector(2, Stage::fragment));
    EXPECT_EQ(made.steps[1].code, made.shaders.passes[1].shader->spirv);
}

TEST(Lowering, OnlyWhatADispatchWouldGetWrongStaysADraw) {
    PassSpec mipped = copy("mipped");
    mipped.mips = 3;
    PassSpec minifies = shift("minifies");
    steps::StepOptions options = lowering();
    options.fuse = false;
    options.limits.formats[static_cast<std::size_t>(Format::r8)].store = false;
    const PlannedSteps made =
        PlannedSteps::of({{shaded("discards", "if (uv.x < 0.5) discard; color = texture(sourceTex, uv);"),
                           shaded("derives", "color = dFdx(texture(sourceTex, uv));"), mipped, minifies,
                           copy("unstorable", Format::r8), copy("plain", Format::rgba8)}},
                         options);
    const Stage draw = Stage::fragment, dispatch = Stage::compute;
    EXPECT_EQ(each(made, &steps::Step::stage), (std::vector{draw, draw, dispatch, draw, draw, dispatch}));
}

TEST(Lowering, AnotherReadersMipsDoNotKeepAPassADraw) {
    PassSpec asks = from("a", shift("asks"));
    asks.source_mips = true;
    const PlannedSteps made = PlannedSteps::of({{shift("a"), shift("plain"), asks}});
    EXPECT_EQ(each(made, &steps::Step::stage), (std::vector{Stage::compute, Stage::compute, Stage::fragment}));
    EXPECT_EQ(made.steps[1].reads[0].levels, 1);
    EXPECT_EQ(made.steps[2].reads[0].levels, 7);
}

TEST(Lowering, AComputePassGetsGroupsThatCoverItsTarget) {
    const std::string glsl =
        "layout(local_size_x = 8, local_size_y = 4) in; layout(binding = 0) writeonly uniform image2D target;"
        "void main() { imageStore(target, ivec2(gl_GlobalInvocationID), vec4(1)); }";
    const PlannedSteps made =
        PlannedSteps::of({{{.name = "a", .program = ComputeProgram{{.glsl = glsl}}, .size = Size::absolute({17, 8})},
                           {.name = "b", .program = ComputeProgram{{.glsl = glsl}, Extent{16, 3}}}}});
    EXPECT_EQ(each(made, &steps::Step::groups), (std::vector<Extent>{{3, 2}, {2, 3}}));
}

TEST(Lowering, AReadOfTheOwnTexelIsNearestOnlyAtTheSameSize) {
    PassSpec half = copy("half");
    half.size = Size::half();
    const PlannedSteps made = PlannedSteps::of({{copy("same"), half, shift("other")}}, {.stage = Stage::fragment});
    std::vector<Filter> filters;
    filters.reserve(made.steps.size());
    for (const steps::Step& step : made.steps) filters.push_back(step.reads.at(0).filter);
    EXPECT_EQ(filters, (std::vector{Filter::nearest, Filter::linear, Filter::linear}));
}

TEST(Fusion, ReadersOfTheOwnTexelJoinAndOnlyWhatOutlivesThemIsStored) {
    PassSpec last = shaded("last", "color = texture(sourceTex, uv.yx) + texture(first, uv);",
                           "layout(binding = 1) uniform sampler2D first;");
    last.inputs = {{"first", "a"}};
    const PlannedSteps made = PlannedSteps::of({{copy("a"), copy("b"), copy("c"), last}});
    EXPECT_EQ(groups_of(made), (Groups{{0, 1, 2}, {3}}));
    EXPECT_EQ(stored_by(made), (Groups{{0, 2}, {3}}));
}

TEST(Fusion, SiblingsShareTheirInput) {
    PassSpec sum = shaded("sum", "color = texture(sourceTex, uv) + texture(other, uv);",
                          "layout(binding = 1) uniform sampler2D other;");
    sum.inputs = {{"other", "a"}};
    const PlannedSteps made = PlannedSteps::of({{shift("a"), from("@input", shift("b")), sum}});
    EXPECT_EQ(stored_by(made), Groups{{2}});
    EXPECT_EQ(made.steps[0].reads.size(), 1);
}

TEST(Fusion, TapsAndPersistentTargetsAreStoredAndOtherSizesRunApart) {
    PassSpec kept = copy("kept", Format::rgba32f);
    kept.persistent = true;
    PassSpec half = copy("half");
    half.size = Size::half();
    const PlannedSteps made =
        PlannedSteps::of({{copy("tapped"), kept, copy("skipped"), copy("last"), half}}, lowering(), {"tapped"});
    EXPECT_EQ(stored_by(made), (Groups{{0, 1, 3}, {4}}));
}

TEST(Fusion, StaysWithinTheDevicesLimitsAndThePeakOfLiveBytes) {
    std::vector<PassSpec> pushing;
    for (const char* name : {"a", "b", "c"}) {
        pushing.push_back(
            shaded(name, "color = texture(sourceTex, uv) + m[0];", "layout(push_constant) uniform P { mat4 m; };"));
    }
    EXPECT_EQ(groups_of(PlannedSteps::of({pushing})), (Groups{{0, 1}, {2}}));
    steps::StepOptions roomy = lowering();
    roomy.limits.push_bytes = 256;
    EXPECT_EQ(groups_of(PlannedSteps::of({pushing}, roomy)), (Groups{{0, 1, 2}}));
    // Fused, the two wide targets would be alive together.
    EXPECT_EQ(
        groups_of(PlannedSteps::of({{shift("wide"), shift("narrow", Format::r32f), copy("again", Format::rgba32f)}})),
        (Groups{{0}, {1}, {2}}));
}

TEST(Fusion, AsksHowHalvesAreRoundedOnlyIfItSkipsOne) {
    int questions = 0;
    steps::StepOptions options = lowering();
    options.rounds_halves_to_nearest = [&] { return ++questions > 0; };
    const PlannedSteps floats = PlannedSteps::of({{copy("a"), copy("b", Format::rgba16f)}}, options);
    EXPECT_EQ(questions, 0);
    const Chain halves{{copy("a", Format::rgba16f), copy("b")}};
    EXPECT_NE(PlannedSteps::of(halves, options).steps.at(0).code, PlannedSteps::of(halves).steps.at(0).code);
    EXPECT_EQ(questions, 1);
}

TEST(Fusion, LeavesPassesWithStorageAlone) {
    const PlannedSteps made =
        PlannedSteps::of({.passes = {copy("a"), adds_to("b", "@sum"), copy("c")}, .resources = {word("@sum")}});
    EXPECT_EQ(groups_of(made), (Groups{{0}, {1}, {2}}));
    EXPECT_EQ(made.steps[1].stage, Stage::compute);
    EXPECT_TRUE(made.steps[1].storage.at(0).written);
}

TEST(Culling, AWriterOfStorageRunsIfThatLastsOrIsUsedOrTapped) {
    const Chain chain{
        .passes = {from("@input", adds_to("lasting", "@state")), from("@input", adds_to("unused", "@lost")),
                   from("@input", adds_to("used", "@sum")), from("@input", adds_to("last", "@sum"))},
        .resources = {word("@state", true), word("@lost"), word("@sum")}};
    EXPECT_EQ(each(PlannedSteps::of(chain), &steps::Step::runs), (std::vector{true, false, true, true}));
    EXPECT_EQ(each(PlannedSteps::of(chain, lowering(), {"@lost"}), &steps::Step::runs), std::vector(4, true));
}

TEST(Culling, AnInputThatTheShaderIgnoresKeepsNothingAlive) {
    const PlannedSteps made = PlannedSteps::of({{copy("a"), shaded("ignores", "color = vec4(uv, 0, 1);")}});
    EXPECT_EQ(made.plan.passes[0].last_consumer, 1);
    EXPECT_EQ(each(made, &steps::Step::runs), (std::vector{false, true}));
    EXPECT_EQ(made.slots, Groups{{1}});
}

// The plan gives "copy" the slot of "first", which their dispatch still reads.
TEST(Slots, FollowTheStepsAndNotThePlan) {
    const PlannedSteps made = PlannedSteps::of({{shift("first"), shift("second"), copy("copy"), shift("third")}});
    EXPECT_EQ(made.plan.passes[2].slot, made.plan.passes[0].slot);
    EXPECT_EQ(made.slots, (Groups{{0, 3}, {2}}));
}

TEST(Fitting, AShaderAndItsStorageMustAgree) {
    const std::string buffer = "layout(binding = 1) buffer Sum { uint sum[2]; };";
    const std::string image = "layout(binding = 1, r32f) uniform image2D Sum;";
    const std::tuple<std::string, std::string, PassStorage, std::string> misfits[] = {
        {buffer, "color = vec4(sum[0]);", {"Sun", "@word"}, "did you mean 'Sun'"},
        {buffer, "color = vec4(sum[0]);", {"Sum", "@word"}, "takes 8"},
        {buffer, "color = vec4(sum[0]);", {"Sum", "@volume"}, "declares as a buffer"},
        {image, "color = imageLoad(Sum, ivec2(0));", {"Sum", "@volume"}, "a 2D image"},
        {image, "color = imageLoad(Sum, ivec2(0));", {"other", "@volume"}, "storage image 'Sum'"},
        {"layout(binding = 0) uniform sampler3D lut;", "color = texture(lut, vec3(0));", {"x", "@word"}, "as a volume"},
    };
    for (const auto& [declarations, body, storage, words] : misfits) {
        PassSpec pass = shaded("a", body, declarations);
        pass.storage = {storage};
        const Chain chain{.passes = {pass},
                          .resources = {word("@word"), {.name = "@volume", .form = ResourceForm::volume, .depth = 2}}};
        EXPECT_TRUE(is_refused([&] { PlannedSteps::of(chain); }, ErrorCode::invalid_shader, {"pass 'a'", words}));
    }
}

TEST(Fitting, NobodySeesTheTargetOfAShaderThatWritesOnlyStorage) {
    const PassSpec counts{
        .name = "counts",
        .program = ComputeProgram{{.glsl = "layout(binding = 0) buffer Sum { uint sum; }; void main() { sum = 1; }"}},
        .storage = {{"Sum", "@sum"}}};
    const auto make = [&](std::vector<PassSpec> passes) {
        return PlannedSteps::of({.passes = std::move(passes), .resources = {word("@sum")}});
    };
    EXPECT_TRUE(is_refused([&] { make({counts}); }, ErrorCode::invalid_shader, {"'counts'", "result"}));
    EXPECT_TRUE(is_refused([&] { make({counts, copy("b")}); }, ErrorCode::invalid_shader, {"'b'", "another source"}));
    EXPECT_EQ(stored_by(make({counts, from("@input", copy("b"))})), (Groups{{}, {1}}));
}

TEST(Values, AreFilledByMeaningInTheMembersOwnType) {
    PassSpec pass = shaded("a", "color = Size + vec4(view, count, delta);",
                           "layout(push_constant) uniform P { vec4 Size; ivec2 view; uint count; float delta; };");
    pass.size = Size::half();
    pass.bind = {{"Size", Meaning::size},
                 {"view", Meaning::target_size},
                 {.member = "count", .meaning = Meaning::frame, .modulus = 5},
                 {"delta", Meaning::time_delta}};
    const PlannedSteps made = PlannedSteps::of({{pass}});
    std::vector<std::string> warnings;
    const steps::PassValues values = steps::fill_blocks(*made.shaders.passes[0].shader, made.plan.passes[0], warnings);

    struct Block {
        std::array<float, 4> size;
        std::array<std::int32_t, 2> view;
        std::uint32_t count;
        float delta;
        bool operator==(const Block&) const = default;
    } block{};
    values.push_constants->write({.index = 13, .time_delta = 0.25}, std::as_writable_bytes(std::span(&block, 1)));
    EXPECT_EQ(block, (Block{{64, 32, 1.0F / 64, 1.0F / 32}, {32, 16}, 3, 0.25F}));
    EXPECT_TRUE(warnings.empty());
}

TEST(Compiling, ReportsTheFirstErrorInWhateverOrderTheExecutorRuns) {
    const Executor backwards = [](std::size_t count, const std::function<void(std::size_t)>& job) {
        while (count-- > 0) job(count);
    };
    PassSpec broken{.name = "broken",
                    .program = FragmentProgram{{.glsl = "\nvoid main() { oops; }", .file = "look.frag"}}};
    const Plan plan = plan_chain(fixed_recipe({copy("a"), broken, shaded("later", "no;")}), {.input = {{4, 4}}});
    try {
        steps::compile_shaders(plan, {}, {shader::Cache(), backwards});
        ADD_FAILURE();
    } catch (const Error& error) {
        EXPECT_EQ(error.location(), (Location{"look.frag", 2, "broken"}));
    }
}

TEST(Profile, ReadsBackWhatItWritesAndNothingElse) {
    EXPECT_EQ(parse_device_profile("stage=fragment halves=nearest\r\n"), (DeviceProfile{Stage::fragment, true}));
    EXPECT_EQ(to_string(DeviceProfile{Stage::compute, false}), "stage=compute halves=truncated");
    EXPECT_EQ(parse_device_profile("stage=compute halves=nearest matrices=250"),
              (DeviceProfile{Stage::compute, true, 250}));
    EXPECT_EQ(parse_device_profile("stage=compute halves=nearest matrices=many"), std::nullopt);
    EXPECT_EQ(parse_device_profile("stage=mesh halves=nearest"), std::nullopt);
}

}  // namespace
}  // namespace frameloom::test
