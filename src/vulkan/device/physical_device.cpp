#include "vulkan/device/physical_device.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

std::string version_text(std::uint32_t version) {
    return concat(VK_API_VERSION_MAJOR(version), ".", VK_API_VERSION_MINOR(version), ".",
                  VK_API_VERSION_PATCH(version));
}

std::string kind_name(VkPhysicalDeviceType type) {
    switch (type) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
            return "discrete GPU";
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
            return "integrated GPU";
        case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
            return "virtual GPU";
        case VK_PHYSICAL_DEVICE_TYPE_CPU:
            return "CPU";
        default:
            return "other";
    }
}

std::string driver_name(const PhysicalDevice& device) {
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    device.read_properties(&driver);
    return concat(driver.driverName, " ", driver.driverInfo);
}

VkDeviceSize largest_local_heap(const PhysicalDevice& device) {
    VkPhysicalDeviceMemoryProperties memory{};
    FRAMELOOM_LOAD(device.loader, device.instance, vkGetPhysicalDeviceMemoryProperties)(device.handle, &memory);
    VkDeviceSize largest = 0;
    for (const auto& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
        if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) largest = std::max(largest, heap.size);
    }
    return largest;
}

}  // namespace

VkPhysicalDeviceProperties PhysicalDevice::properties() const {
    VkPhysicalDeviceProperties result{};
    FRAMELOOM_LOAD(loader, instance, vkGetPhysicalDeviceProperties)(handle, &result);
    return result;
}

std::vector<VkQueueFamilyProperties> PhysicalDevice::families() const {
    const auto query = FRAMELOOM_LOAD(loader, instance, vkGetPhysicalDeviceQueueFamilyProperties);
    return enumerate<VkQueueFamilyProperties>([&](auto... out) { query(handle, out...); });
}

void PhysicalDevice::read_features(FeatureChain& features) const {
    FRAMELOOM_LOAD(loader, instance, vkGetPhysicalDeviceFeatures2)(handle, &features.v10);
}

void PhysicalDevice::read_properties(void* chain) const {
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = chain};
    FRAMELOOM_LOAD(loader, instance, vkGetPhysicalDeviceProperties2)(handle, &all);
}

std::vector<VkExtensionProperties> PhysicalDevice::extensions() const {
    const auto query = FRAMELOOM_LOAD(loader, instance, vkEnumerateDeviceExtensionProperties);
    return enumerate<VkExtensionProperties>([&](auto... out) { query(handle, nullptr, out...); });
}

VkDeviceSize PhysicalDevice::max_allocation_size() const {
    VkPhysicalDeviceMaintenance3Properties limits{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    read_properties(&limits);
    return limits.maxMemoryAllocationSize;
}

std::string PhysicalDevice::problem() const {
    if (const auto version = properties().apiVersion; version < VK_API_VERSION_1_3) {
        return concat("it has Vulkan ", version_text(version), " and 1.3 is needed; update its driver");
    }
    FeatureChain features;
    read_features(features);
    if (!features.v13.dynamicRendering) return "it lacks the feature dynamicRendering";
    if (!features.v13.synchronization2) return "it lacks the feature synchronization2";
    if (!features.v12.timelineSemaphore) return "it lacks the feature timelineSemaphore";
    for (const auto& family : families()) {
        if ((family.queueFlags & graphics_and_compute) == graphics_and_compute) return {};
    }
    return "it has no queue for both graphics and compute";
}

DeviceSummary PhysicalDevice::summary() const {
    const auto basics = properties();
    return {
        .name = basics.deviceName,
        .kind = kind_name(basics.deviceType),
        .driver = basics.apiVersion >= VK_API_VERSION_1_2 ? driver_name(*this) : "unknown",
        .vulkan_version = version_text(basics.apiVersion),
        .memory_bytes = largest_local_heap(*this),
        .problem = problem(),
    };
}

}  // namespace frameloom::vulkan
