#pragma once

#include <vector>

#include "vulkan/submit/frames.hpp"

namespace frameloom::vulkan {

// Sends a plan's batches to their queues.
class Submitter {
public:
    Submitter(const DeviceContext& context, Frames& frames) : context_(context), frames_(frames) {}
    // Waits for all that it has submitted, even of a frame that failed half way.
    ~Submitter();
    Submitter(const Submitter&) = delete;
    Submitter& operator=(const Submitter&) = delete;

    // `recorded` are ended, and sorted by batch.
    void submit(const FramePlan& plan, std::span<const Recorded> recorded);

private:
    void submit_batch(const FramePlan& plan, const Batch& batch);

    const DeviceContext& context_;
    Frames& frames_;
    std::vector<VkCommandBufferSubmitInfo> buffers_;
    std::vector<VkSemaphoreSubmitInfo> waits_;
    std::vector<VkSemaphoreSubmitInfo> signals_;
    PerQueue<std::uint64_t> submitted_values_{};
};

}  // namespace frameloom::vulkan
