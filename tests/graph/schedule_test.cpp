#include "frameloom/graph/verify.hpp"

#include "graph/fixture.hpp"
#include "graph/generated.hpp"

namespace frameloom::test {
namespace {

std::string uses_text(const CompiledGraph& graph, const FrameList<Use>& uses) {
    std::string text;
    for (const Use& use : uses) text += concat(" ", graph.pass(use.pass).name, ".", graph.resource(use.resource).name);
    return text;
}

Lines waits_of(const CompiledGraph& graph) {
    Lines lines;
    for (const PassInfo& pass : graph.passes) {
        for (const Wait& wait : pass.waits) {
            lines.push_back(
                concat(pass.name, ": ", index_of(wait.queue), "=", wait.value, uses_text(graph, wait.covers)));
        }
    }
    return lines;
}

Lines events_of(const CompiledGraph& graph) {
    Lines lines;
    for (const PassInfo& pass : graph.passes) {
        for (const SyncEvent& event : pass.signal_events) {
            lines.push_back(
                concat(pass.name, ":", uses_text(graph, event.from_uses), " ->", uses_text(graph, event.to_uses)));
        }
    }
    return lines;
}

Lines transfers_of(const CompiledGraph& graph) {
    Lines lines;
    for (const PassInfo& pass : graph.passes) {
        for (const Transfer& transfer : pass.releases) {
            lines.push_back(concat(graph.resource(transfer.use->resource).name, ": ", pass.name, " -> ",
                                   graph.pass(transfer.to).name));
        }
    }
    return lines;
}

bool share_memory(const Scene& scene, const std::string& one, const std::string& other) {
    const Placement& a = scene.resource(one).placement;
    const Placement& b = scene.resource(other).placement;
    return a.heap == b.heap && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

TEST(DeferredFrame, HasItsKnownSchedule) {
    Scene scene;
    add_deferred_frame(scene);
    const CompiledGraph& graph = scene.compile(two_families);
    std::vector<std::uint32_t> signals;
    for (const PassInfo& pass : graph.passes) signals.push_back(pass.signal);
    EXPECT_EQ(signals, (std::vector<std::uint32_t>{1, 1, 2, 0, 3, 4, 5, 6}));
    EXPECT_EQ(std::vector(graph.executing_queues.begin(), graph.executing_queues.end()),
              (std::vector{graphics, compute}));
    // `blend` relies on the wait of `light`, and so does `hdr`, which takes over the memory of `d`.
    EXPECT_EQ(waits_of(graph), (Lines{"ssao: 0=1 ssao.d", "light: 1=1 light.ao blend.ao light.hdr"}));
    EXPECT_EQ(events_of(graph), (Lines{"shadow: shadow.s -> light.s", "particles: particles.p -> blend.p"}));
    EXPECT_EQ(transfers_of(graph), (Lines{"d: depth -> ssao", "ao: ssao -> light"}));
    EXPECT_TRUE(verify(take_snapshot(scene.graph)).empty());
}

TEST(DeferredFrame, SharesMemoryOnlyWhereTheQueuesAreOrdered) {
    Scene scene;
    add_deferred_frame(scene);
    EXPECT_EQ(scene.compile(two_families).heaps[0].size, 400U);
    EXPECT_TRUE(share_memory(scene, "d", "hdr"));
    EXPECT_FALSE(share_memory(scene, "d", "s"));
    EXPECT_FALSE(share_memory(scene, "d", "p"));
    ASSERT_EQ(scene.resource("hdr").takes_over.size(), 1U);
    EXPECT_EQ(scene.resource("hdr").takes_over.front().name, "d");
}

TEST(DeferredFrame, ASecondFamilyNeedsASharedResource) {
    Scene exclusive;
    add_deferred_frame(exclusive, true);
    EXPECT_TRUE(
        is_refused([&] { exclusive.compile(two_families); }, ErrorCode::two_families, {"'d'", "'ssao'", "'unused'"}));
    Scene shared;
    add_deferred_frame(shared, true);
    shared.graph.mark_shared(shared.handles["d"]);
    EXPECT_EQ(transfers_of(shared.compile(two_families)), Lines{"ao: ssao -> light"});
}

TEST(Folding, OntoOneQueueLeavesNoWaitsOrTransfers) {
    Scene scene;
    add_deferred_frame(scene);
    const std::vector<QueueId> fold{graphics, graphics};
    const CompiledGraph& graph =
        scene.graph.compile({.fold = fold, .logical_families = two_families, .split_barriers = false});
    EXPECT_EQ(scene.pass("present").signal, 7U);
    EXPECT_EQ(scene.pass("ssao").logical_queue, compute);
    EXPECT_EQ(waits_of(graph).size() + transfers_of(graph).size() + events_of(graph).size(), 0U);
}

TEST(Folding, OwnershipIsStillCheckedOnTheLogicalQueues) {
    Scene scene;
    add_deferred_frame(scene, true);
    const std::vector<QueueId> fold{graphics, graphics};
    EXPECT_TRUE(is_refused([&] { scene.graph.compile({.fold = fold, .logical_families = two_families}); },
                           ErrorCode::two_families));
}

TEST(Folding, AQueueThatIsNotListedIsRefused) {
    Scene scene;
    add_deferred_frame(scene);
    const std::vector<QueueId> fold{graphics};
    EXPECT_TRUE(is_refused([&] { scene.graph.compile({.fold = fold}); }, ErrorCode::invalid_argument, {"'ssao'"}));
}

TEST(Waits, CollapseToTheLatestOfEachQueue) {
    Scene scene;
    scene.add("a", {.queue = compute, .writes = {"a"}});
    scene.add("b", {.queue = compute, .writes = {"b"}});
    scene.add("c", {.queue = third, .writes = {"c"}});
    scene.add("sum", {.reads = {"a", "c", "b"}, .side_effect = true});
    EXPECT_EQ(waits_of(scene.compile()), (Lines{"sum: 1=2 sum.a sum.b", "sum: 2=1 sum.c"}));
}

TEST(Waits, AWriterWaitsForReadersOnOtherQueues) {
    Scene scene;
    scene.add("make", {.writes = {"a"}});
    scene.add("look", {.queue = compute, .reads = {"a"}, .side_effect = true});
    scene.add("culled", {.queue = compute, .reads = {"a"}});
    scene.add("change", {.writes = {"a"}, .side_effect = true});
    EXPECT_EQ(waits_of(scene.compile()), (Lines{"look: 0=1 look.a", "change: 1=1 change.a"}));
}

TEST(Waits, ConflictingReadsAreOrderedAndEqualOnesFollowOnlyTheFirst) {
    SpecGraph graph;
    const auto reader = [](QueueId queue, Operation operation) { return PassShape{queue, true, {{0, operation}}}; };
    const GraphSpec spec{.resources = {{.kind = ResourceKind::imported}},
                         .passes = {reader(graphics, Operation::read), reader(compute, Operation::read),
                                    reader(third, Operation::read), reader(graphics, Operation::read_otherwise)}};
    declare(graph, spec);
    EXPECT_EQ(waits_of(compile(graph, spec)),
              (Lines{"p1: 0=1 p1.r0", "p2: 0=1 p2.r0", "p3: 1=1 p3.r0", "p3: 2=1 p3.r0"}));
}

TEST(Events, JoinAReaderToADistantWriter) {
    Scene scene;
    scene.import("a");
    scene.add("look", {.reads = {"a"}, .side_effect = true});
    scene.add("between", {.side_effect = true});
    scene.add("change", {.writes = {"a"}});
    EXPECT_EQ(events_of(scene.compile()), Lines{"look: look.a -> change.a"});
}

void add_fan_out(Scene& scene) {
    scene.add("make", {.writes = {"a"}});
    scene.add("first", {.queue = compute, .reads = {"a"}, .side_effect = true});
    scene.add("second", {.queue = third, .reads = {"a"}, .side_effect = true});
}

TEST(Transfers, AFamilyAcquiresOnceAndSiblingsWaitForThat) {
    Scene scene;
    add_fan_out(scene);
    const CompiledGraph& graph = scene.compile({FamilyId{0}, FamilyId{1}, FamilyId{1}});
    EXPECT_EQ(transfers_of(graph), Lines{"a: make -> first"});
    EXPECT_EQ(waits_of(graph), (Lines{"first: 0=1 first.a", "second: 0=1 second.a", "second: 1=1 second.a"}));
}

TEST(Transfers, EachQueueOutsideThePartitionGetsItsOwn) {
    for (const std::vector<FamilyId>& families : {std::vector<FamilyId>{}, two_families}) {
        Scene scene;
        add_fan_out(scene);
        EXPECT_EQ(transfers_of(scene.compile(families)), (Lines{"a: make -> first", "a: make -> second"}));
    }
}

TEST(Transfers, ThereAreNoneWithinAFamily) {
    Scene scene;
    add_fan_out(scene);
    EXPECT_EQ(transfers_of(scene.compile({FamilyId{4}, FamilyId{4}, FamilyId{4}})), Lines{});
}

TEST(Transfers, AnOwnedImportIsReleasedByItsOwnersQueue) {
    Scene scene;
    scene.import("history", {.owner = compute});
    scene.import("idle", {.owner = compute});
    scene.add("use", {.reads = {"history"}, .side_effect = true});
    const CompiledGraph& graph = scene.compile(two_families);
    EXPECT_EQ(transfers_of(graph), Lines{"history: owner of history -> use"});
    EXPECT_EQ(waits_of(graph), Lines{"use: 1=1 use.history"});
    EXPECT_TRUE(scene.pass("owner of idle").is_culled());
}

TEST(Transfers, AnImportSaysItselfThatItIsShared) {
    Scene scene;
    scene.import("table", {.owner = compute}, true);
    scene.add("one", {.reads = {"table"}, .side_effect = true});
    scene.add("other", {.queue = compute, .reads = {"table"}, .side_effect = true});
    EXPECT_EQ(transfers_of(scene.compile(two_families)), Lines{});
}

void group(Scene& scene, const Lines& names) {
    const AliasGroupId id = scene.graph.add_alias_group();
    for (const std::string& name : names) scene.graph.join_alias_group(id, scene.handles[name]);
}

TEST(AliasGroups, ShareOneSlotOfTheLargestSize) {
    Scene scene;
    scene.descriptors["hdr"] = {.bytes = 300};
    add_deferred_frame(scene);
    group(scene, {"hdr", "d", "x"});
    EXPECT_EQ(scene.compile(two_families, MemoryMode::slots).heaps[0].size, 600U);
    EXPECT_EQ(scene.resource("hdr").placement.offset, scene.resource("d").placement.offset);
    EXPECT_TRUE(verify(take_snapshot(scene.graph)).empty());
}

TEST(AliasGroups, ThatOverlapOnAnotherQueueAreRefusedByName) {
    for (const MemoryMode mode : {MemoryMode::heap, MemoryMode::slots}) {
        Scene scene;
        add_deferred_frame(scene);
        group(scene, {"d", "s"});
        const auto check = [&] {
            scene.compile(two_families, mode);
            if (mode == MemoryMode::heap) scene.graph.validate_alias_groups();
        };
        EXPECT_TRUE(is_refused(check, ErrorCode::alias_overlap, {"'d'", "'s'", "'ssao'", "'shadow'"}));
    }
}

TEST(AliasGroups, TakeNeitherImportsNorMembersOfOthers) {
    Scene scene;
    scene.import("screen");
    scene.add("make", {.writes = {"a"}});
    group(scene, {"a"});
    EXPECT_TRUE(is_refused([&] { group(scene, {"screen"}); }, ErrorCode::invalid_argument, {"'screen'"}));
    EXPECT_TRUE(is_refused([&] { group(scene, {"a"}); }, ErrorCode::invalid_argument, {"'a'"}));
}

TEST(Memory, EachClassHasItsOwnHeapAndAlignmentsHold) {
    Scene scene;
    scene.descriptors = {{"d", {.memory_class = 9}}, {"s", {.alignment = 256}}, {"p", {.bytes = 0}}};
    add_deferred_frame(scene);
    const CompiledGraph& graph = scene.compile(two_families, MemoryMode::unshared);
    ASSERT_EQ(graph.heaps.size(), 2U);
    EXPECT_EQ(graph.heaps[scene.resource("d").placement.heap].memory_class, 9U);
    EXPECT_EQ(scene.resource("s").placement.offset, 256U);
    EXPECT_EQ(graph.heaps[0].size, 456U);
    EXPECT_EQ(graph.heaps[0].alignment, 256U);
    EXPECT_EQ(graph.unshared_bytes, 400U);
    EXPECT_EQ(graph.peak_live_bytes, 300U);
}

TEST(Memory, BadRequirementsAreRefusedByName) {
    for (const auto& [descriptor, code] :
         {std::pair(Texture::Descriptor{.alignment = 3}, ErrorCode::invalid_argument),
          std::pair(Texture::Descriptor{.bytes = UINT64_MAX}, ErrorCode::limit_exceeded)}) {
        Scene scene;
        scene.descriptors["s"] = descriptor;
        add_deferred_frame(scene);
        EXPECT_TRUE(is_refused([&] { scene.compile(); }, code, {"'s'"}));
    }
}

}  // namespace
}  // namespace frameloom::test
