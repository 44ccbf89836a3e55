#include <memory>

#include "graph/fixture.hpp"

namespace frameloom::test {
namespace {

constexpr auto idle = [](LogContext&) {};

Lines survivors(Scene& scene) {
    Lines names;
    const CompiledGraph& compiled = scene.compile();
    for (const PassId id : compiled.order) names.emplace_back(compiled.pass(id).name);
    return names;
}

TEST(Handles, SetupsResultIsReturnedAndPassedToExecute) {
    LogGraph graph;
    const auto made = graph.add_pass(
        "make",
        [](LogBuilder& pass) {
            pass.set_side_effect();
            return pass.write(pass.create<Texture>("a", {.bytes = 7}));
        },
        [](Handle<Texture> a, LogContext& context) {
            context.log.push_back(concat(context.pass().name, context.get(a).name, context.descriptor(a).bytes));
        });
    EXPECT_EQ(graph.descriptor(made).bytes, 7U);
    graph.compile();
    LogContext context;
    graph.execute(context);
    EXPECT_EQ(context.log, (Lines{"create a", "makea7", "destroy a"}));
}

TEST(Handles, AWriteByAnotherPassMakesTheOldHandleStale) {
    Scene scene;
    scene.add("first", {.writes = {"a"}});
    const Handle<Texture> old = scene.handles["a"];
    scene.add("second", {.writes = {"a"}});
    EXPECT_FALSE(scene.graph.is_valid(old));
    EXPECT_TRUE(scene.graph.is_valid(scene.handles["a"]));
    scene.handles["a"] = old;
    EXPECT_TRUE(is_refused([&] { scene.add("late", {.reads = {"a"}}); }, ErrorCode::stale_handle,
                           {"'late'", "'a'", "'second'"}));
    EXPECT_TRUE(is_refused([&] { scene.compile(); }, ErrorCode::wrong_state, {"reset"}));
}

TEST(Handles, OnePassMayUseOneResourceSeveralTimes) {
    Scene scene;
    scene.add("base", {.writes = {"a"}});
    const auto setup = [&](LogBuilder& pass) {
        pass.set_side_effect();
        const auto old = pass.read(scene.handles["a"], "mip0");
        const auto next = pass.write(old, "mip1");
        EXPECT_EQ(pass.write(next, "mip2"), next);
        return std::pair(old, pass.read(next, "mip3"));
    };
    scene.graph.add_pass("reduce", setup, [](auto handles, LogContext& context) {
        EXPECT_EQ(&context.get(handles.first), &context.get(handles.second));
    });
    scene.compile();
    scene.graph.execute(scene.context);
    EXPECT_EQ(scene.context.log, (Lines{"create a", "write a out", "run base", "read a mip0", "read a mip3",
                                        "write a mip1", "write a mip2", "destroy a"}));
}

TEST(Handles, OfAnotherGraphAnEarlierFrameOrNoneAreRefused) {
    Scene other;
    other.add("make", {.writes = {"a"}});
    Scene scene;
    scene.add("make", {.writes = {"a"}});
    for (const Handle<Texture> foreign : {scene.handles["a"], other.handles["a"], Handle<Texture>{}}) {
        scene.graph.reset();
        scene.add("make", {.writes = {concat("b", scene.handles.size())}});
        EXPECT_FALSE(scene.graph.is_valid(foreign));
        scene.handles["a"] = foreign;
        EXPECT_TRUE(is_refused([&] { scene.add("user", {.reads = {"a"}}); }, ErrorCode::foreign_handle, {"'user'"}));
    }
}

TEST(Handles, ReadingWhatNobodyWroteIsRefused) {
    Scene scene;
    scene.handles["a"] = scene.graph.add_pass(
        "make", [](LogBuilder& pass) { return pass.create<Texture>("a", {}); }, idle);
    EXPECT_TRUE(is_refused([&] { scene.add("user", {.reads = {"a"}}); }, ErrorCode::unwritten_read, {"'user'", "'a'"}));
}

TEST(Handles, AResourceCreatedInOnePassLivesFromItsFirstWrite) {
    Scene scene;
    scene.handles["a"] = scene.graph.add_pass(
        "make", [](LogBuilder& pass) { return pass.create<Texture>("a", {}); }, idle);
    scene.add("fill", {.writes = {"a"}, .side_effect = true});
    EXPECT_EQ(survivors(scene), Lines{"fill"});
}

TEST(Handles, APassReachesOnlyWhatItDeclared) {
    Scene scene;
    scene.add("make", {.writes = {"a"}, .side_effect = true});
    scene.graph.add_pass(
        "nosy", [](LogBuilder& pass) { pass.set_side_effect(); },
        [&](LogContext& context) { (void)context.descriptor(scene.handles["a"]); });
    scene.compile();
    EXPECT_TRUE(
        is_refused([&] { scene.graph.execute(scene.context); }, ErrorCode::undeclared_access, {"'nosy'", "'a'"}));
    EXPECT_TRUE(is_refused([&] { (void)scene.context.get(scene.handles["a"]); }, ErrorCode::wrong_state));
}

TEST(Lifecycle, CallsOutOfOrderAreRefused) {
    Scene scene;
    const auto execute = [&] { scene.graph.execute(scene.context); };
    EXPECT_TRUE(is_refused(execute, ErrorCode::wrong_state, {"compile()"}));
    EXPECT_TRUE(is_refused([&] { (void)take_snapshot(scene.graph); }, ErrorCode::wrong_state));
    scene.compile();
    EXPECT_TRUE(is_refused([&] { scene.add("late", {}); }, ErrorCode::wrong_state));
    EXPECT_TRUE(is_refused([&] { scene.compile(); }, ErrorCode::wrong_state));
    execute();
    EXPECT_TRUE(is_refused(execute, ErrorCode::wrong_state, {"already been executed"}));
    scene.graph.reset();
    const auto nest = [&] {
        scene.graph.add_pass(
            "outer", [&](LogBuilder&) { scene.add("inner", {}); }, idle);
    };
    EXPECT_TRUE(is_refused(nest, ErrorCode::wrong_state, {"'outer'"}));
}

TEST(Lifecycle, AQueuePastTheLimitIsRefused) {
    Scene scene;
    EXPECT_TRUE(is_refused([&] { scene.add("far", {.queue = QueueId{16}}); }, ErrorCode::limit_exceeded, {"'far'"}));
}

TEST(Lifecycle, NamesAreCopiedAndCallbacksAreReleasedByReset) {
    LogGraph graph;
    std::string name(100'000, 'n');
    const auto captured = std::make_shared<int>();
    graph.add_pass(
        name, [](LogBuilder&) {}, [captured](LogContext&) {});
    name.assign(name.size(), 'x');
    EXPECT_EQ(graph.compile().passes[0].name, std::string(100'000, 'n'));
    EXPECT_EQ(captured.use_count(), 2);
    graph.reset();
    EXPECT_EQ(captured.use_count(), 1);
}

TEST(Culling, AReadOnlySideEffectKeepsItsInputsAlive) {
    Scene scene;
    scene.add("a", {.writes = {"a"}});
    scene.add("b", {.reads = {"a"}, .writes = {"b"}});
    scene.add("c", {.reads = {"a"}, .writes = {"c"}});
    scene.add("d", {.reads = {"c"}, .writes = {"d"}});
    scene.add("look", {.reads = {"a"}});
    scene.add("save", {.reads = {"b"}, .side_effect = true});
    EXPECT_EQ(survivors(scene), (Lines{"a", "b", "save"}));
    const Snapshot snapshot = take_snapshot(scene.graph);
    EXPECT_EQ(snapshot.passes[1].cull_reason, "");
    EXPECT_EQ(snapshot.passes[2].cull_reason, "it has no side effect, and 'c' is needed only by 'd', which is culled");
    EXPECT_EQ(snapshot.passes[3].cull_reason, "it has no side effect, and nothing reads 'd'");
    EXPECT_EQ(snapshot.passes[4].cull_reason, "it has no side effect, and writes nothing");
    EXPECT_EQ(scene.resource("a").uses.back().pass, scene.pass("b").id);
    EXPECT_FALSE(scene.resource("c").is_used());
}

TEST(Culling, AWriteKeepsTheOldVersionsWriter) {
    Scene scene;
    scene.add("clear", {.writes = {"a"}});
    scene.add("draw", {.writes = {"a"}, .side_effect = true});
    scene.add("overdraw", {.writes = {"a"}});
    EXPECT_EQ(survivors(scene), (Lines{"clear", "draw"}));
}

TEST(Culling, WritingAnImportIsASideEffectUnlessItIsScratch) {
    Scene scene;
    scene.import("screen");
    scene.import("pad", {.scratch = true});
    scene.add("show", {.writes = {"screen"}});
    scene.add("scribble", {.writes = {"pad"}});
    EXPECT_EQ(survivors(scene), Lines{"show"});
    scene.graph.execute(scene.context);
    EXPECT_EQ(scene.context.log, (Lines{"write screen out", "run show"}));
}

TEST(Culling, FinalizeKeepsTheLastWriterAndRunsOnItsQueueAfterTheReaders) {
    Scene scene;
    scene.import("pad", {.scratch = true});
    scene.add("fill", {.queue = compute, .writes = {"pad"}});
    scene.add("peek", {.reads = {"pad"}, .side_effect = true});
    scene.graph.finalize(scene.handles["pad"], "final");
    EXPECT_EQ(survivors(scene), (Lines{"fill", "peek", "finalize pad"}));
    EXPECT_EQ(scene.pass("finalize pad").queue, compute);
    EXPECT_EQ(scene.pass("finalize pad").waits.front().from, scene.pass("peek").id);
    scene.graph.execute(scene.context);
    EXPECT_EQ(scene.context.log.back(), "write pad final");
}

}  // namespace
}  // namespace frameloom::test
