#include "vulkan/submit/submitter.hpp"

namespace frameloom::vulkan {
namespace {

VkSemaphoreSubmitInfo semaphore_info(Semaphore semaphore, VkPipelineStageFlags2 stages) {
    return {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
        .semaphore = semaphore.semaphore,
        .value = semaphore.value,
        .stageMask = stages,
    };
}

void append_of_step(std::vector<VkSemaphoreSubmitInfo>& infos, std::span<const HostSemaphore> all, std::uint32_t step) {
    for (const HostSemaphore& host : all) {
        if (host.step == step) infos.push_back(semaphore_info(host.semaphore, host.stages));
    }
}

}  // namespace

Submitter::~Submitter() {
    // On a lost device this fails, and then there is nothing left to wait for.
    (void)frames_.wait_for_values(submitted_values_, UINT64_MAX);
}

std::span<const VkCommandBuffer> Submitter::begin(const FramePlan& plan) {
    for (FrameSlot::Commands& commands : frames_.open_slot().commands) {
        if (commands.used == 0) continue;
        check(context_.vk.vkResetCommandPool(context_.device, commands.pool.get(), 0), "reset a command pool");
        commands.used = 0;
    }
    buffers_.clear();
    for (const Batch& batch : plan.batches) buffers_.push_back(begin_buffer(plan.steps[batch.first_step].queue));
    return buffers_;
}

VkCommandBuffer Submitter::begin_buffer(QueueId queue) {
    const Functions& vk = context_.vk;
    auto& [pool, buffers, used] = frames_.open_slot().commands[queue];
    if (!pool) {
        const VkCommandPoolCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
            .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
            .queueFamilyIndex = context_.queues.family(queue),
        };
        pool = Unique<VkCommandPool>::make(context_.device, vk.vkCreateCommandPool, vk.vkDestroyCommandPool, info,
                                           "create a command pool");
    }
    if (used == buffers.size()) {
        const VkCommandBufferAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
            .commandPool = pool.get(),
            .commandBufferCount = 1,
        };
        VkCommandBuffer added = VK_NULL_HANDLE;
        check(vk.vkAllocateCommandBuffers(context_.device, &info, &added), "allocate a command buffer");
        buffers.push_back(added);
    }
    const VkCommandBufferBeginInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    VkCommandBuffer commands = buffers[used++];
    check(vk.vkBeginCommandBuffer(commands, &info), "begin a command buffer");
    return commands;
}

void Submitter::submit(const FramePlan& plan) {
    for (VkCommandBuffer commands : buffers_) check(context_.vk.vkEndCommandBuffer(commands), "end a command buffer");
    for (std::size_t i = 0; i < plan.batches.size(); ++i) submit_batch(plan, plan.batches[i], buffers_[i]);
}

void Submitter::submit_batch(const FramePlan& plan, const Batch& batch, VkCommandBuffer commands) {
    const FrameStep& first = plan.steps[batch.first_step];
    const FrameStep& last = plan.steps[batch.last_step];

    waits_.clear();
    for (const QueueId other : all_queues) {
        const auto [value, stages] = first.waits[other];
        if (value != 0) waits_.push_back(semaphore_info({frames_.timeline(other), value}, stages));
    }
    append_of_step(waits_, plan.host_waits, batch.first_step);

    signals_.assign(1,
                    semaphore_info({frames_.timeline(last.queue), last.value}, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT));
    append_of_step(signals_, plan.host_signals, batch.last_step);

    const VkCommandBufferSubmitInfo buffer{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
        .commandBuffer = commands,
    };
    const VkSubmitInfo2 info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = static_cast<std::uint32_t>(waits_.size()),
        .pWaitSemaphoreInfos = waits_.data(),
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &buffer,
        .signalSemaphoreInfoCount = static_cast<std::uint32_t>(signals_.size()),
        .pSignalSemaphoreInfos = signals_.data(),
    };
    check(context_.vk.vkQueueSubmit2(context_.queues.handles[last.queue], 1, &info, VK_NULL_HANDLE), "submit a frame");
    submitted_values_[last.queue] = last.value;
}

}  // namespace frameloom::vulkan
