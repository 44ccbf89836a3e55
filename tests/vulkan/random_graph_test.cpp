#include <cstdlib>
#include <random>

#include "vulkan/fake_fixture.hpp"
#include "vulkan/gpu_performer.hpp"

namespace frameloom::vulkan {
namespace {

struct Variant {
    const char* name;
    BackendOptions options;
    std::uint32_t jobs = 0;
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
    Variant{"NothingMerged", {.frames_in_flight = 1, .merge_submissions = false, .merge_barriers = false}},
    Variant{"StableAndStrict", {.stable_transients = true, .strict = true}},
    Variant{"Poisoned", {.strict = true, .poison = true}},
    Variant{"FiveJobs", {.time_passes = true, .split_barriers = true}, 5});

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
    for (unsigned seed = 0; seed < scaled(8) && !HasFailure(); ++seed) {
        const Workload workload = random_workload(seed, 5, 18, seed % 4 == 0 ? Reach::basic : Reach::wide);
        Harness harness(device, GetParam().options);
        if (GetParam().jobs > 0) harness.jobs = {on_threads, GetParam().jobs};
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
    for (unsigned seed = 0; seed < scaled(72); ++seed) {
        const Workload workload = random_workload(seed, 4, 4 + seed % 20, seed % 4 == 1 ? Reach::basic : Reach::fake);
        FakeRig rig;
        rig.use_extensions(with_some_queues(seed % 3 == 0 ? seed / 3 : 0), GetParam().options);
        if (GetParam().jobs > 0) rig.harness.jobs = {in_reverse, GetParam().jobs};
        FakePerformer performer(rig.device);
        WorkloadPlayer player(rig.backend, workload, performer);
        for (std::size_t frame = 0; frame < workload.frames.size(); ++frame) {
            player.declare(rig.graph, frame);
            rig.harness.submit();
        }
        ASSERT_TRUE(rig.is_faultless()) << "seed " << seed;
    }
}

struct Played {
    std::string commands;
    std::size_t frames_reused = 0;
};

// Each kind of frame a few times in a row, and then kinds at random, sometimes with the host's semaphores.
Played play_sequence(unsigned seed, const BackendOptions& options, std::uint32_t jobs) {
    const Workload workload = random_workload(seed, 3, 3 + seed % 12, Reach::fake);
    FakeRig rig;
    rig.use_extensions(with_some_queues(seed % 3 == 0 ? seed / 3 : 0), options);
    if (jobs > 0) rig.harness.jobs = {in_reverse, jobs};
    FakePerformer performer(rig.device);
    WorkloadPlayer player(rig.backend, workload, performer);
    std::mt19937 random(seed);
    Played played;
    for (std::size_t run = 0; run < 7; ++run) {
        const std::size_t kind = run < workload.frames.size() ? run : random() % workload.frames.size();
        for (std::size_t count = 1 + random() % 9; count > 0; --count) {
            player.declare(rig.graph, kind);
            const Semaphore own{std::bit_cast<VkSemaphore>(fake::Id{50}), rig.backend.frame().number + 1};
            rig.harness.submit({.signals = {&own, run % 2 == 0 && random() % 8 != 0 ? 1U : 0U}});
            played.frames_reused += rig.backend.reused_barriers() ? 1 : 0;
        }
    }
    played.commands = to_text(rig.device.log);
    return played;
}

TEST_P(RandomGraphsOnThreeFamilies, RecordTheSameCommandsWithReuseOnAndOffAndInJobs) {
    BackendOptions afresh = GetParam().options;
    afresh.reuse = false;
    std::size_t frames_reused = 0;
    for (unsigned seed = 0; seed < scaled(12); ++seed) {
        const Played expected = play_sequence(seed, afresh, 0);
        const Played found = play_sequence(seed, GetParam().options, GetParam().jobs);
        ASSERT_EQ(expected.frames_reused, 0U);
        ASSERT_TRUE(found.commands == expected.commands) << "seed " << seed;
        frames_reused += found.frames_reused;
    }
    EXPECT_EQ(frames_reused > 60, GetParam().options.order != PassOrder::shuffled) << frames_reused;
}

INSTANTIATE_TEST_SUITE_P(, RandomGraphsOnThreeFamilies, all_variants, variant_name);

}  // namespace
}  // namespace frameloom::vulkan
