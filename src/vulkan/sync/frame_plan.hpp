#pragma once

#include <span>
#include <vector>

#include "vulkan/sync/tracked_state.hpp"

// Everything that a frame records and submits apart from its passes' own commands, as plain data.

namespace frameloom::vulkan {

// Where a step's barrier is recorded.
enum class Moment : std::uint8_t { before_poison, before, after, by_event };

// What a barrier is for: subresources of an image, or bytes of a buffer.
struct Part {
    VkImageAspectFlags aspects = 0;
    Range mips;
    Range layers;
    ByteRange bytes;
};

struct Barrier {
    std::uint32_t step = 0;
    Moment moment = Moment::before;
    // It takes memory over from another resource, which a barrier on this one would not cover.
    bool covers_all_memory = false;
    EventId event{};
    ResourceId resource = ResourceId::none;
    Part part;
    Scope source;
    Scope target;
    VkImageLayout old_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageLayout new_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    std::uint32_t source_family = VK_QUEUE_FAMILY_IGNORED;
    std::uint32_t target_family = VK_QUEUE_FAMILY_IGNORED;
};

struct Attachment {
    ResourceId resource;
    const Access* access;
    VkAttachmentLoadOp load;
    VkAttachmentStoreOp store;
};

struct TimelineWait {
    std::uint64_t value = 0;  // Zero for none.
    VkPipelineStageFlags2 stages = 0;
};

// A pass, or a place for synchronization that belongs to none: one opens each queue, and one closes the frame.
struct FrameStep {
    PassId pass = PassId::none;
    QueueId queue{};
    bool waits_at_all = false;  // For a timeline or for one of the host's semaphores.
    bool is_awaited = false;
    std::uint32_t batch = no_index;  // It stays so for an opening or closing step that has nothing to do.
    std::uint64_t value = 0;         // Of its queue's timeline once it is done.
    PerQueue<TimelineWait> waits{};
    std::span<const Barrier> before_poison;
    std::span<const Barrier> before;
    std::span<const Barrier> after;
    Range attachments{0, 0};
    Range poisoned{0, 0};
};

// Steps of one queue in one command buffer. The first may wait, and the last signals.
struct Batch {
    std::uint32_t first_step;
    std::uint32_t last_step;
};

struct HostSemaphore {
    std::uint32_t step;
    std::uint32_t semaphore;  // Among the plan's.
    VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
};

// Carries the values of one frame over to a later one: recent values move on with the timelines, and old ones stay.
struct TimelineShift {
    PerQueue<std::uint64_t> from{};
    PerQueue<std::uint64_t> by{};

    [[nodiscard]] std::uint64_t operator()(QueueId queue, std::uint64_t value) const {
        return value >= from[queue] && value != Work::by_host ? value + by[queue] : value;
    }
    void apply(PerQueue<Work>& work) const {
        for (const QueueId queue : all_queues) work[queue].value = (*this)(queue, work[queue].value);
    }
};

struct FramePlan {
    static constexpr std::uint32_t first_pass_step = all_queues.size();

    std::uint64_t serial = 0;      // Counts the plans that were made.
    std::vector<FrameStep> steps;  // The opening ones by queue, the passes in order, the closing one.
    std::vector<Batch> batches;    // In an order in which each waits only for earlier ones.
    std::vector<Barrier> barriers;
    std::vector<std::span<const Barrier>> events;  // By id. The schedule's events that nothing needs are empty.
    std::vector<Attachment> attachments;
    std::vector<HostSemaphore> host_waits;
    std::vector<HostSemaphore> host_signals;
    std::vector<ResourceId> poisoned;
    PerQueue<std::uint64_t> end_values{};  // Of the timelines, when the frame has finished.

    // A plan may serve a later frame. Only these are that frame's own, and every value above goes through `shift`.
    std::vector<Semaphore> semaphores;  // `ready` and `done` of each import, then the frame's waits and its signals.
    TimelineShift shift;
};

}  // namespace frameloom::vulkan
