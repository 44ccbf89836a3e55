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

/// What a pass records with. `get(handle)` gives the `Image` or `Buffer` behind a handle that the pass declared.
/// Barriers are already recorded. If the pass has attachments, rendering has begun, with viewport and scissor set.
class PassContext : public PassResources {
public:
    [[nodiscard]] VkCommandBuffer commands() const { return commands_; }
    [[nodiscard]] const Functions& functions() const { return *functions_; }

    /// The pass's attachments, with their load and store operations. Throws `wrong_state` if it has none.
    [[nodiscard]] const VkRenderingInfo& rendering_info() const;

private:
    friend class detail::Recorder;
    friend class Image;
    friend class Buffer;

    const detail::Recorder* recorder_ = nullptr;
    const Functions* functions_ = nullptr;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

using Graph = BasicGraph<PassContext>;
using PassBuilder = Graph::Builder;

/// The pass begins and ends rendering in its own callback, from a copy of `rendering_info()` or from scratch.
void render_manually(PassBuilder& pass);

}  // namespace frameloom::vulkan
