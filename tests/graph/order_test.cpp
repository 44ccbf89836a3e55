#include <set>

#include "frameloom/graph/verify.hpp"

#include "graph/fixture.hpp"
#include "graph/generated.hpp"

namespace frameloom::test {
namespace {

Lines order_of(Scene& scene, PassOrder order, std::uint64_t seed = 0) {
    const auto needs = [](const ResourceInfo& resource) {
        return MemoryRequirements{resource.descriptor<Texture>()->bytes};
    };
    scene.graph.compile({.memory_requirements = needs, .order = order, .shuffle_seed = seed});
    scene.graph.execute(scene.context);
    Lines names;
    for (const std::string& line : scene.context.log) {
        if (line.starts_with("run ")) names.push_back(line.substr(4));
    }
    return names;
}

void add_two_chains(Scene& scene) {
    for (const std::string chain : {"a", "b"}) {
        scene.add(chain + "1", {.writes = {chain}});
        scene.add(chain + "2", {.reads = {chain}, .side_effect = true});
    }
}

TEST(PassOrders, FewestBarriersInterleavesIndependentChains) {
    Scene scene;
    add_two_chains(scene);
    EXPECT_EQ(order_of(scene, PassOrder::fewest_barriers), (Lines{"a1", "b1", "a2", "b2"}));
}

TEST(PassOrders, LeastMemoryFinishesOneChainBeforeTheNext) {
    Scene scene;
    for (const std::string chain : {"a", "b", "c"}) scene.add(chain + "1", {.writes = {chain}});
    for (const std::string chain : {"a", "b", "c"}) scene.add(chain + "2", {.reads = {chain}, .side_effect = true});
    EXPECT_EQ(order_of(scene, PassOrder::least_memory), (Lines{"a1", "a2", "b1", "b2", "c1", "c2"}));
    EXPECT_EQ(scene.graph.compiled().heaps[0].size, 100U);
}

// Two chains of two passes interleave in 4! / (2! 2!) ways.
TEST(PassOrders, ShufflesReachEveryLegalOrderAndRepeatForOneSeed) {
    std::set<Lines> orders;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        std::array<Scene, 2> scenes;
        for (Scene& scene : scenes) add_two_chains(scene);
        const Lines order = order_of(scenes[0], PassOrder::shuffled, seed);
        EXPECT_EQ(order_of(scenes[1], PassOrder::shuffled, seed), order);
        EXPECT_LT(std::ranges::find(order, "a1"), std::ranges::find(order, "a2"));
        EXPECT_LT(std::ranges::find(order, "b1"), std::ranges::find(order, "b2"));
        orders.insert(order);
    }
    EXPECT_EQ(orders.size(), 6U);
}

TEST(PassOrders, EveryOrderOfRandomGraphsIsSound) {
    SpecGraph graph;
    std::size_t lowered = 0;
    for (std::uint32_t seed = 0; seed < 600; ++seed) {
        GraphSpec spec = random_graph(seed);
        const std::uint64_t declared_peak = snapshot_of(graph, spec).peak_live_bytes;
        spec.shuffle_seed = seed;
        for (const PassOrder order : {PassOrder::fewest_barriers, PassOrder::shuffled, PassOrder::least_memory}) {
            spec.order = order;
            ASSERT_TRUE(is_sound(snapshot_of(graph, spec))) << "seed " << seed << ", order " << static_cast<int>(order);
        }
        ASSERT_LE(graph.compiled().peak_live_bytes, declared_peak) << "seed " << seed;
        lowered += graph.compiled().peak_live_bytes < declared_peak ? 1 : 0;
    }
    EXPECT_GT(lowered, 100U);
}

TEST(PassOrders, TheVerifierFindsAPassThatOvertakesItsWriter) {
    Scene scene;
    add_two_chains(scene);
    scene.compile();
    Snapshot snapshot = take_snapshot(scene.graph);
    std::swap(snapshot.passes[0].position, snapshot.passes[1].position);
    std::swap(snapshot.passes[0].signal, snapshot.passes[1].signal);
    const std::vector<Violation> violations = verify(snapshot);
    ASSERT_FALSE(violations.empty());
    EXPECT_EQ(violations[0].kind, ViolationKind::unordered) << violations[0].message;
}

}  // namespace
}  // namespace frameloom::test
