#include <random>

#include "graph/fixture.hpp"
#include "graph/generated.hpp"

namespace frameloom::test {
namespace {

// Everything that compiling decides.
std::vector<std::uint64_t> results_of(const Snapshot& snapshot) {
    std::vector<std::uint64_t> numbers;
    const auto add = [&](auto... values) { (numbers.push_back(static_cast<std::uint64_t>(values)), ...); };
    const auto add_list = [&](const auto& list) {
        add(list.size());
        for (const auto value : list) add(value);
    };
    for (const Snapshot::Pass& pass : snapshot.passes) {
        add(pass.queue, pass.signal, pass.position, pass.waits.size());
        for (const Snapshot::Wait& wait : pass.waits) {
            add(wait.queue, wait.value);
            add_list(wait.covers);
        }
    }
    for (const Snapshot::Event& event : snapshot.events) {
        add(event.from, event.to);
        add_list(event.from_uses);
        add_list(event.to_uses);
    }
    for (const Snapshot::Transfer& transfer : snapshot.transfers) add(transfer.version, transfer.from, transfer.to);
    for (const Snapshot::Resource& resource : snapshot.resources) {
        add(resource.first_pass, resource.last_pass, resource.placement.heap, resource.placement.offset,
            resource.placement.size);
        add_list(resource.last_signals);
        add_list(resource.takes_over);
    }
    for (const HeapInfo& heap : snapshot.heaps) add(heap.memory_class, heap.size, heap.alignment);
    add(snapshot.unshared_bytes, snapshot.peak_live_bytes);
    return numbers;
}

// Changes one thing, or nothing. The graph may no longer compile.
void change(GraphSpec& spec, std::mt19937& random) {
    PassShape& pass = spec.passes[random() % spec.passes.size()];
    if (spec.resources.empty() || pass.uses.empty()) return;
    ResourceSpec& resource = spec.resources[random() % spec.resources.size()];
    UseSpec& use = pass.uses[random() % pass.uses.size()];
    const std::vector<std::function<void()>> changes{
        [&] { pass.side_effect = !pass.side_effect; },
        [&] { pass.queue = static_cast<QueueId>(random() % spec.families.size()); },
        [&] { use.operation = static_cast<Operation>(random() % 5); },
        [&] { use.resource = random() % (use.resource + 1); },
        [&] { resource.shared = !resource.shared; },
        [&] { resource.memory.size = 1 + random() % 8; },
        [&] { resource.memory.alignment = std::uint64_t{1} << random() % 3; },
        [&] { resource.memory.memory_class ^= 1U; },
        [&] { spec.families[random() % spec.families.size()] = static_cast<FamilyId>(random() % 3); },
        [&] { spec.order = static_cast<PassOrder>(random() % 4); },
        [&] { ++spec.shuffle_seed; },
        [&] { spec.placement_attempts = 1 + random() % 4; },
    };
    const std::size_t choice = random() % (changes.size() + 6);
    if (choice < changes.size()) changes[choice]();
}

std::optional<Snapshot> unless_refused(SpecGraph& graph, const GraphSpec& spec) {
    try {
        return snapshot_of(graph, spec);
    } catch (const Error&) {
        return std::nullopt;
    }
}

TEST(Reuse, ChangingFramesCompileAsIfEachWereTheFirst) {
    std::size_t reused = 0;
    std::size_t refused = 0;
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        GraphSpec good = random_graph(seed, 20);
        SpecGraph graph;
        std::uint64_t stamp = 0;
        for (int frame = 0; frame < 25; ++frame) {
            GraphSpec spec = good;
            change(spec, random);
            SpecGraph fresh;
            const std::optional<Snapshot> expected = unless_refused(fresh, spec);
            const std::optional<Snapshot> found = unless_refused(graph, spec);
            ASSERT_EQ(found.has_value(), expected.has_value()) << "seed " << seed << ", frame " << frame;
            if (!found || !expected) {
                ++refused;
                continue;
            }
            ASSERT_EQ(results_of(*found), results_of(*expected)) << "seed " << seed << ", frame " << frame;
            if (stamp == graph.compiled().stamp) ++reused;
            stamp = graph.compiled().stamp;
            good = spec;
        }
    }
    EXPECT_GT(reused, 1000U);
    EXPECT_GT(refused, 50U);
}

TEST(Reuse, TheStampStaysOnlyWhileTheResultsDo) {
    GraphSpec spec{.resources = {{}}, .passes = {{.side_effect = true, .uses = {{0, Operation::write}}}}};
    SpecGraph graph;
    const auto next_stamp = [&](SpecGraph& of) {
        declare(of, spec);
        return compile(of, spec).stamp;
    };
    const std::uint64_t first = next_stamp(graph);
    EXPECT_EQ(next_stamp(graph), first);
    SpecGraph other;
    EXPECT_NE(next_stamp(other), first);

    spec.resources[0].memory.size = 2;
    const std::uint64_t second = next_stamp(graph);
    EXPECT_NE(second, first);
    spec.reuse = false;
    EXPECT_NE(next_stamp(graph), second);
}

TEST(Reuse, AReusedFrameRunsItsOwnCallbacksUnderItsOwnNames) {
    Scene scene;
    std::vector<std::uint64_t> stamps;
    for (const std::string name : {"a", "b", "c"}) {
        scene.graph.reset();
        scene.context.log.clear();
        scene.add("make " + name, {.writes = {name}});
        scene.add("show " + name, {.reads = {name}, .side_effect = true});
        stamps.push_back(scene.compile().stamp);
        scene.graph.execute(scene.context);
        EXPECT_EQ(scene.context.log, (Lines{"create " + name, "write " + name + " out", "run make " + name,
                                            "read " + name + " in", "run show " + name, "destroy " + name}));
    }
    EXPECT_EQ(stamps.front(), stamps.back());
}

TEST(KeptHeaps, ResourcesStayWhereTheyWereAndTheRestFindsRoom) {
    const std::array kept{HeapInfo{.size = 100}};
    const std::vector<MemoryRequirements> needs{
        {.size = 30, .earlier = {.offset = 50, .size = 30}},
        {.size = 40},
        {.size = 25, .earlier = {.offset = 60, .size = 25}},  // in the first one's bytes
        {.size = 10, .earlier = {.offset = 90, .size = 10}},
    };
    GraphSpec spec{.passes = {{.side_effect = true}}};
    for (const MemoryRequirements& memory : needs) {
        spec.passes[0].uses.push_back({spec.resources.size(), Operation::write});
        spec.resources.push_back({.memory = memory});
    }
    SpecGraph graph;
    declare(graph, spec);
    const CompiledGraph& compiled = graph.compile(
        {.memory_requirements = [](const ResourceInfo& resource) { return *resource.descriptor<Cells>(); },
         .kept_heaps = kept});
    EXPECT_EQ(compiled.resources[0].placement, needs[0].earlier);
    EXPECT_EQ(compiled.resources[1].placement, (Placement{.heap = 0, .offset = 0, .size = 40}));
    EXPECT_EQ(compiled.resources[2].placement, (Placement{.heap = 1, .offset = 0, .size = 25}));
    EXPECT_EQ(compiled.resources[3].placement, needs[3].earlier);
    EXPECT_EQ(compiled.heaps[0], kept[0]);
    EXPECT_TRUE(is_sound(take_snapshot(graph)));
}

TEST(KeptHeaps, RandomEarlierPlacesGiveSoundPlacements) {
    const std::array kept{HeapInfo{.size = 16, .alignment = 4}, HeapInfo{.memory_class = 1, .size = 8, .alignment = 4}};
    SpecGraph graph;
    for (std::uint32_t seed = 0; seed < 500; ++seed) {
        std::mt19937 random(seed);
        const auto needs = [&](const ResourceInfo& resource) {
            MemoryRequirements memory = *resource.descriptor<Cells>();
            memory.earlier = {static_cast<std::uint32_t>(random() % 3), random() % 18, memory.size};
            return memory;
        };
        declare(graph, random_graph(seed));
        const CompiledGraph& compiled = graph.compile({.memory_requirements = needs, .kept_heaps = kept});
        ASSERT_TRUE(is_sound(take_snapshot(graph))) << "seed " << seed;
        for (std::size_t heap = 0; heap < kept.size(); ++heap) {
            ASSERT_EQ(compiled.heaps[heap].memory_class, kept[heap].memory_class) << "seed " << seed;
            ASSERT_LE(compiled.heaps[heap].size, kept[heap].size) << "seed " << seed;
        }
        for (const ResourceInfo& resource : compiled.resources) {
            if (resource.placement.size == 0) continue;
            const MemoryRequirements& memory = *resource.descriptor<Cells>();
            ASSERT_EQ(resource.placement.offset % memory.alignment, 0U) << "seed " << seed;
            ASSERT_EQ(compiled.heaps[resource.placement.heap].memory_class, memory.memory_class) << "seed " << seed;
        }
    }
}

}  // namespace
}  // namespace frameloom::test
