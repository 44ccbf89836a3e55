#pragma once

#include <optional>
#include <vector>

#include "vulkan/resources/graveyard.hpp"
#include "vulkan/submit/command_pool.hpp"
#include "vulkan/submit/pass_timer.hpp"
#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// What belongs to one frame in flight, and is used again when that frame has finished.
struct FrameSlot {
    std::vector<CommandPools> commands = std::vector<CommandPools>(1);  // By job.
    std::vector<Unique<VkEvent>> events;
    PassTimer timer;
    PerQueue<std::uint64_t> end_values{};
};

// Which frames have begun, ended and finished.
class Frames {
public:
    Frames(const DeviceContext& context, Graveyard& graveyard);

    Frame begin();
    // The open frame is on its way, and will take the timelines to these values.
    void end(const PerQueue<std::uint64_t>& end_values);

    void wait(std::uint64_t frame);
    void mark_finished(std::uint64_t frame);
    bool is_finished(std::uint64_t frame);

    [[nodiscard]] Frame latest() const;
    [[nodiscard]] bool is_open() const { return is_open_; }
    [[nodiscard]] std::uint64_t last_ended() const { return graveyard_.latest_frame - (is_open_ ? 1 : 0); }
    [[nodiscard]] FrameSlot& open_slot() { return slot_of(graveyard_.latest_frame); }
    [[nodiscard]] VkSemaphore timeline(QueueId queue) const { return timelines_[queue].get(); }
    [[nodiscard]] const PerQueue<std::uint64_t>& completed_values() const { return completed_values_; }
    [[nodiscard]] const FrameTimings& timings() const { return timings_; }

    // Returns VK_TIMEOUT if the timelines have not got there in time.
    [[nodiscard]] VkResult wait_for_values(const PerQueue<std::uint64_t>& values, std::uint64_t timeout) const;

private:
    FrameSlot& slot_of(std::uint64_t frame) { return slots_[(frame - 1) % slots_.size()]; }
    void require_ended(std::uint64_t frame) const;
    void finish_through(std::uint64_t frame);

    const DeviceContext& context_;
    Graveyard& graveyard_;
    PerQueue<Unique<VkSemaphore>> timelines_{};  // None if the host submits; the values then only count.
    std::vector<FrameSlot> slots_;
    bool is_open_ = false;
    std::uint64_t last_finished_ = 0;
    PerQueue<std::uint64_t> ended_values_{};
    PerQueue<std::uint64_t> completed_values_{};
    FrameTimings timings_;
};

}  // namespace frameloom::vulkan
