#include "vulkan/sync/timelines.hpp"

namespace frameloom::vulkan {

void Timelines::lay_out(const CompiledGraph& graph, const PerQueue<std::uint64_t>& start) {
    plan_.steps.clear();
    plan_.host_waits.clear();
    plan_.host_signals.clear();
    plan_.end_values = start;
    for (auto& steps : steps_of_) steps.clear();
    for (auto& by_awaited : last_waiting_step_) by_awaited.fill(no_index);
    last_wait_on_ = {};
    executes_ = {};

    const auto add_step = [&](QueueId queue, PassId pass = PassId::none) {
        steps_of_[queue].push_back(static_cast<std::uint32_t>(plan_.steps.size()));
        plan_.steps.push_back({.pass = pass, .queue = queue, .value = start[queue] + steps_of_[queue].size()});
    };
    for (const QueueId queue : all_queues) add_step(queue);
    for (const PassId id : graph.order) add_step(graph.pass(id).queue, id);
    add_step(queue::graphics);
    for (const QueueId queue : graph.executing_queues) executes_[queue] = true;
}

std::uint32_t Timelines::step_at(QueueId queue, std::uint64_t value) const {
    const std::uint64_t opening = opening_value(queue);
    return steps_of_[queue][value > opening ? value - opening : 0];
}

void Timelines::wait(std::uint32_t step, QueueId other, std::uint64_t value, VkPipelineStageFlags2 stages) {
    // The host is no stage of a queue, and cannot be named in a wait.
    if (stages & VK_PIPELINE_STAGE_2_HOST_BIT) stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;

    std::uint32_t& last = last_waiting_step_[plan_.steps[step].queue][other];
    if (last <= step && plan_.steps[last].waits[other].value >= value) {
        // An earlier wait implies this one, so it must cover these stages too.
        plan_.steps[last].waits[other].stages |= stages;
        return;
    }
    if (last == no_index || last < step) last = step;

    TimelineWait& kept = plan_.steps[step].waits[other];
    kept = {std::max(kept.value, value), kept.stages | stages};
    note_wait(step);
    if (value >= opening_value(other)) plan_.steps[step_at(other, value)].is_awaited = true;
}

void Timelines::note_wait(std::uint32_t step) {
    plan_.steps[step].waits_at_all = true;
    std::uint32_t& last = last_wait_on_[plan_.steps[step].queue];
    last = std::max(last, step);
}

std::uint32_t Timelines::wait_for_host(std::uint32_t step, std::uint32_t semaphore, VkPipelineStageFlags2 stages) {
    note_wait(step);
    plan_.host_waits.push_back({step, semaphore, stages});
    return static_cast<std::uint32_t>(plan_.host_waits.size() - 1);
}

void Timelines::signal_host(std::uint32_t step, std::uint32_t semaphore) {
    plan_.steps[step].is_awaited = true;
    plan_.host_signals.push_back({step, semaphore});
}

// A binary semaphore can be awaited only once, so the graphics queue does so on behalf of the others.
void Timelines::start_after(std::uint32_t semaphore) {
    wait_for_host(opening_step(queue::graphics), semaphore, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
}

void Timelines::signal_at_end(std::uint32_t semaphore) {
    signal_host(closing_step(), semaphore);
}

void Timelines::cut_into_batches(bool merge) {
    const bool starts_late = std::any_of(plan_.host_waits.begin(), plan_.host_waits.end(),
                                         [](const auto& wait) { return wait.step == opening_step(queue::graphics); });
    for (const QueueId queue : all_queues) {
        if (queue == queue::graphics) continue;
        if (starts_late && (executes_[queue] || !plan_.steps[opening_step(queue)].after.empty())) {
            wait(opening_step(queue), queue::graphics, opening_value(queue::graphics),
                 VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
        }
        if (plan_.steps.back().is_awaited && executes_[queue]) {
            wait(closing_step(), queue, plan_.steps[steps_of_[queue].back()].value,
                 VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
        }
    }

    plan_.batches.clear();
    PerQueue<std::uint32_t> open_batch;
    open_batch.fill(no_index);
    for (std::uint32_t index = 0; index < plan_.steps.size(); ++index) {
        FrameStep& step = plan_.steps[index];
        if (step.pass == PassId::none && !step.waits_at_all && !step.is_awaited && step.after.empty()) continue;

        std::uint32_t& open = open_batch[step.queue];
        if (open == no_index || step.waits_at_all) {
            open = static_cast<std::uint32_t>(plan_.batches.size());
            plan_.batches.push_back({index, index});
        }
        step.batch = open;
        plan_.batches[open].last_step = index;
        plan_.end_values[step.queue] = step.value;
        if (step.is_awaited || !merge) open = no_index;
    }
}

}  // namespace frameloom::vulkan
