#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vulkan/device/device_context.hpp"

namespace frameloom::vulkan {

// The timestamps of one frame in flight.
class PassTimer {
public:
    // The frame that last used it must have finished.
    void prepare(const DeviceContext& context, const CompiledGraph& graph);
    void forget() { count_ = 0; }

    // For any thread. They do nothing for a pass that is not timed.
    void start(const DeviceContext& context, VkCommandBuffer commands, const PassInfo& pass) const {
        if (count_ > 0) stamp(context, commands, pass, 0);
    }
    void stop(const DeviceContext& context, VkCommandBuffer commands, const PassInfo& pass) const {
        if (count_ > 0) stamp(context, commands, pass, 1);
    }

    // Does nothing if no pass was timed.
    void read(const DeviceContext& context, std::uint64_t frame, FrameTimings& timings);

private:
    struct Timed {
        std::string name;
        std::string scope;
        PassId pass = PassId::none;
        std::uint32_t clock_bits = 0;
    };

    void stamp(const DeviceContext& context, VkCommandBuffer commands, const PassInfo& pass, std::uint32_t end) const;

    Unique<VkQueryPool> pool_;
    std::vector<Timed> timed_;  // As many as the pool has room for, so that the names keep their storage.
    std::vector<std::optional<std::uint32_t>> places_;  // Among those, by position in the order.
    std::vector<std::uint64_t> ticks_;
    std::uint32_t count_ = 0;
};

}  // namespace frameloom::vulkan
