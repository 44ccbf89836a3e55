#include <algorithm>

#include "frameloom/chain/builder.hpp"

#include "chain/liveness.hpp"
#include "chain/plans.hpp"

namespace frameloom::test {
namespace {

const ChainInputs small_input{.input = {{64, 32}, Format::rgba8}};

Recipe recipe_of(Chain chain, std::string name = "") {
    return {.name = std::move(name),
            .make = [chain = std::move(chain)](const ChainInputs&, const Values&) { return chain; }};
}

Plan plan_whole(Chain chain) {
    return plan_chain(recipe_of(std::move(chain)), small_input);
}

testing::AssertionResult is_invalid(const Chain& chain, std::initializer_list<std::string_view> words) {
    return is_refused([&] { plan_whole(chain); }, ErrorCode::invalid_chain, words);
}

std::shared_ptr<const std::vector<std::byte>> zero_bytes(std::size_t count) {
    return std::make_shared<std::vector<std::byte>>(count);
}

TEST(EarlierFrames, APassKeepsAsManyAsItsFurthestReaderWants) {
    const Plan plan = plan_of({{.name = "early", .inputs = {{.sampler = "x", .from = "kept", .frames_back = 3}}},
                               {.name = "kept", .size = Size::half()},
                               {.name = "late", .inputs = {{.sampler = "x", .from = "kept", .frames_back = 1}}}});
    const PlannedPass& kept = *plan.find("kept");
    EXPECT_TRUE(kept.spec.persistent);
    EXPECT_EQ(kept.shape, (Shape{{32, 32}, Format::rgba8}));
    EXPECT_EQ(plan.slots[kept.slot].images(), 4);
    EXPECT_EQ(plan.bytes.unshared, 4 * (64 * 64 + 4 * 32 * 32 + 32 * 32));
    EXPECT_EQ(plan.passes[0].inputs[1].age, 3);
}

TEST(EarlierFrames, APersistentPassMayFollowItsSource) {
    const Plan plan = plan_of({{.name = "a", .size = Size::half()}, persistent_pass("b", Size::half())});
    EXPECT_EQ(plan.output().shape.extent, (Extent{16, 16}));
}

TEST(EarlierFrames, TheInputIsCopiedOnlyForReadsThatNeedIt) {
    const Plan plan = plan_of({{.name = "a", .inputs = {{.sampler = "x", .from = "@input", .frames_back = 2}}}});
    EXPECT_EQ(names_in(plan), (Names{"input_copy", "a"}));
    EXPECT_EQ(reads_of(plan.output()), (Names{"@input", "input_copy"}));
    EXPECT_EQ(plan.slots[plan.passes[0].slot].images(), 3);
    EXPECT_EQ(names_in(plan_of({{.name = "input_copy", .source_frames_back = 1}})),
              (Names{"input_copy_", "input_copy"}));
}

TEST(EarlierFrames, InALaterChainTheInputIsThePassThatFeedsIt) {
    const Plan plan = plan_chain(
        sequence({fixed_recipe({{.name = "a"}}), fixed_recipe({{.name = "b", .source_frames_back = 2}})}), small_input);
    EXPECT_EQ(names_in(plan), (Names{"a", "b"}));
    EXPECT_EQ(plan.slots[plan.passes[0].slot].images(), 3);
}

TEST(EarlierFrames, WhatHasNoneOrTooManyIsRefused) {
    EXPECT_TRUE(is_invalid({{{.name = "a", .inputs = {{.sampler = "x", .from = "@depth", .frames_back = 1}}}}},
                           {"'a'", "@depth"}));
    EXPECT_TRUE(is_invalid({{{.name = "a", .size = Size::of_input(), .source = "a", .source_frames_back = 1}}},
                           {"'a'", "format"}));
    EXPECT_TRUE(is_refused([] { plan_of({{.name = "a", .source_frames_back = 65}}); }, ErrorCode::limit_exceeded,
                           {"'a'", "64"}));
}

TEST(Mips, AReaderThatAsksSeesAllAndTheOthersWhatWasDeclared) {
    const Plan plan =
        plan_of({{.name = "a", .mips = 2}, {.name = "plain"}, {.name = "asks", .source = "a", .source_mips = true}});
    EXPECT_EQ(plan.passes[0].shape.mips, 7);
    EXPECT_EQ(plan.passes[1].inputs[0].levels, 2);
    EXPECT_EQ(plan.passes[2].inputs[0].levels, 7);
    EXPECT_EQ(plan.passes[2].shape.mips, 1);
}

TEST(Mips, AVolumeHalvesItsDepthToo) {
    const Plan plan = plan_whole({.passes = {{.name = "a", .inputs = {{.sampler = "x", .from = "@lut", .mips = true}}}},
                                  .resources = {{.name = "@lut",
                                                 .form = ResourceForm::volume,
                                                 .size = Size::absolute({2, 2}),
                                                 .depth = 8,
                                                 .format = Format::r8,
                                                 .data = zero_bytes(32)}}});
    EXPECT_EQ(plan.resources[0].shape.mips, 4);
    EXPECT_EQ(plan.resources[0].bytes, 32 + 4 + 2 + 1);
    EXPECT_TRUE(plan.resources[0].is_texture);
}

TEST(Resources, StorageIsCountedWhileItLivesAndTexturesAreNot) {
    const Size texel = Size::absolute({1, 1});
    const Plan plan =
        plan_whole({.passes = {{.name = "a", .size = texel, .storage = {{"x", "@scratch"}}},
                               {.name = "b", .inputs = {{"x", "@scratch"}}},
                               {.name = "c", .inputs = {{"sky", "@sky"}}, .storage = {{"Sum", "@sum"}}}},
                    .resources = {{.name = "@scratch", .size = Size::of_input(1, 2), .format = Format::r32f},
                                  {.name = "@sum", .form = ResourceForm::buffer, .bytes = 100, .persistent = true},
                                  {.name = "@sky",
                                   .form = ResourceForm::cube,
                                   .size = texel,
                                   .format = Format::r8,
                                   .data = zero_bytes(6)}}});
    const PlannedResource& scratch = plan.resources[0];
    EXPECT_EQ(scratch.shape, (Shape{{32, 16}, Format::r32f}));
    EXPECT_EQ(std::pair(scratch.first_user, scratch.last_user), std::pair(0, 1));
    EXPECT_EQ(plan.bytes.unshared, 3 * 4 + 32 * 16 * 4 + 2 * 100);
    EXPECT_EQ(plan.bytes.peak_live, 2 * 4 + 32 * 16 * 4 + 2 * 100);
    EXPECT_LE(scratch.offset + scratch.bytes, plan.bytes.heap);
}

TEST(Resources, EachChainOfASequenceHasItsOwnAtItsOwnInputsSize) {
    const Chain part{.passes = {{.name = "a", .size = Size::half(), .storage = {{"x", "@field"}}}},
                     .resources = {{.name = "@field"}}};
    const Plan plan = plan_chain(sequence({recipe_of(part, "one"), recipe_of(part, "two")}), small_input);
    EXPECT_EQ(plan.resources[1].spec.name, "@two.field");
    EXPECT_EQ(plan.resources[1].shape.extent, (Extent{32, 16}));
    EXPECT_EQ(plan.output().storage, std::vector<std::size_t>{1});
}

TEST(Resources, ADeclarationThatDoesNotFitItsFormIsRefused) {
    const std::pair<ResourceSpec, const char*> misfits[] = {
        {{.name = "r"}, "'@'"},
        {{.name = "@input"}, "no input"},
        {{.name = "@r", .size = Size::half()}, "no source"},
        {{.name = "@r", .size = Size::of_pass("gone")}, "'gone'"},
        {{.name = "@r", .depth = 2}, "only a volume"},
        {{.name = "@r", .form = ResourceForm::volume}, "depth of 1"},
        {{.name = "@r", .form = ResourceForm::cube}, "square"},
        {{.name = "@r", .form = ResourceForm::buffer, .bytes = 6}, "multiple of four"},
        {{.name = "@r", .form = ResourceForm::buffer, .bytes = 8, .data = zero_bytes(4)}, "4 bytes of data"},
    };
    for (const auto& [resource, word] : misfits) {
        EXPECT_TRUE(is_invalid({.passes = {{.name = "a"}}, .resources = {resource}}, {resource.name, word}));
    }
    const ResourceSpec huge{
        .name = "@r", .form = ResourceForm::volume, .size = Size::absolute({32768, 32768}), .depth = 32768};
    EXPECT_TRUE(is_refused([&] { plan_whole({.passes = {{.name = "a"}}, .resources = {huge}}); },
                           ErrorCode::limit_exceeded, {"@r"}));
}

TEST(Resources, AUseThatDoesNotFitTheResourceIsRefused) {
    const std::pair<PassSpec, const char*> misfits[] = {
        {{.inputs = {{"x", "@sum"}}}, "under storage"},
        {{.source = "@lut"}, "under inputs"},
        {{.size = Size::of_pass("@sum")}, "cannot know"},
        {{.storage = {{"x", "@input"}}}, "as storage"},
        {{.storage = {{"x", "@summ"}}}, "mean '@sum'"},
        {{.storage = {{"x", "@sum"}, {"x", "@field"}}}, "twice"},
        {{.inputs = {{"y", "@field"}}, .storage = {{"x", "@field"}}}, "imageLoad"},
        {{.inputs = {{.sampler = "y", .from = "@field", .frames_back = 1}}}, "persistent"},
    };
    for (auto [pass, word] : misfits) {
        pass.name = "a";
        EXPECT_TRUE(is_invalid({.passes = {pass},
                                .resources = {{.name = "@sum", .form = ResourceForm::buffer, .bytes = 4},
                                              {.name = "@lut", .form = ResourceForm::volume, .depth = 2},
                                              {.name = "@field"}}},
                               {"pass 'a'", word}));
    }
}

TEST(BoundValues, SizesFollowTheirAnchorsIntoASequence) {
    const PassSpec reader{.name = "b",
                          .size = Size::absolute({5, 7}),
                          .bind = {{"own", Meaning::target_size},
                                   {"first", Meaning::size, Size::of_input()},
                                   {"source", Meaning::size},
                                   {"view", Meaning::size, Size::of_output()}}};
    const Recipe recipe = sequence({fixed_recipe({{.name = "a", .size = Size::half()}}),
                                    fixed_recipe({{.name = "a", .size = Size::half()}, reader})});
    const Plan plan = plan_chain(recipe, {.input = small_input.input, .output_size = Extent{100, 90}});
    std::vector<Extent> extents;
    for (const PlannedValue& value : plan.output().bound) extents.push_back(value.extent);
    EXPECT_EQ(extents, (std::vector<Extent>{{5, 7}, {32, 16}, {16, 8}, {100, 90}}));
}

TEST(Encodings, FollowTheInputAndWhatEachRecipeSays) {
    Recipe data = fixed_recipe({{.name = "data"}});
    data.output = OutputKind::data;
    Recipe encode = fixed_recipe({{.name = "prepare"}, {.name = "encode"}});
    encode.output_color = ColorMode::stored;
    Recipe stored = fixed_recipe({{.name = "stored"}});
    stored.input_color = stored.output_color = ColorMode::stored;

    const Encoding input{.primaries = display_p3_primaries, .alpha = AlphaMode::premultiplied};
    const Plan plan =
        plan_chain(sequence({encode, fixed_recipe({{.name = "glue"}}), data, fixed_recipe({{.name = "after"}})}),
                   {.input = small_input.input, .encoding = input});
    Names encodings;
    for (const PlannedPass& pass : plan.passes) encodings.push_back(to_string(pass.encoding));
    const std::string rest = ", display-p3, premultiplied";
    EXPECT_EQ(encodings, (Names{"linear" + rest, "srgb" + rest, "srgb" + rest, "data", "linear" + rest}));
    EXPECT_EQ(plan.input_encoding, input);
    EXPECT_EQ(plan_chain(stored, small_input).output().encoding, Encoding{.transfer = TransferFunction::srgb});
}

TEST(Errors, CarryTheFileTheLineAndThePass) {
    const Location place{.file = "look.toml", .line = 7};
    for (const PassSpec& pass : {PassSpec{.name = "a", .source = "gone", .location = place},
                                 PassSpec{.name = "a", .size = Size::of_input(1000), .location = place}}) {
        try {
            plan_of({pass});
            ADD_FAILURE();
        } catch (const Error& error) {
            EXPECT_EQ(error.location(), (Location{"look.toml", 7, "a"}));
            EXPECT_TRUE(std::string_view(error.what()).starts_with("look.toml:7: pass 'a'"));
        }
    }
}

TEST(Liveness, APassRunsIfItMustOrARunningOneReadsIt) {
    const std::vector<PassUse> passes{
        {}, {.reads = {0}}, {}, {.reads = {2}, .must_run = true}, {}, {.reads = {4}, .is_kept = true}};
    std::vector<std::pair<bool, int>> lives;
    for (const PassLife& life : find_liveness(passes)) lives.emplace_back(life.runs, life.last_reader);
    EXPECT_EQ(lives, (decltype(lives){{false, -1}, {false, -1}, {true, 3}, {true, -1}, {true, 5}, {true, 6}}));
}

TEST(Liveness, TargetsThatAreWrittenTogetherGetSlotsOfTheirOwn) {
    const Shape shape{{4, 4}};
    const std::vector<TargetSpan> targets{
        {shape, 0, 1}, {shape, 0, 0}, {shape, 1, 2}, {shape, 2, 2, true}, {shape, 3, 3}};
    EXPECT_EQ(assign_slots(targets), (std::vector<std::size_t>{0, 1, 1, 2, 0}));
}

}  // namespace
}  // namespace frameloom::test
