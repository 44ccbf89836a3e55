#include "vulkan/submit/frames.hpp"

#include "core/text.hpp"

namespace frameloom::vulkan {

Frames::Frames(const DeviceContext& context, Graveyard& graveyard)
    : context_(context), graveyard_(graveyard), slots_(context.options.frames_in_flight) {
    if (context.options.host_submits) return;
    const VkSemaphoreTypeCreateInfo type{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    for (const QueueId queue : all_queues) {
        if (!context.queues.is_real(queue)) continue;
        timelines_[queue] = Unique<VkSemaphore>::make(context.device, context.vk.vkCreateSemaphore,
                                                      context.vk.vkDestroySemaphore, info, "create a timeline");
        context.set_name(VK_OBJECT_TYPE_SEMAPHORE, timeline(queue), concat(queue_name(queue), " timeline"));
    }
}

Frame Frames::latest() const {
    const std::uint64_t number = graveyard_.latest_frame;
    return {number, number == 0 ? 0 : static_cast<std::uint32_t>((number - 1) % slots_.size())};
}

Frame Frames::begin() {
    // One that was never submitted is an empty frame.
    if (std::exchange(is_open_, false)) open_slot().timer.forget();
    const std::uint64_t number = graveyard_.latest_frame + 1;
    const std::uint64_t predecessor = number > slots_.size() ? number - slots_.size() : 0;
    if (!context_.options.host_submits) {
        wait(predecessor);
    } else if (predecessor > last_finished_) {
        throw Error(ErrorCode::wrong_state, concat("frame ", number, " needs the slot of frame ", predecessor,
                                                   "; wait for that frame's fence and call mark_finished"));
    }
    graveyard_.latest_frame = number;
    is_open_ = true;
    open_slot().end_values = ended_values_;
    return latest();
}

void Frames::end(const PerQueue<std::uint64_t>& end_values) {
    open_slot().end_values = ended_values_ = end_values;
    is_open_ = false;
}

void Frames::require_ended(std::uint64_t frame) const {
    if (frame <= last_ended()) return;
    throw Error(ErrorCode::wrong_state,
                concat("frame ", frame, " cannot finish: it has not been submitted or recorded"));
}

void Frames::wait(std::uint64_t frame) {
    if (context_.options.host_submits) {
        throw Error(ErrorCode::wrong_state, "the host submits, so only it can wait; call mark_finished afterwards");
    }
    require_ended(frame);
    if (frame > last_finished_) check(wait_for_values(slot_of(frame).end_values, UINT64_MAX), "finish a frame");
    finish_through(frame);
}

void Frames::mark_finished(std::uint64_t frame) {
    if (!context_.options.host_submits) {
        throw Error(ErrorCode::wrong_state, "the backend submits, so it knows by itself which frames have finished");
    }
    require_ended(frame);
    finish_through(frame);
}

bool Frames::is_finished(std::uint64_t frame) {
    if (frame <= last_finished_) return true;
    if (context_.options.host_submits || frame > last_ended()) return false;
    const VkResult result = wait_for_values(slot_of(frame).end_values, 0);
    check(result, "finish a frame");
    if (result == VK_SUCCESS) finish_through(frame);
    return result == VK_SUCCESS;
}

VkResult Frames::wait_for_values(const PerQueue<std::uint64_t>& values, std::uint64_t timeout) const {
    std::array<VkSemaphore, all_queues.size()> semaphores{};
    std::array<std::uint64_t, all_queues.size()> awaited{};
    VkSemaphoreWaitInfo info{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .pSemaphores = semaphores.data(),
        .pValues = awaited.data(),
    };
    for (const QueueId queue : all_queues) {
        if (values[queue] <= completed_values_[queue]) continue;
        semaphores[info.semaphoreCount] = timeline(queue);
        awaited[info.semaphoreCount++] = values[queue];
    }
    return info.semaphoreCount == 0 ? VK_SUCCESS : context_.vk.vkWaitSemaphores(context_.device, &info, timeout);
}

void Frames::finish_through(std::uint64_t frame) {
    while (last_finished_ < frame) {
        FrameSlot& slot = slot_of(++last_finished_);
        completed_values_ = slot.end_values;
        slot.timer.read(context_, last_finished_, timings_);
    }
    graveyard_.queue.collect({last_finished_});
}

}  // namespace frameloom::vulkan
