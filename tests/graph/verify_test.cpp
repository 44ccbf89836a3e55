#include "frameloom/graph/verify.hpp"

#include <cstdlib>
#include <set>

#include "graph/fixture.hpp"
#include "graph/generated.hpp"
#include "graph/workloads.hpp"

namespace frameloom::test {
namespace {

// Builds without optimization, such as the sanitizers', take a sample.
#ifdef NDEBUG
constexpr std::size_t sample_stride = 1;
#else
constexpr std::size_t sample_stride = 101;
#endif

std::size_t from_environment(const char* name, std::size_t otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoul(text) : otherwise;
}

bool breaks(const Snapshot& snapshot, ViolationKind kind) {
    const std::vector<Violation> violations = verify(snapshot);
    return std::any_of(violations.begin(), violations.end(), [&](const Violation& each) { return each.kind == kind; });
}

// Whether a refusal was deserved, judged from the same graph compiled without families.
bool has_version_in_two_families(SpecGraph& graph, GraphSpec spec) {
    const std::vector<FamilyId> families = std::exchange(spec.families, {});
    const Snapshot snapshot = snapshot_of(graph, spec);
    return std::any_of(snapshot.versions.begin(), snapshot.versions.end(), [&](const Snapshot::Version& version) {
        std::set<FamilyId> seen;
        for (const PassId consumer : version.consumers) {
            const Snapshot::Pass& pass = snapshot.passes[index_of(consumer)];
            if (!pass.is_culled()) seen.insert(families[index_of(pass.queue)]);
        }
        seen.erase(FamilyId::none);
        return seen.size() > 1 && !snapshot.resources[index_of(version.resource)].is_shared;
    });
}

void verify_every_graph(const ResourceSpec& second, const std::vector<FamilyId>& families) {
    SpecGraph graph;
    std::size_t visited = 0;
    std::size_t verified = 0;
    for_every_graph(from_environment("FRAMELOOM_VERIFY_PASSES", 3), second, families, [&](const GraphSpec& spec) {
        if (visited++ % sample_stride != 0 || testing::Test::HasFatalFailure()) return;
        try {
            ASSERT_TRUE(is_sound(snapshot_of(graph, spec))) << "graph " << visited;
            ++verified;
        } catch (const Error& error) {
            ASSERT_EQ(error.code(), ErrorCode::two_families);
            ASSERT_TRUE(has_version_in_two_families(graph, spec)) << "graph " << visited;
        }
    });
    EXPECT_GT(verified * sample_stride, visited / 2);
    std::printf("%zu graphs, %zu compiled and verified\n", visited, verified);
}

const std::vector<FamilyId> siblings{FamilyId{0}, FamilyId{1}, FamilyId{1}};
const std::vector<FamilyId> with_host{FamilyId{0}, FamilyId{1}, FamilyId::none};
const std::vector<FamilyId> three_families{FamilyId{0}, FamilyId{1}, FamilyId{2}};

TEST(EveryGraph, OfTransientsWithSiblingQueues) {
    verify_every_graph({}, siblings);
}
TEST(EveryGraph, OfTransientsWithAHostQueue) {
    verify_every_graph({}, with_host);
}
TEST(EveryGraph, WithASharedTransientInThreeFamilies) {
    verify_every_graph({.shared = true}, three_families);
}
TEST(EveryGraph, WithAnOwnedImport) {
    verify_every_graph({.kind = ResourceKind::scratch, .owner = graphics}, siblings);
}

TEST(RandomGraphs, AreSound) {
    SpecGraph graph;
    const std::size_t count = from_environment("FRAMELOOM_VERIFY_GRAPHS", 10'000);
    for (std::uint32_t seed = 0; seed < count; seed += sample_stride / 5 + 1) {
        ASSERT_TRUE(is_sound(snapshot_of(graph, random_graph(seed)))) << "seed " << seed;
    }
}

// Adds a thousand resources that are alive from the first pass to the last.
GraphSpec crowded(GraphSpec spec) {
    PassShape first;
    PassShape last{.side_effect = true};
    for (std::uint64_t size = 1; size <= 1000; ++size) {
        first.uses.push_back({spec.resources.size(), Operation::write});
        last.uses.push_back({spec.resources.size(), Operation::read});
        spec.resources.push_back({.memory = {.size = size, .alignment = 4}});
    }
    spec.passes.insert(spec.passes.begin(), first);
    spec.passes.push_back(last);
    return spec;
}

TEST(RandomGraphs, TooCrowdedForFirstFitAreSound) {
    SpecGraph graph;
    for (std::uint32_t seed = 0; seed < (sample_stride == 1 ? 40 : 4); ++seed) {
        EXPECT_TRUE(is_sound(snapshot_of(graph, crowded(random_graph(seed, 60))))) << "seed " << seed;
    }
}

TEST(BenchmarkGraphs, AreSound) {
    for (const workloads::Workload& workload : workloads::all) {
        workloads::FrameLoop loop;
        loop.run(workload, 200);
        EXPECT_TRUE(is_sound(take_snapshot(loop.graph()))) << workload.name;
    }
}

class PlantedFault : public testing::Test {
protected:
    void SetUp() override {
        Scene scene;
        add_deferred_frame(scene);
        scene.compile(two_families);
        snapshot = take_snapshot(scene.graph);
        ASSERT_TRUE(is_sound(snapshot));
    }

    template <class Item>
    static Item& named(std::vector<Item>& items, std::string_view name) {
        return *std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; });
    }
    Snapshot::Pass& pass(std::string_view name) { return named(snapshot.passes, name); }
    Snapshot::Resource& resource(std::string_view name) { return named(snapshot.resources, name); }

    Snapshot snapshot;
};

TEST_F(PlantedFault, AMissingWaitIsCaughtByName) {
    pass("light").waits.clear();
    EXPECT_TRUE(breaks(snapshot, ViolationKind::unordered));
    EXPECT_EQ(verify(snapshot)[0].message,
              "nothing orders the read of 'ao' by pass 'light' after the write of 'ao' by pass 'ssao'");
}

TEST_F(PlantedFault, AnyUseDroppedFromAWaitsCoverageIsCaught) {
    ASSERT_EQ(pass("light").waits[0].covers.size(), 3U);
    for (int dropped = 0; dropped < 3; ++dropped) {
        const Snapshot whole = snapshot;
        std::vector<std::size_t>& covers = pass("light").waits[0].covers;
        covers.erase(covers.begin() + dropped);
        EXPECT_FALSE(verify(snapshot).empty()) << dropped;
        snapshot = whole;
    }
}

TEST_F(PlantedFault, MemoryOfAResourceOnAnUnorderedQueueIsCaught) {
    resource("s").placement.offset = resource("d").placement.offset + 99;
    EXPECT_TRUE(breaks(snapshot, ViolationKind::memory_overlap));
}

TEST_F(PlantedFault, AnUnannouncedTakeoverIsCaught) {
    resource("hdr").takes_over.clear();
    EXPECT_TRUE(breaks(snapshot, ViolationKind::uncovered));
}

TEST_F(PlantedFault, AHeapTooSmallIsCaught) {
    --snapshot.heaps[0].size;
    EXPECT_TRUE(breaks(snapshot, ViolationKind::memory_overlap));
}

TEST_F(PlantedFault, ACycleOfWaitsIsCaught) {
    pass("ssao").waits[0].value = pass("light").signal;
    EXPECT_TRUE(breaks(snapshot, ViolationKind::deadlock));
}

TEST_F(PlantedFault, ABackwardEventIsCaught) {
    std::swap(snapshot.events[0].from, snapshot.events[0].to);
    EXPECT_TRUE(breaks(snapshot, ViolationKind::deadlock));
}

TEST_F(PlantedFault, AnEarlyRetirementIsCaught) {
    resource("d").last_signals[1] = 0;
    EXPECT_TRUE(breaks(snapshot, ViolationKind::early_retire));
}

TEST_F(PlantedFault, ACulledSideEffectIsCaught) {
    pass("present").signal = 0;
    EXPECT_TRUE(breaks(snapshot, ViolationKind::culled_work));
}

TEST_F(PlantedFault, AnIdOutOfRangeIsCaught) {
    snapshot.uses[0].resource = ResourceId{99};
    EXPECT_TRUE(breaks(snapshot, ViolationKind::malformed));
}

// Plants each fault that `plant` offers in random graphs. It returns false once `at` is past its last.
template <class Plant>
void expect_all_caught(const Plant& plant) {
    SpecGraph graph;
    std::size_t planted = 0;
    for (std::uint32_t seed = 0; seed < (sample_stride == 1 ? 400 : 40); ++seed) {
        const Snapshot whole = snapshot_of(graph, random_graph(seed));
        Snapshot broken = whole;
        for (std::size_t at = 0; plant(broken, at); ++at, ++planted, broken = whole) {
            ASSERT_FALSE(verify(broken).empty()) << "seed " << seed << ", fault " << at;
        }
    }
    EXPECT_GT(planted, 20U);
}

TEST(RandomFaults, EveryRemovedTransferIsCaught) {
    expect_all_caught([](Snapshot& snapshot, std::size_t at) {
        if (at >= snapshot.transfers.size()) return false;
        snapshot.transfers.erase(snapshot.transfers.begin() + static_cast<std::ptrdiff_t>(at));
        return true;
    });
}

// Through a third queue a wait may be implied. Between two queues, each one that was kept is needed.
TEST(RandomFaults, EveryWaitRemovedBetweenTwoQueuesIsCaught) {
    expect_all_caught([](Snapshot& snapshot, std::size_t at) {
        if (snapshot.families.size() != 2) return false;
        for (Snapshot::Pass& pass : snapshot.passes) {
            if (pass.waits.empty() || at-- != 0) continue;
            pass.waits.clear();
            return true;
        }
        return false;
    });
}

TEST(RandomFaults, EveryOffsetMovedOntoANeighbourInTheSamePassIsCaught) {
    expect_all_caught([](Snapshot& snapshot, std::size_t at) {
        for (const Snapshot::Pass& pass : snapshot.passes) {
            if (pass.is_culled() || pass.uses.empty()) continue;
            Placement& one = snapshot.resources[index_of(snapshot.uses[pass.uses.front()].resource)].placement;
            const Placement& other = snapshot.resources[index_of(snapshot.uses[pass.uses.back()].resource)].placement;
            if (&one == &other || one.size == 0 || other.size == 0 || one.heap != other.heap || at-- != 0) continue;
            one.offset = other.offset;
            return true;
        }
        return false;
    });
}

}  // namespace
}  // namespace frameloom::test
