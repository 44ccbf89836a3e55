#pragma once

#include <algorithm>
#include <cstdint>

#include "frameloom/vulkan/resources.hpp"

#include "vulkan/device/queues.hpp"

namespace frameloom::vulkan {

inline constexpr VkAccessFlags2 write_accesses =
    VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT | VK_ACCESS_2_HOST_WRITE_BIT |
    VK_ACCESS_2_MEMORY_WRITE_BIT | VK_ACCESS_2_ACCELERATION_STRUCTURE_WRITE_BIT_KHR |
    VK_ACCESS_2_TRANSFORM_FEEDBACK_WRITE_BIT_EXT | VK_ACCESS_2_TRANSFORM_FEEDBACK_COUNTER_WRITE_BIT_EXT |
    VK_ACCESS_2_COMMAND_PREPROCESS_WRITE_BIT_NV | VK_ACCESS_2_MICROMAP_WRITE_BIT_EXT;

constexpr bool is_external(std::uint32_t family) {
    return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

inline constexpr std::uint32_t no_index = UINT32_MAX;

// One side of a dependency.
struct Scope {
    VkPipelineStageFlags2 stages = 0;
    VkAccessFlags2 access = 0;

    [[nodiscard]] bool contains(const Scope& other) const {
        return (other.stages & ~stages) == 0 && (other.access & ~access) == 0;
    }
    // As the first scope of a barrier: reads have nothing to make available.
    [[nodiscard]] Scope as_source() const { return {stages, access & write_accesses}; }

    Scope& operator|=(const Scope& other) { return *this = {stages | other.stages, access | other.access}; }
    bool operator==(const Scope&) const = default;
};

// Work on one queue, which is over when that queue's timeline reaches `value`. Zero means that there was none.
struct Work {
    // For what the host has submitted by itself: it is over when the queue begins the frame that next looks.
    static constexpr std::uint64_t by_host = UINT64_MAX;

    std::uint64_t value = 0;
    Scope scope;

    explicit operator bool() const { return value != 0; }
    Work& operator|=(const Work& other) {
        value = std::max(value, other.value);
        scope |= other.scope;
        return *this;
    }
    bool operator==(const Work&) const = default;
};

// All that the next user of one cell has to know: a plane, mip and layer, or a stretch of a buffer.
// It lasts from frame to frame.
struct TrackedState {
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    bool has_content = false;
    bool is_written = false;  // Any use gives it content to keep, but only a write gives that meaning. For `strict`.
    QueueId last_queue{};     // Its family owns the resource.
    QueueId write_queue{};
    std::uint32_t external_family = VK_QUEUE_FAMILY_IGNORED;  // If set, it owns the resource instead.
    // The barrier of this frame that shows `write` to readers on `write_queue`. Later readers widen it.
    std::uint32_t showing_barrier = no_index;
    Work write;              // A layout transition and a change of owner are writes too.
    PerQueue<Work> reads{};  // Since `write`, and each ordered after it.

    // What a write must come after. Reads already come after the last write, so they stand for it.
    [[nodiscard]] PerQueue<Work> unfinished() const {
        PerQueue<Work> work = reads;
        if (std::none_of(reads.begin(), reads.end(), [](const Work& read) { return bool(read); })) {
            work[write_queue] = write;
        }
        return work;
    }

    bool operator==(const TrackedState&) const = default;
};

}  // namespace frameloom::vulkan
