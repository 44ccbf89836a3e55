#pragma once

#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// Lays a frame's steps on the queues' timelines, joins them by waits, and cuts them into batches.
class Timelines {
public:
    explicit Timelines(FramePlan& plan) : plan_(plan) {}

    // `start` is where the frames so far leave the timelines.
    void lay_out(const CompiledGraph& graph, const PerQueue<std::uint64_t>& start);

    [[nodiscard]] static std::uint32_t opening_step(QueueId queue) { return static_cast<std::uint32_t>(queue); }
    [[nodiscard]] std::uint32_t closing_step() const { return static_cast<std::uint32_t>(plan_.steps.size() - 1); }
    [[nodiscard]] std::uint64_t opening_value(QueueId queue) const { return plan_.steps[opening_step(queue)].value; }
    // The real value of a schedule's signal.
    [[nodiscard]] std::uint64_t value_of(QueueId queue, std::uint32_t signal) const {
        return opening_value(queue) + signal;
    }
    // The step with that value, or the opening one for a value of an earlier frame.
    [[nodiscard]] std::uint32_t step_at(QueueId queue, std::uint64_t value) const;

    // The latest step so far that waits for anything, or the opening one.
    [[nodiscard]] std::uint32_t last_wait_on(QueueId queue) const { return last_wait_on_[queue]; }

    // Holds back `stages` of the step, and of later ones, until another queue's timeline has reached `value`.
    void wait(std::uint32_t step, QueueId other, std::uint64_t value, VkPipelineStageFlags2 stages);
    // `semaphore` is among the plan's. Returns the index of the wait among its host waits.
    std::uint32_t wait_for_host(std::uint32_t step, std::uint32_t semaphore, VkPipelineStageFlags2 stages);
    void signal_host(std::uint32_t step, std::uint32_t semaphore);

    // The same, for the whole frame.
    void start_after(std::uint32_t semaphore);
    void signal_at_end(std::uint32_t semaphore);

    void cut_into_batches(bool merge);

private:
    void note_wait(std::uint32_t step);

    FramePlan& plan_;
    PerQueue<std::vector<std::uint32_t>> steps_of_;
    PerQueue<PerQueue<std::uint32_t>> last_waiting_step_{};  // By waiting queue, then by awaited queue.
    PerQueue<std::uint32_t> last_wait_on_{};
    PerQueue<bool> executes_{};
};

}  // namespace frameloom::vulkan
