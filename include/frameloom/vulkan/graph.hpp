#pragma once

#include <cstdint>

#include "frameloom/graph/graph.hpp"
#include "frameloom/vulkan/functions.hpp"

namespace frameloom::vulkan {

/// The logical queues, for `PassBuilder::set_queue`. They fold onto the queues that the device has, and the rules
/// are checked as if each were a family of its own, so a graph that is accepted on one device is on all.
namespace queue {
inline constexpr QueueId graphics{0};  ///< The default. It can do everything.
inline constexpr QueueId compute{1};   ///< Dispatches and copies.
inline constexpr QueueId transfer{2};  ///< Copies, but no blits and no image clears.
inline constexpr QueueId readback{3};  ///< As `transfer`. A readback here does not hold up the next frame's upload.
}  // namespace queue

namespace detail {
class Recorder;
}

class Image;
class Buffer;

/// The share of a pass's work that one call of its callback records.
struct PassPart {
    std::uint32_t index = 0;
    std::uint32_t count = 1;

    /// Its share of that many items, such as draws, is from `begin` up to `end`.
    [[nodiscard]] std::size_t begin(std::size_t items) const { return items * index / count; }
    [[nodiscard]] std::size_t end(std::size_t items) const { return items * (index + 1) / count; }
};

/// What a pass records with. `get(handle)` gives the `Image` or `Buffer` behind a handle that the pass declared.
/// Barriers are already recorded. If the pass has attachments, rendering has begun, with viewport and scissor set.
class PassContext : public PassResources {
public:
    [[nodiscard]] VkCommandBuffer commands() const { return commands_; }
    [[nodiscard]] const Functions& functions() const { return *functions_; }

    /// The pass's attachments, with their load and store operations. Throws `wrong_state` if it has none.
    [[nodiscard]] const VkRenderingInfo& rendering_info() const;

    /// What a descriptor needs, from the access that the pass declared: its view and layout, or its range. `nth`
    /// picks among several accesses to that handle. Throws `undeclared_access` if there is none.
    [[nodiscard]] VkDescriptorImageInfo binding(Handle<Image> image, VkSampler sampler = VK_NULL_HANDLE,
                                                std::uint32_t nth = 0) const;
    [[nodiscard]] VkDescriptorBufferInfo binding(Handle<Buffer> buffer, std::uint32_t nth = 0) const;
    /// The same for a buffer's access with `as`.
    [[nodiscard]] VkBufferView texel_binding(Handle<Buffer> buffer, std::uint32_t nth = 0) const;

    /// All of the pass, unless it called `split_recording` and the frame is recorded in parallel.
    [[nodiscard]] PassPart part() const { return part_; }

private:
    friend class detail::Recorder;
    friend class Image;
    friend class Buffer;

    const detail::Recorder* recorder_ = nullptr;
    const Functions* functions_ = nullptr;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    PassPart part_;
};

using Graph = BasicGraph<PassContext>;
using PassBuilder = Graph::Builder;

/// The pass begins and ends rendering in its own callback, from a copy of `rendering_info()` or from scratch.
void render_manually(PassBuilder& pass);

/// In a frame that is recorded in parallel, the pass's callback is called for each of `parts`, on any threads. Their
/// commands run in order, in one rendering, and each part binds its own state. Call it once, with 1 to 255 parts.
void split_recording(PassBuilder& pass, std::uint32_t parts);

}  // namespace frameloom::vulkan
