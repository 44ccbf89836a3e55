#include "vulkan/submit/pass_timer.hpp"

namespace frameloom::vulkan {

void PassTimer::prepare(const DeviceContext& context, std::size_t pass_count) {
    if (!context.options.time_passes || pass_count == 0) return;
    if (pass_count > timed_.size()) {
        const std::size_t capacity = std::bit_ceil(pass_count);
        const VkQueryPoolCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
            .queryType = VK_QUERY_TYPE_TIMESTAMP,
            .queryCount = static_cast<std::uint32_t>(2 * capacity),
        };
        pool_ = Unique<VkQueryPool>::make(context.device, context.vk.vkCreateQueryPool, context.vk.vkDestroyQueryPool,
                                          info, "create a query pool");
        ticks_.resize(2 * capacity);
        timed_.resize(capacity);
    }
    // From the host, because a queue that only copies cannot reset queries.
    context.vk.vkResetQueryPool(context.device, pool_.get(), 0, static_cast<std::uint32_t>(2 * pass_count));
}

bool PassTimer::start(const DeviceContext& context, VkCommandBuffer commands, const PassInfo& pass) {
    const std::uint32_t clock_bits = context.queues.properties[pass.queue].timestampValidBits;
    if (!context.options.time_passes || clock_bits == 0 || pass.kind != PassKind::ordinary) return false;
    timed_[count_].name = pass.name;
    timed_[count_].scope = pass.scope ? pass.scope->path : std::string_view();
    timed_[count_].pass = pass.id;
    timed_[count_].clock_bits = clock_bits;
    context.vk.vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool_.get(), 2 * count_++);
    return true;
}

void PassTimer::stop(const DeviceContext& context, VkCommandBuffer commands) const {
    context.vk.vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool_.get(), 2 * count_ - 1);
}

void PassTimer::read(const DeviceContext& context, std::uint64_t frame, FrameTimings& timings) {
    const std::uint32_t count = std::exchange(count_, 0);
    if (count == 0) return;
    const VkResult result =
        context.vk.vkGetQueryPoolResults(context.device, pool_.get(), 0, 2 * count, ticks_.size() * sizeof(ticks_[0]),
                                         ticks_.data(), sizeof(ticks_[0]), VK_QUERY_RESULT_64_BIT);
    check(result, "read the passes' times");
    if (result == VK_NOT_READY) return;  // A host that submits has dropped the frame.

    timings.frame = frame;
    timings.passes.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint64_t valid = UINT64_MAX >> (64 - timed_[i].clock_bits);
        const std::uint64_t elapsed = (ticks_[2 * i + 1] - ticks_[2 * i]) & valid;
        timings.passes[i].name = timed_[i].name;
        timings.passes[i].scope = timed_[i].scope;
        timings.passes[i].pass = timed_[i].pass;
        timings.passes[i].gpu_ms = static_cast<double>(elapsed) * context.properties.limits.timestampPeriod * 1e-6;
    }
}

}  // namespace frameloom::vulkan
