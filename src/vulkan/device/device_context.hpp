#pragma once

#include <bit>
#include <memory>
#include <string>

#include "frameloom/vulkan/backend.hpp"

#include "vulkan/device/extension_stages.hpp"
#include "vulkan/device/queues.hpp"

namespace frameloom::vulkan {

// The borrowed device and what is known about it. Long-lived resources share it, so they may outlive their backend.
class DeviceContext {
public:
    DeviceContext(const DeviceHandles& host, const BackendOptions& chosen);

    // A memory type that the requirements allow and that suits the host's access.
    [[nodiscard]] std::uint32_t memory_type(const VkMemoryRequirements& requirements, HostAccess host) const;
    // Throws `out_of_memory` if the device could not hold that much even when empty.
    void require_capacity(std::uint32_t type, VkDeviceSize bytes, std::string_view purpose) const;
    [[nodiscard]] Allocator& allocator() const { return options.allocator ? *options.allocator : *own_allocator_; }
    [[nodiscard]] VkFormatFeatureFlags format_features(VkFormat format) const;
    [[nodiscard]] VkFormatProperties format_properties(VkFormat format) const;

    template <class Object>
    void set_name(VkObjectType type, Object object, const std::string& name) const {
        if (labels) set_name_by_bits(type, std::bit_cast<std::uint64_t>(object), name);
    }

    const DeviceHandles handles;
    const BackendOptions options;
    const PhysicalDevice physical_device;
    const VkDevice device;
    const Functions vk;
    const Queues queues;
    const VkPhysicalDeviceProperties properties;
    const bool labels;
    const VkDeviceSize max_allocation_size;
    const bool has_events;  // A portability driver may lack these three.
    const bool has_multisampled_arrays;
    const bool has_slice_views;
    const bool has_separate_depth_stencil;
    const bool has_multiview;
    const bool has_ray_queries;
    const VkPipelineStageFlags2 absent_stages;  // Of extensions that are not enabled.
    VkPhysicalDeviceMemoryProperties memory{};

private:
    void set_name_by_bits(VkObjectType type, std::uint64_t object, const std::string& name) const;

    std::unique_ptr<Allocator> own_allocator_;
};

// Owns an allocation.
class DeviceMemory {
public:
    // `purpose` names it in errors.
    DeviceMemory(const DeviceContext& context, MemoryRequest request, std::string_view purpose);
    ~DeviceMemory() { allocator_.release(allocation_); }
    DeviceMemory(const DeviceMemory&) = delete;
    DeviceMemory& operator=(const DeviceMemory&) = delete;

    [[nodiscard]] const Allocation& allocation() const { return allocation_; }
    [[nodiscard]] VkDeviceSize size() const { return size_; }

private:
    Allocator& allocator_;
    VkDeviceSize size_;
    Allocation allocation_;
};

constexpr VkDeviceSize round_up(VkDeviceSize size, VkDeviceSize multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

}  // namespace frameloom::vulkan
