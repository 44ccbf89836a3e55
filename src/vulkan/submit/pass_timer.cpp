#include "vulkan/submit/pass_timer.hpp"

namespace frameloom::vulkan {

void PassTimer::prepare(const DeviceContext& context, const CompiledGraph& graph) {
    const std::size_t pass_count = graph.order.size();
    count_ = 0;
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

    places_.assign(pass_count, std::nullopt);
    for (const PassId id : graph.order) {
        const PassInfo& pass = graph.pass(id);
        const std::uint32_t clock_bits = context.queues.properties[pass.queue].timestampValidBits;
        if (clock_bits == 0 || pass.kind != PassKind::ordinary) continue;
        Timed& timed = timed_[places_[pass.position].emplace(count_++)];
        timed.name = pass.name;
        timed.scope = pass.scope ? pass.scope->path : std::string_view();
        timed.pass = id;
        timed.clock_bits = clock_bits;
    }
}

void PassTimer::stamp(const DeviceContext& context, VkCommandBuffer commands, const PassInfo& pass,
                      std::uint32_t end) const {
    if (const auto place = places_[pass.position]) {
        context.vk.vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool_.get(), 2 * *place + end);
    }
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
