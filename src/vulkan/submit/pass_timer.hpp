#pragma once

#include <string>
#include <vector>

#include "vulkan/device/device_context.hpp"

namespace frameloom::vulkan {

// The timestamps of one frame in flight.
class PassTimer {
public:
    // The frame that last used it must have finished.
    void prepare(const DeviceContext& context, std::size_t pass_count);
    void forget() { count_ = 0; }

    // Whether a timestamp was written, so that `stop` must follow.
    bool start(const DeviceContext& context, VkCommandBuffer commands, const PassInfo& pass);
    void stop(const DeviceContext& context, VkCommandBuffer commands) const;

    // Does nothing if no pass was timed.
    void read(const DeviceContext& context, std::uint64_t frame, FrameTimings& timings);

private:
    struct Timed {
        std::string name;
        std::string scope;
        PassId pass = PassId::none;
        std::uint32_t clock_bits = 0;
    };

    Unique<VkQueryPool> pool_;
    std::vector<Timed> timed_;  // As many as the pool has room for, so that the names keep their storage.
    std::vector<std::uint64_t> ticks_;
    std::uint32_t count_ = 0;
};

}  // namespace frameloom::vulkan
