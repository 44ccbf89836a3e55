#pragma once

#include <vector>

#include "vulkan/submit/frames.hpp"

namespace frameloom::vulkan {

// Gives each of a plan's batches a command buffer, and sends them to their queues.
class Submitter {
public:
    Submitter(const DeviceContext& context, Frames& frames) : context_(context), frames_(frames) {}
    // Waits for all that it has submitted, even of a frame that failed half way.
    ~Submitter();
    Submitter(const Submitter&) = delete;
    Submitter& operator=(const Submitter&) = delete;

    // Begun command buffers of the open frame, by batch.
    std::span<const VkCommandBuffer> begin(const FramePlan& plan);
    void submit(const FramePlan& plan);

private:
    VkCommandBuffer begin_buffer(QueueId queue);
    void submit_batch(const FramePlan& plan, const Batch& batch, VkCommandBuffer commands);

    const DeviceContext& context_;
    Frames& frames_;
    std::vector<VkCommandBuffer> buffers_;
    std::vector<VkSemaphoreSubmitInfo> waits_;
    std::vector<VkSemaphoreSubmitInfo> signals_;
    PerQueue<std::uint64_t> submitted_values_{};
};

}  // namespace frameloom::vulkan
