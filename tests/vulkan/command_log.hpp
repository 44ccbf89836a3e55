#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

// What the fake device was told to do, for a checker to judge and for a canary to damage.

namespace frameloom::vulkan::fake {

using Id = std::uint64_t;

// An image or a buffer, and where it was bound.
struct Object {
    std::string name;
    bool is_image = false;
    bool is_concurrent = false;
    VkFlags usage = 0;
    VkMemoryRequirements requirements{};
    Id memory = 0;
    VkDeviceSize offset = 0;
};

// A buffer has one mip, and a layer for each `buffer_part_bytes`. A barrier has the layers whose first byte it names.
inline constexpr VkDeviceSize buffer_part_bytes = 1024;

struct Part {
    Id object = 0;
    std::uint32_t mip = 0;
    std::uint32_t layer = 0;
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;  // A buffer's too.

    auto operator<=>(const Part&) const = default;
};

// What a pass's own commands do to a part. The test states it; nothing of it comes from the backend.
struct Touch {
    Part part;
    VkPipelineStageFlags2 stage = 0;
    VkAccessFlags2 access = 0;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    bool writes = false;
    bool needs_content = true;
};

// With no object it is a global memory barrier.
struct LoggedBarrier {
    Id object = 0;
    VkPipelineStageFlags2 source_stages = 0;
    VkAccessFlags2 source_access = 0;
    VkPipelineStageFlags2 target_stages = 0;
    VkAccessFlags2 target_access = 0;
    VkImageLayout old_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageLayout new_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    std::uint32_t source_family = VK_QUEUE_FAMILY_IGNORED;
    std::uint32_t target_family = VK_QUEUE_FAMILY_IGNORED;
    std::uint32_t first_mip = 0;
    std::uint32_t mip_count = 1;
    std::uint32_t first_layer = 0;
    std::uint32_t layer_count = 1;
    VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;

    [[nodiscard]] bool is_transfer() const { return source_family != target_family; }
    [[nodiscard]] bool comes_from_outside() const { return source_family == VK_QUEUE_FAMILY_EXTERNAL; }
    [[nodiscard]] bool goes_outside() const { return target_family == VK_QUEUE_FAMILY_EXTERNAL; }
    bool operator==(const LoggedBarrier&) const = default;
};

std::vector<Part> parts_of(const LoggedBarrier& barrier);

struct Command {
    enum class Kind { barrier, set_event, wait_event, reset_event, touch, render, begin_label, end_label };

    Kind kind;
    std::string label;  // The debug label that it was recorded under. Labels themselves are not submitted.
    std::vector<LoggedBarrier> barriers;
    Id event = 0;
    Touch touch;
    std::vector<VkRenderingAttachmentInfo> attachments;  // Colour, then depth.
    std::vector<std::string> labels;                     // All that were open, from the outermost.
};

struct LoggedSemaphore {
    Id semaphore = 0;
    std::uint64_t value = 0;
    VkPipelineStageFlags2 stages = 0;
};

inline constexpr std::size_t queue_count = 4;

// Queues 0 to 3: graphics, compute and two that copy. The last two are of one family.
constexpr std::uint32_t family_of(std::size_t queue) {
    return queue < 2 ? static_cast<std::uint32_t>(queue) : 2;
}

inline constexpr VkDeviceSize buffer_image_granularity = 1024;

struct Submission {
    std::size_t queue = 0;
    std::vector<LoggedSemaphore> waits;
    std::vector<Command> commands;
    std::vector<LoggedSemaphore> signals;
};

struct CommandLog {
    std::map<Id, Object> objects;
    std::vector<Submission> submissions;
};

// All that was submitted, with objects by the order of their creation, so that equal work gives equal text.
std::string to_text(const CommandLog& log);

}  // namespace frameloom::vulkan::fake
