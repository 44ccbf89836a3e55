#include "support/refusal.hpp"
#include "vulkan/allocation_counter.hpp"
#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

using Memory = FakeDeviceTest;

// Four images of 4 * side * side bytes, each made from the one before, so that two are alive at a time.
void submit_chain(FakeRig& rig, const Image& out, std::uint32_t side) {
    std::vector<Handle<Image>> last;
    const std::array slots{rig.graph.add_alias_group(), rig.graph.add_alias_group()};
    for (std::size_t i = 0; i < 4; ++i) {
        last = {rig.dispatch(std::array{"a", "b", "c", "d"}[i], last, queue::graphics, {side, side})};
        if (i != 3) rig.graph.join_alias_group(slots[i % 2], last[0]);
    }
    rig.dispatch_into("end", last, out.import_into(rig.graph));
    rig.harness.submit();
}

VkDeviceSize bytes_held(const fake::FakeDevice& device) {
    VkDeviceSize bytes = 0;
    for (const auto& [id, size] : device.live_memory) bytes += size;
    return bytes;
}

TEST(MemoryModes, AllocateWhatTheyReport) {
    constexpr VkDeviceSize image = 4 * 32 * 32;
    for (const auto& [mode, images] :
         {std::pair(MemoryMode::heap, 2), {MemoryMode::slots, 3}, {MemoryMode::unshared, 4}}) {
        FakeRig rig({.memory = mode});
        const Image out = rig.lasting("out");
        submit_chain(rig, out, 32);

        const MemoryReport& report = rig.backend.memory();
        EXPECT_EQ(report.allocated_bytes, images * image);
        EXPECT_EQ(report.placed_bytes, images * image);
        EXPECT_EQ(report.unshared_bytes, 4 * image);
        EXPECT_EQ(report.peak_live_bytes, 2 * image);
        EXPECT_EQ(bytes_held(rig.device), report.allocated_bytes + out.allocated_bytes());
        EXPECT_TRUE(rig.is_faultless());
    }
}

TEST(MemoryModes, SplitTheirHeapsAtTheLargestAllocation) {
    constexpr VkDeviceSize image = 4 * 32 * 32;
    for (const auto& [mode, images] :
         {std::pair(MemoryMode::heap, 2U), {MemoryMode::slots, 3U}, {MemoryMode::unshared, 4U}}) {
        FakeRig rig;
        rig.device.max_allocation_size = 2 * image - 1;
        rig.harness.replace_backend(fake::FakeDevice::handles(), {.memory = mode});
        const Image out = rig.lasting("out");
        for (int frame = 0; frame < 3; ++frame) submit_chain(rig, out, 32);

        EXPECT_EQ(rig.backend.memory().allocated_bytes, images * image);
        EXPECT_EQ(rig.device.live_memory.size(), images + 1);
        EXPECT_TRUE(rig.is_faultless());
    }
}

TEST(SplitHeaps, KeepRandomGraphsFaultless) {
    std::size_t most_allocations = 0;
    for (unsigned seed = 0; seed < 24; ++seed) {
        FakeRig rig;
        rig.device.max_allocation_size = fake::buffer_image_granularity * (1 + seed % 4);
        rig.harness.replace_backend(fake::FakeDevice::handles(), {.frames_in_flight = 3});
        const Workload workload = random_workload(seed, 4, 20);
        FakePerformer performer(rig.device);
        WorkloadPlayer player(rig.backend, workload, performer);
        for (std::size_t frame = 0; frame < workload.frames.size(); ++frame) {
            player.declare(rig.graph, frame);
            rig.backend.begin_frame();
            const CompiledGraph& compiled = rig.backend.compile(rig.graph);
            most_allocations = std::max(most_allocations, compiled.heaps.size());
            for (const ResourceInfo& resource : compiled.resources) {
                const Placement& place = resource.placement;
                EXPECT_TRUE(place.offset == 0 || place.offset + place.size <= rig.device.max_allocation_size);
            }
            rig.backend.submit(compiled);
            rig.graph.reset();
        }
        ASSERT_TRUE(rig.is_faultless()) << "seed " << seed;
    }
    EXPECT_GT(most_allocations, 3U);  // The device has three memory types.
}

TEST(WarmFrames, CreateNothingAndAllocateNothing) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        FakeRig rig({.time_passes = seed % 2 == 0, .split_barriers = seed % 4 < 2});
        rig.device.is_logging = false;
        const Workload workload = random_workload(seed, 1, 30);
        FakePerformer performer(rig.device);
        WorkloadPlayer player(rig.backend, workload, performer);
        const auto run_frames = [&](int count) {
            for (int frame = 0; frame < count; ++frame) {
                player.declare(rig.graph, 0);
                rig.harness.submit();
            }
        };
        run_frames(6);
        const std::size_t creations = rig.device.creations;
        const std::size_t allocations = allocations_so_far();
        run_frames(70);
        EXPECT_EQ(allocations_so_far(), allocations) << "seed " << seed;
        EXPECT_EQ(rig.device.creations, creations) << "seed " << seed;
        EXPECT_GT(allocations, 0U);
    }
}

TEST_F(Memory, AfterAResizeTheOldHeapOutlivesItsFramesWithNoExtraWait) {
    const Image out = lasting("out");
    submit_chain(*this, out, 16);
    submit_chain(*this, out, 64);
    EXPECT_EQ(device.host_waits, 0U);
    EXPECT_EQ(device.live_memory.size(), 3U);

    submit_chain(*this, out, 64);
    submit_chain(*this, out, 64);
    EXPECT_EQ(device.host_waits, 2U);
    EXPECT_EQ(device.live_memory.size(), 2U);
    EXPECT_TRUE(is_faultless());
}

TEST_F(Memory, WhatALargerFrameLeftBehindIsGivenBack) {
    const Image out = lasting("out");
    for (std::uint32_t side = 16; side < 128; ++side) submit_chain(*this, out, side);
    for (int frame = 0; frame < 70; ++frame) submit_chain(*this, out, 16);

    EXPECT_EQ(backend.memory().allocated_bytes, 2U * 4 * 16 * 16);
    EXPECT_EQ(bytes_held(device), backend.memory().allocated_bytes + out.allocated_bytes());
    const auto is_image = [&](fake::Id id) { return device.log.objects.contains(id); };
    EXPECT_EQ(std::count_if(device.live_objects.begin(), device.live_objects.end(), is_image), 5);
    EXPECT_TRUE(device.misuses.empty());
}

TEST_F(Memory, RetiredObjectsAndDroppedImagesWaitForTheirFrames) {
    submit_chain(*this, lasting("dropped"), 16);
    auto object = std::make_shared<int>();
    const std::weak_ptr<int> watch = object;
    backend.retire(std::move(object));
    backend.begin_frame();
    EXPECT_FALSE(backend.is_finished(1));
    EXPECT_FALSE(watch.expired());
    EXPECT_EQ(device.live_memory.size(), 2U);

    backend.wait(1);
    EXPECT_TRUE(backend.is_finished(1));
    EXPECT_TRUE(watch.expired());
    EXPECT_EQ(device.live_memory.size(), 1U);
    EXPECT_TRUE(is_faultless());
}

TEST(LongLivedImages, MayOutliveTheirBackend) {
    fake::FakeDevice device;
    std::optional<Image> image =
        Backend(fake::FakeDevice::handles()).create_image("image", {{4, 4}, Format::rgba8}, {copy_usage});
    EXPECT_EQ(device.live_objects.size(), 2U);
    image.reset();
    EXPECT_TRUE(device.live_objects.empty());
}

// Hands out pieces of one allocation for each memory type, as an engine's allocator would.
class BumpAllocator : public Allocator {
public:
    explicit BumpAllocator(const Functions& vk) : vk_(vk) {}

    Allocation allocate(const MemoryRequest& request) override {
        VkDeviceMemory& block = blocks_[request.memory_type];
        const VkMemoryAllocateInfo info{.allocationSize = 1 << 24, .memoryTypeIndex = request.memory_type};
        if (!block) check(vk_.vkAllocateMemory({}, &info, nullptr, &block), "allocate a block");
        const VkDeviceSize offset = (used_ / request.alignment + 1) * request.alignment;
        used_ = offset + request.size;
        ++outstanding;
        return {.memory = block, .offset = offset};
    }
    void release(const Allocation&) noexcept override { --outstanding; }

    int outstanding = 0;

private:
    Functions vk_;
    std::map<std::uint32_t, VkDeviceMemory> blocks_;
    VkDeviceSize used_ = 0;
};

TEST_F(Memory, ComesFromTheHostsAllocatorIfItHasOne) {
    BumpAllocator allocator(backend.functions());
    harness.replace_backend(fake::FakeDevice::handles(), {.allocator = &allocator});
    submit_chain(*this, lasting("out"), 16);
    EXPECT_EQ(allocator.outstanding, 2);
    EXPECT_EQ(device.live_memory.size(), 1U);
    EXPECT_TRUE(is_faultless());

    harness.replace_backend(fake::FakeDevice::handles());
    EXPECT_EQ(allocator.outstanding, 0);
}

TEST(Failures, OfAnyVulkanCallAreClearAndLeakNothing) {
    const Workload workload = random_workload(3, 3, 8);
    for (const auto& [result, code] : {std::pair(VK_ERROR_OUT_OF_DEVICE_MEMORY, ErrorCode::out_of_memory),
                                       std::pair(VK_ERROR_DEVICE_LOST, ErrorCode::device_lost)}) {
        std::size_t calls_of_a_whole_run = 1;
        for (std::size_t failing = 0; failing <= calls_of_a_whole_run; ++failing) {
            fake::FakeDevice device;
            device.failing_call = failing;
            device.failure = result;
            const auto run = [&] {
                Harness harness(fake::FakeDevice::handles(), {.time_passes = true, .split_barriers = true});
                FakePerformer performer(device);
                WorkloadPlayer player(harness.backend, workload, performer);
                for (std::size_t frame = 0; frame < workload.frames.size(); ++frame) {
                    player.declare(harness.graph, frame);
                    harness.submit();
                }
                harness.backend.wait_idle();
            };
            if (failing == 0) {
                run();
                calls_of_a_whole_run = device.fallible_calls;
            } else {
                ASSERT_TRUE(test::is_refused(run, code, {"cannot "})) << "call " << failing;
            }
            ASSERT_TRUE(device.live_objects.empty()) << "call " << failing;
            ASSERT_EQ(device.misuses, std::vector<std::string>()) << "call " << failing;
        }
        EXPECT_GT(calls_of_a_whole_run, 100U);
    }
}

TEST_F(Memory, AFrameThatIsTooLargeIsRefusedAndTheNextOneRuns) {
    const Image out = lasting("out");
    EXPECT_TRUE(test::is_refused([&] { submit_chain(*this, out, 16384); }, ErrorCode::out_of_memory,
                                 {"2048 MiB", "only 1024 MiB"}));
    graph.reset();
    submit_chain(*this, out, 16);
    EXPECT_TRUE(is_faultless());
}

TEST_F(Memory, APassThatThrowsChangesNoState) {
    const Image out = lasting("out");
    dispatch_into("lost", {dispatch("a", {}, queue::compute)}, out.import_into(graph));
    graph.add_pass(
        "throws", [](PassBuilder& pass) { pass.set_side_effect(); }, [](PassContext&) { throw std::domain_error(""); });
    EXPECT_THROW(harness.submit(), std::domain_error);
    EXPECT_TRUE(device.log.submissions.empty());
    EXPECT_EQ(out.state(), ResourceState());

    graph.reset();
    submit_chain(*this, out, 16);
    EXPECT_TRUE(is_faultless());
}

}  // namespace
}  // namespace frameloom::vulkan
