#include "support/host_commands.hpp"
#include "vulkan/gpu_performer.hpp"

// The backend inside a host that has its own command buffers, images and semaphores.

namespace frameloom::vulkan {
namespace {

using InAHost = BackendTest;

TEST_F(InAHost, RandomGraphsRecordedIntoItsCommandBuffersGiveTheValuesOfTheCpuModel) {
    replace_backend(test::shared_device().handles(), {.host_submits = true});
    const std::array slots{HostCommands(backend.handles()), HostCommands(backend.handles())};
    const Workload workload = random_workload(1, 6, 18);
    GpuPerformer performer(backend.handles());
    WorkloadPlayer player(backend, workload, performer);

    std::vector<std::vector<Buffer>> results;
    for (std::size_t frame = 0; frame < workload.frames.size(); ++frame) {
        slots[frame % 2].wait();
        if (frame >= 2) backend.mark_finished(frame - 1);
        const HostCommands& slot = slots[backend.begin_frame().slot];
        results.push_back(player.declare(graph, frame));
        slot.submit([&](VkCommandBuffer commands) { backend.record(backend.compile(graph), commands); });
        graph.reset();
    }
    for (const HostCommands& slot : slots) slot.wait();

    for (std::size_t frame = 0; frame < results.size(); ++frame) {
        ASSERT_FALSE(results[frame].empty());
        for (std::size_t i = 0; i < results[frame].size(); ++i) {
            EXPECT_EQ(words_of(results[frame][i]), workload.frames[frame].results[i].expected);
        }
    }
    backend.mark_finished(workload.frames.size());
}

TEST_F(InAHost, ABorrowedImageIsReadAfterTheHostsOwnWrite) {
    const ImageDescriptor descriptor{{2, 1}, Format::rgba8};
    const Image storage = backend.create_image("the host's", descriptor, {copy_usage});
    const HostCommands host(backend.handles());
    host.submit([&](VkCommandBuffer commands) {
        const VkImageMemoryBarrier barrier{
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
            .newLayout = VK_IMAGE_LAYOUT_GENERAL,
            .image = storage.handle(),
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
        };
        const VkClearColorValue green{{0, 1, 0, 1}};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr,
                             0, nullptr, 1, &barrier);
        vkCmdClearColorImage(commands, storage.handle(), VK_IMAGE_LAYOUT_GENERAL, &green, 1, &barrier.subresourceRange);
    });

    const ResourceState cleared{VK_IMAGE_LAYOUT_GENERAL, VK_PIPELINE_STAGE_2_CLEAR_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT};
    const Image borrowed = backend.borrow_image("borrowed", storage.handle(), descriptor, {copy_usage}, cleared);
    const Buffer result = read_back(borrowed.import_into(graph), {.queue = queue::readback});
    run();
    host.wait();
    EXPECT_EQ(words_of(result), Words(2, 0xFF00FF00));
    EXPECT_EQ(borrowed.state().layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    EXPECT_EQ(borrowed.allocated_bytes(), 0U);
}

TEST_F(InAHost, AFrameStartsAndEndsOnItsSemaphores) {
    VkDevice device = backend.handles().device;
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    const auto timeline =
        Unique<VkSemaphore>::make(device, vkCreateSemaphore, vkDestroySemaphore, info, "create a timeline");

    const Buffer result =
        read_back(clear(graph, transient("image", {{1, 1}, Format::rgba8}), {1, 1, 1, 1}), {.queue = queue::compute});
    const std::array waits{Semaphore{timeline.get(), 1}};
    const std::array signals{Semaphore{timeline.get(), 2}};
    submit({.waits = waits, .signals = signals});
    EXPECT_FALSE(backend.is_finished(1));

    const VkSemaphoreSignalInfo go{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline.get(), .value = 1};
    const VkSemaphoreWaitInfo done{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &signals[0].semaphore,
        .pValues = &signals[0].value,
    };
    check(vkSignalSemaphore(device, &go), "signal");
    check(vkWaitSemaphores(device, &done, UINT64_MAX), "wait");
    EXPECT_EQ(words_of(result), Words{0xFFFFFFFF});
    backend.wait_idle();
}

}  // namespace
}  // namespace frameloom::vulkan
