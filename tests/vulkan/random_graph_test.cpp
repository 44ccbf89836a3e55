#include <cstdlib>

#include "vulkan/fake_fixture.hpp"
#include "vulkan/gpu_performer.hpp"

namespace frameloom::vulkan {
namespace {

struct Variant {
    const char* name;
    BackendOptions options;
};

void PrintTo(const Variant& variant, std::ostream* out) {
    *out << variant.name;
}

const auto all_variants = ::testing::Values(
    Variant{"Defaults", {}}, Variant{"Unshared", {.frames_in_flight = 3, .memory = MemoryMode::unshared}},
    Variant{"OneQueue", {.frames_in_flight = 3, .async_queues = false}},
    Variant{"SplitBarriers", {.frames_in_flight = 3, .time_passes = true, .split_barriers = true}},
    Variant{"FewestBarriers", {.order = PassOrder::fewest_barriers}},
    Variant{"LeastMemory", {.order = PassOrder::least_memory}},
    Variant{"Shuffled", {.frames_in_flight = 3, .order = PassOrder::shuffled, .shuffle_seed = 7}},
    Variant{"NothingMerged", {.frames_in_flight = 1, .merge_submissions = false, .merge_barriers = false}});

std::string variant_name(const ::testing::TestParamInfo<Variant>& info) {
    return info.param.name;
}

// FRAMELOOM_TEST_SCALE multiplies the number of seeds, for a long run.
unsigned scaled(unsigned seeds) {
    const char* scale = std::getenv("FRAMELOOM_TEST_SCALE");
    return seeds * (scale ? static_cast<unsigned>(std::stoul(scale)) : 1);
}

// Layer 1.4.341 checks an event's layout transition against earlier submissions as if the writes and barriers between
// them had not happened. Our own checker judges events below.
bool is_false_alarm_on_an_event(const std::string& finding) {
    return finding.find("vkCmdWaitEvents2 performs image layout transition") != std::string::npos;
}

class RandomGraphsOnTheGpu : public test::GpuTest, public ::testing::WithParamInterface<Variant> {};

TEST_P(RandomGraphsOnTheGpu, GiveTheValuesOfTheCpuModel) {
    const DeviceHandles& device = test::shared_device().handles();
    GpuPerformer performer(device);
    std::size_t compared = 0;
    bool memory_was_shared = false;
    for (unsigned seed = 0; seed < scaled(6) && !HasFailure(); ++seed) {
        const Workload workload = random_workload(seed, 5, 18);
        Harness harness(device, GetParam().options);
        WorkloadPlayer player(harness.backend, workload, performer);
        std::vector<std::vector<Buffer>> results;
        for (std::size_t frame = 0; frame < workload.frames.size(); ++frame) {
            results.push_back(player.declare(harness.graph, frame));
            harness.submit();
            memory_was_shared |= harness.backend.memory().placed_bytes < harness.backend.memory().unshared_bytes;
        }
        harness.backend.wait_idle();

        for (std::size_t frame = 0; frame < results.size(); ++frame) {
            for (std::size_t i = 0; i < results[frame].size(); ++i, ++compared) {
                ASSERT_EQ(words_of(results[frame][i]), workload.frames[frame].results[i].expected)
                    << "seed " << seed << ", frame " << frame << ", result " << i;
            }
        }
        for (const auto& finding : test::shared_device().take_findings()) {
            ASSERT_TRUE(is_false_alarm_on_an_event(finding)) << "seed " << seed << ": " << finding;
        }
    }
    EXPECT_GT(compared, 50U);
    EXPECT_EQ(memory_was_shared, GetParam().options.memory == MemoryMode::heap);
}

INSTANTIATE_TEST_SUITE_P(, RandomGraphsOnTheGpu, all_variants, variant_name);

class RandomGraphsOnThreeFamilies : public ::testing::TestWithParam<Variant> {};

// Every way to leave out the compute, transfer and readback queues, which then fold onto others.
DeviceHandles with_some_queues(unsigned choice) {
    DeviceHandles handles = fake::FakeDevice::handles();
    if (choice & 1U) handles.compute = {};
    if (choice & 2U) handles.transfer = {};
    if (choice & 4U) handles.readback = {};
    return handles;
}

TEST_P(RandomGraphsOnThreeFamilies, HaveNoFaultInOrderLayoutOwnershipOrAliasing) {
    for (unsigned seed = 0; seed < scaled(48); ++seed) {
        const Workload workload = random_workload(seed, 4, 4 + seed % 20);
        FakeRig rig;
        rig.harness.replace_backend(with_some_queues(seed % 3 == 0 ? seed / 3 : 0), GetParam().options);
        FakePerformer performer(rig.device);
        WorkloadPlayer player(rig.backend, workload, performer);
        for (std::size_t frame = 0; frame < workload.frames.size(); ++frame) {
            player.declare(rig.graph, frame);
            rig.harness.submit();
        }
        ASSERT_TRUE(rig.is_faultless()) << "seed " << seed;
    }
}

INSTANTIATE_TEST_SUITE_P(, RandomGraphsOnThreeFamilies, all_variants, variant_name);

}  // namespace
}  // namespace frameloom::vulkan
