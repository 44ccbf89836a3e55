#include "chain/plans.hpp"

namespace frameloom::test {
namespace {

testing::AssertionResult chain_is_refused(const std::vector<PassSpec>& passes,
                                          std::initializer_list<std::string_view> words) {
    return is_refused([&] { plan_of(passes); }, ErrorCode::invalid_chain, words);
}

TEST(Refusals, AChainNeedsAPassAndAnInputWithinTheLimits) {
    EXPECT_TRUE(chain_is_refused({}, {"at least one pass"}));
    EXPECT_TRUE(is_refused([] { plan_of({{.name = "a"}}, {0, 4}); }, ErrorCode::invalid_argument, {"input is 0x4"}));
    EXPECT_TRUE(is_refused([] { plan_of({{.name = "a"}}, {4, 32769}); }, ErrorCode::limit_exceeded, {"4x32769"}));
    EXPECT_TRUE(is_refused([] { (void)plan_chain({}, {.input = {{4, 4}}}); }, ErrorCode::invalid_argument, {"recipe"}));
}

TEST(Refusals, NamesAreNotBlankReservedOrRepeated) {
    EXPECT_TRUE(chain_is_refused({{.name = "a"}, {.name = " "}}, {"number 2", "blank"}));
    for (const char* name : {"@input", "@motion", "@depth"}) {
        EXPECT_TRUE(chain_is_refused({{.name = name}}, {name, "reserved"}));
    }
    EXPECT_TRUE(
        chain_is_refused({{.name = "a"}, {.name = "a", .origin = "x.toml:9"}}, {"x.toml:9: pass 'a'", "duplicate"}));
}

TEST(Refusals, AnUnknownNameGetsTheNearest) {
    EXPECT_TRUE(
        chain_is_refused({{.name = "blur"}, {.name = "mix", .source = "blru"}}, {"'mix'", "'blru'", "mean 'blur'"}));
    EXPECT_TRUE(chain_is_refused({{.name = "mix", .inputs = {{"m", "@moton"}}}}, {"'mix'", "mean '@motion'"}));
    EXPECT_TRUE(chain_is_refused({{.name = "mix", .size = Size::of_pass("gone")}}, {"'mix'", "'gone'"}));
}

TEST(Refusals, ThisFrameIsOnlyReadBackwards) {
    EXPECT_TRUE(chain_is_refused({{.name = "a", .source = "a"}}, {"pass 'a'", "before it"}));
    EXPECT_TRUE(chain_is_refused({{.name = "a", .inputs = {{"x", "b"}}}, persistent_pass("b")},
                                 {"pass 'a'", "'b'", "before it"}));
}

TEST(Refusals, OnlyPersistentPassesHaveAPreviousFrame) {
    EXPECT_TRUE(chain_is_refused({{.name = "a"}, {.name = "b", .inputs = {{"x", "a", true}}}},
                                 {"pass 'b'", "persistent = true on 'a'"}));
    for (const char* name : {"@input", "@motion", "@depth"}) {
        EXPECT_TRUE(
            chain_is_refused({{.name = "a", .inputs = {{"x", name, true}}}}, {"pass 'a'", "previous frame", name}));
    }
    EXPECT_TRUE(chain_is_refused({persistent_pass("a"), {.name = "b", .source_previous_frame = true}},
                                 {"pass 'b'", "names none"}));
}

TEST(Refusals, APersistentPassStatesItsFormatAndASizeThatIsNotItsOwn) {
    PassSpec own_source = persistent_pass("a", Size::half());
    own_source.source = "a";
    own_source.source_previous_frame = true;
    EXPECT_TRUE(chain_is_refused({own_source}, {"pass 'a'", "size"}));
    EXPECT_TRUE(
        chain_is_refused({{.name = "a", .size = Size::of_input(), .persistent = true}}, {"pass 'a'", "format"}));
}

TEST(Refusals, SizesMakeNoCycle) {
    EXPECT_TRUE(chain_is_refused({persistent_pass("a", Size::of_pass("a"))}, {"pass 'a'", "cycle"}));
    EXPECT_TRUE(
        chain_is_refused({persistent_pass("a", Size::of_pass("b")), {.name = "b"}}, {"pass 'a'", "pass 'b'", "cycle"}));
}

TEST(Refusals, AnExternalOfUnknownShapeIsNoSourceOrAnchor) {
    EXPECT_TRUE(chain_is_refused({{.name = "a", .size = Size::of_input(), .source = "@depth"}},
                                 {"pass 'a'", "@depth", "inputs"}));
    EXPECT_TRUE(chain_is_refused({{.name = "a", .size = Size::of_pass("@motion")}}, {"pass 'a'", "@motion"}));
}

TEST(Refusals, EachSamplerIsNamedAndBoundOnce) {
    EXPECT_TRUE(
        chain_is_refused({{.name = "a", .inputs = {{"x", "@input"}, {"x", "@depth"}}}}, {"pass 'a'", "'x' twice"}));
    EXPECT_TRUE(chain_is_refused({{.name = "a", .inputs = {{"sourceTex", "@input"}}}}, {"'sourceTex' twice"}));
    EXPECT_TRUE(chain_is_refused({{.name = "a", .inputs = {{"", "@input"}}}}, {"pass 'a'", "blank"}));
    EXPECT_TRUE(chain_is_refused({{.name = "a", .inputs = {{"x", ""}}}}, {"pass 'a'", "'x'"}));
}

TEST(Refusals, CountsArePositive) {
    EXPECT_TRUE(chain_is_refused({{.name = "a", .mips = 0}}, {"pass 'a'", "mips"}));
    for (const Size& size : {Size::absolute({4, 0}), Size::of_source(0, 1), Size::of_input(1, 0)}) {
        EXPECT_TRUE(chain_is_refused({{.name = "a", .size = size}}, {"pass 'a'", "zero"}));
    }
    EXPECT_TRUE(
        chain_is_refused({{.name = "a", .program = ComputeProgram{.block = Extent{8, 0}}}}, {"pass 'a'", "block"}));
}

}  // namespace
}  // namespace frameloom::test
