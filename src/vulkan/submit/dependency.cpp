#include "vulkan/submit/dependency.hpp"

namespace frameloom::vulkan {
namespace {

template <class VulkanBarrier>
VulkanBarrier with_scopes_and_families(VkStructureType type, const Barrier& barrier) {
    return {
        .sType = type,
        .srcStageMask = barrier.source.stages,
        .srcAccessMask = barrier.source.access,
        .dstStageMask = barrier.target.stages,
        .dstAccessMask = barrier.target.access,
        .srcQueueFamilyIndex = barrier.source_family,
        .dstQueueFamilyIndex = barrier.target_family,
    };
}

VkImageMemoryBarrier2 image_barrier(const Barrier& barrier, const Resource& resource) {
    auto result = with_scopes_and_families<VkImageMemoryBarrier2>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, barrier);
    result.oldLayout = barrier.old_layout;
    result.newLayout = barrier.new_layout;
    result.image = resource.image();
    const auto& [aspects, mips, layers, bytes] = barrier.part;
    result.subresourceRange = {aspects, mips.first, mips.count, layers.first, layers.count};
    return result;
}

VkBufferMemoryBarrier2 buffer_barrier(const Barrier& barrier, const Resource& resource) {
    auto result = with_scopes_and_families<VkBufferMemoryBarrier2>(VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2, barrier);
    result.buffer = resource.buffer();
    result.offset = barrier.part.bytes.offset;
    result.size = barrier.part.bytes.size;
    return result;
}

}  // namespace

VkDependencyInfo Dependency::describe(const BoundGraph& bound, std::span<const Barrier> barriers) {
    image_barriers_.clear();
    buffer_barriers_.clear();
    Scope source;
    Scope target;
    for (const Barrier& barrier : barriers) {
        const Resource& resource = bound.resource(barrier.resource);
        if (resource.image()) {
            image_barriers_.push_back(image_barrier(barrier, resource));
        } else {
            buffer_barriers_.push_back(buffer_barrier(barrier, resource));
        }
        if (!barrier.covers_all_memory) continue;
        source |= barrier.source;
        target |= barrier.target;
    }
    memory_barrier_ = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, source.stages, source.access, target.stages, target.access};
    return {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = source.stages ? 1U : 0U,
        .pMemoryBarriers = &memory_barrier_,
        .bufferMemoryBarrierCount = static_cast<std::uint32_t>(buffer_barriers_.size()),
        .pBufferMemoryBarriers = buffer_barriers_.data(),
        .imageMemoryBarrierCount = static_cast<std::uint32_t>(image_barriers_.size()),
        .pImageMemoryBarriers = image_barriers_.data(),
    };
}

}  // namespace frameloom::vulkan
