#pragma once

#include <span>
#include <vector>

#include "vulkan/resources/bound_graph.hpp"
#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// What a VkDependencyInfo points to. Its storage is reused from barrier to barrier.
class Dependency {
public:
    // Good until the next call.
    [[nodiscard]] VkDependencyInfo describe(const BoundGraph& bound, std::span<const Barrier> barriers);

private:
    VkMemoryBarrier2 memory_barrier_{};
    std::vector<VkImageMemoryBarrier2> image_barriers_;
    std::vector<VkBufferMemoryBarrier2> buffer_barriers_;
};

}  // namespace frameloom::vulkan
