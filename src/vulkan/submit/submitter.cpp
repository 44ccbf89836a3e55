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

void append_of_step(std::vector<VkSemaphoreSubmitInfo>& infos, const FramePlan& plan,
                    std::span<const HostSemaphore> all, std::uint32_t step) {
    for (const HostSemaphore& host : all) {
        if (host.step == step) infos.push_back(semaphore_info(plan.semaphores[host.semaphore], host.stages));
    }
}

}  // namespace

Submitter::~Submitter() {
    // On a lost device this fails, and then there is nothing left to wait for.
    (void)frames_.wait_for_values(submitted_values_, UINT64_MAX);
}

void Submitter::submit(const FramePlan& plan, std::span<const Recorded> recorded) {
    auto next = recorded.begin();
    for (std::uint32_t batch = 0; batch < plan.batches.size(); ++batch) {
        buffers_.clear();
        for (; next != recorded.end() && next->batch == batch; ++next) {
            buffers_.push_back(
                {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = next->commands});
        }
        submit_batch(plan, plan.batches[batch]);
    }
}

void Submitter::submit_batch(const FramePlan& plan, const Batch& batch) {
    const FrameStep& first = plan.steps[batch.first_step];
    const FrameStep& last = plan.steps[batch.last_step];

    waits_.clear();
    for (const QueueId other : all_queues) {
        const auto [value, stages] = first.waits[other];
        if (value != 0) waits_.push_back(semaphore_info({frames_.timeline(other), plan.shift(other, value)}, stages));
    }
    append_of_step(waits_, plan, plan.host_waits, batch.first_step);

    const std::uint64_t end_value = plan.shift(last.queue, last.value);
    signals_.assign(1, semaphore_info({frames_.timeline(last.queue), end_value}, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT));
    append_of_step(signals_, plan, plan.host_signals, batch.last_step);

    const VkSubmitInfo2 info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = static_cast<std::uint32_t>(waits_.size()),
        .pWaitSemaphoreInfos = waits_.data(),
        .commandBufferInfoCount = static_cast<std::uint32_t>(buffers_.size()),
        .pCommandBufferInfos = buffers_.data(),
        .signalSemaphoreInfoCount = static_cast<std::uint32_t>(signals_.size()),
        .pSignalSemaphoreInfos = signals_.data(),
    };
    check(context_.vk.vkQueueSubmit2(context_.queues.handles[last.queue], 1, &info, VK_NULL_HANDLE), "submit a frame");
    submitted_values_[last.queue] = end_value;
}

}  // namespace frameloom::vulkan
