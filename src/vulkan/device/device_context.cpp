#include "vulkan/device/device_context.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "vulkan/device/features.hpp"

namespace frameloom::vulkan {
namespace {

constexpr std::uint32_t max_frames_in_flight = 16;

PhysicalDevice checked_device(const DeviceHandles& host, const BackendOptions& options) {
    const auto require = [](bool holds, const char* message) {
        if (!holds) throw Error(ErrorCode::invalid_argument, message);
    };
    require(host.get_instance_proc_addr && host.instance && host.physical_device && host.device && host.graphics.queue,
            "a backend needs get_instance_proc_addr, instance, physical_device, device and a graphics queue");
    require(options.frames_in_flight >= 1 && options.frames_in_flight <= max_frames_in_flight,
            "frames_in_flight must be from 1 to 16");
    require(!options.time_passes || host.features.host_query_reset,
            "timing passes needs the device feature hostQueryReset; enable it, and set features.host_query_reset");
    require(!options.stable_transients || options.memory == MemoryMode::heap,
            "stable_transients needs MemoryMode::heap");

    const PhysicalDevice device{host.get_instance_proc_addr, host.instance, host.physical_device};
    if (const auto problem = device.problem(); !problem.empty()) {
        throw Error(ErrorCode::unsupported, concat("cannot use '", device.properties().deviceName, "': ", problem));
    }
    return device;
}

PFN_vkVoidFunction required_function(PFN_vkVoidFunction function, const char* name) {
    if (function) return function;
    throw Error(ErrorCode::unsupported, concat("the device has no ", name, "; create the instance for Vulkan 1.3"));
}

Functions load_functions(const DeviceHandles& host) {
    Functions vk;
#define FRAMELOOM_FROM_INSTANCE(name) \
    vk.name = reinterpret_cast<PFN_##name>(required_function(host.get_instance_proc_addr(host.instance, #name), #name));
#define FRAMELOOM_FROM_DEVICE(name) \
    vk.name = reinterpret_cast<PFN_##name>(required_function(vk.vkGetDeviceProcAddr(host.device, #name), #name));
#define FRAMELOOM_IF_PRESENT(name) \
    vk.name = reinterpret_cast<PFN_##name>(host.get_instance_proc_addr(host.instance, #name));
    FRAMELOOM_VULKAN_INSTANCE_FUNCTIONS(FRAMELOOM_FROM_INSTANCE)
    FRAMELOOM_VULKAN_DEVICE_FUNCTIONS(FRAMELOOM_FROM_DEVICE)
    if (host.features.debug_utils) {
        FRAMELOOM_VULKAN_DEBUG_FUNCTIONS(FRAMELOOM_IF_PRESENT)
    }
    return vk;
}

VkPipelineStageFlags2 find_absent_stages(const Functions& vk, VkDevice device) {
    const auto has = [&](const char* command) { return command && vk.vkGetDeviceProcAddr(device, command); };
    VkPipelineStageFlags2 absent = 0;
    for (const ExtensionStages& known : extension_stages) {
        if (!has(known.command) && !has(known.vendor_command)) absent |= known.stages;
    }
    return absent;
}

class PlainAllocator : public Allocator {
public:
    PlainAllocator(const Functions& vk, VkDevice device) : vk_(vk), device_(device) {}

    Allocation allocate(const MemoryRequest& request) override {
        const VkMemoryAllocateFlagsInfo addressed{
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
            .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
        };
        const VkMemoryAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .pNext = request.device_address ? &addressed : nullptr,
            .allocationSize = request.size,
            .memoryTypeIndex = request.memory_type,
        };
        Allocation allocation;
        check(vk_.vkAllocateMemory(device_, &info, nullptr, &allocation.memory), "allocate");
        if (request.mapped) {
            void* mapped = nullptr;
            const VkResult result = vk_.vkMapMemory(device_, allocation.memory, 0, VK_WHOLE_SIZE, 0, &mapped);
            if (result != VK_SUCCESS) release(allocation);
            check(result, "map");
            allocation.mapped = static_cast<std::byte*>(mapped);
        }
        return allocation;
    }

    void release(const Allocation& allocation) noexcept override {
        vk_.vkFreeMemory(device_, allocation.memory, nullptr);
    }

private:
    const Functions& vk_;
    VkDevice device_;
};

std::string mebibytes(VkDeviceSize bytes) {
    return concat((bytes + (1U << 20) - 1) >> 20, " MiB");
}

Error memory_failure(ErrorCode code, VkDeviceSize bytes, std::string_view purpose, std::string_view cause) {
    return {code, concat(mebibytes(bytes), " of memory are needed for ", purpose, ": ", cause)};
}

}  // namespace

DeviceContext::DeviceContext(const DeviceHandles& host, const BackendOptions& chosen)
    : handles(host),
      options(chosen),
      physical_device(checked_device(host, chosen)),
      device(host.device),
      vk(load_functions(host)),
      queues(host, physical_device, chosen.host_submits || !chosen.async_queues),
      properties(physical_device.properties()),
      labels(chosen.debug_labels && vk.vkSetDebugUtilsObjectNameEXT),
      max_allocation_size(physical_device.max_allocation_size()),
      has_events(subset_allows(host, "events")),
      has_multisampled_arrays(subset_allows(host, "multisampleArrayImage")),
      has_slice_views(subset_allows(host, "imageView2DOn3DImage")),
      has_separate_depth_stencil(host.features.has("separateDepthStencilLayouts")),
      has_multiview(host.features.has("multiview")),
      has_ray_queries(host.features.has("rayQuery")),
      absent_stages(find_absent_stages(vk, device)),
      own_allocator_(std::make_unique<PlainAllocator>(vk, device)) {
    vk.vkGetPhysicalDeviceMemoryProperties(host.physical_device, &memory);
}

std::uint32_t DeviceContext::memory_type(const VkMemoryRequirements& requirements, HostAccess host) const {
    constexpr VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags required = host == HostAccess::none ? 0 : mappable;
    const VkMemoryPropertyFlags preferred = host == HostAccess::none       ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                                            : host == HostAccess::readback ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                                                           : VkMemoryPropertyFlagBits{};
    // Drivers list a type before any that has more properties, so the first fit has none that we do not want.
    for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            const bool allowed = (requirements.memoryTypeBits >> type) & 1U;
            if (allowed && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
        }
    }
    throw Error(ErrorCode::unsupported, "the device has no memory type for this resource");
}

void DeviceContext::require_capacity(std::uint32_t type, VkDeviceSize bytes, std::string_view purpose) const {
    const VkDeviceSize capacity = memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size;
    if (bytes <= capacity) return;
    throw memory_failure(ErrorCode::out_of_memory, bytes, purpose,
                         concat("the device has only ", mebibytes(capacity), "; use smaller or fewer images"));
}

VkFormatFeatureFlags DeviceContext::format_features(VkFormat format) const {
    return format_properties(format).optimalTilingFeatures;
}

VkFormatProperties DeviceContext::format_properties(VkFormat format) const {
    VkFormatProperties support{};
    vk.vkGetPhysicalDeviceFormatProperties(handles.physical_device, format, &support);
    return support;
}

void DeviceContext::set_name_by_bits(VkObjectType type, std::uint64_t object, const std::string& name) const {
    const VkDebugUtilsObjectNameInfoEXT info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = object,
        .pObjectName = name.c_str(),
    };
    vk.vkSetDebugUtilsObjectNameEXT(device, &info);
}

DeviceMemory::DeviceMemory(const DeviceContext& context, MemoryRequest request, std::string_view purpose)
    : allocator_(context.allocator()) {
    // Whole pages, so that a host's allocator may put anything beside them.
    const VkDeviceSize page = context.properties.limits.bufferImageGranularity;
    request.alignment = std::max(request.alignment, page);
    size_ = request.size = round_up(request.size, page);

    context.require_capacity(request.memory_type, size_, purpose);
    try {
        allocation_ = allocator_.allocate(request);
    } catch (const Error& error) {
        // A driver may grant more than it promises, so it was worth trying.
        if (size_ <= context.max_allocation_size) throw memory_failure(error.code(), size_, purpose, error.what());
        throw memory_failure(error.code(), size_, purpose,
                             concat("the device promises only ", mebibytes(context.max_allocation_size),
                                    " in one piece; use a smaller size or format"));
    }
}

}  // namespace frameloom::vulkan
