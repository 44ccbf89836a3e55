#include "null_device.hpp"

#include <bit>
#include <map>
#include <tuple>

#include "frameloom/vulkan/functions.hpp"

namespace frameloom::benchmarks {
namespace {

using vulkan::Functions;

template <class Handle>
Handle any_handle() {
    return std::bit_cast<Handle>(std::uint64_t{1});
}

template <class Result, class... Arguments>
PFN_vkVoidFunction or_nothing(Result(VKAPI_PTR* function)(Arguments...)) {
    if (!function) function = [](Arguments...) { return Result(); };
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

void describe_hardware(Functions& vk) {
    vk.vkGetPhysicalDeviceProperties = [](auto, VkPhysicalDeviceProperties* out) {
        *out = {.apiVersion = VK_API_VERSION_1_3, .limits = {.bufferImageGranularity = 1, .maxColorAttachments = 8}};
    };
    vk.vkGetPhysicalDeviceProperties2 = [](auto, VkPhysicalDeviceProperties2* out) {
        auto* limits = static_cast<VkPhysicalDeviceMaintenance3Properties*>(out->pNext);
        if (limits->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) return;
        limits->maxMemoryAllocationSize = VkDeviceSize{1} << 32;
    };
    vk.vkGetPhysicalDeviceFeatures2 = [](auto, VkPhysicalDeviceFeatures2* out) {
        for (auto* link = static_cast<VkBaseOutStructure*>(out->pNext); link; link = link->pNext) {
            if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) {
                reinterpret_cast<VkPhysicalDeviceVulkan12Features*>(link)->timelineSemaphore = VK_TRUE;
            } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES) {
                auto& features = *reinterpret_cast<VkPhysicalDeviceVulkan13Features*>(link);
                features.dynamicRendering = features.synchronization2 = VK_TRUE;
            }
        }
    };
    vk.vkGetPhysicalDeviceQueueFamilyProperties = [](auto, std::uint32_t* count, VkQueueFamilyProperties* out) {
        *count = 1;
        if (out) *out = {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, 1, 64, {1, 1, 1}};
    };
    vk.vkGetPhysicalDeviceMemoryProperties = [](auto, VkPhysicalDeviceMemoryProperties* out) {
        *out = {.memoryTypeCount = 1, .memoryHeapCount = 1, .memoryHeaps = {{VkDeviceSize{1} << 40, 0}}};
    };
    vk.vkGetPhysicalDeviceFormatProperties = [](auto, auto, auto* out) { *out = {.optimalTilingFeatures = ~0U}; };
    vk.vkGetPhysicalDeviceImageFormatProperties = [](auto, auto, auto, auto, auto, auto, auto* out) {
        *out = {{32768, 32768, 1}, 16, 1, VK_SAMPLE_COUNT_1_BIT};
        return VK_SUCCESS;
    };
    vk.vkGetDeviceImageMemoryRequirements = [](auto, auto* query, VkMemoryRequirements2* out) {
        const VkImageCreateInfo& image = *query->pCreateInfo;
        const VkDeviceSize texel = image.format == VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 4;
        out->memoryRequirements = {texel * image.extent.width * image.extent.height, 4, 1};
    };
}

PFN_vkVoidFunction look_up(std::string_view name) {
    static const auto table = [] {
        Functions vk;
        describe_hardware(vk);
        vk.vkGetDeviceProcAddr = [](auto, const char* wanted) { return look_up(wanted); };
        const auto create = []<class Handle>(auto, auto, auto, Handle* out) {
            *out = any_handle<Handle>();
            return VK_SUCCESS;
        };
        std::tie(vk.vkCreateImage, vk.vkCreateImageView, vk.vkCreateCommandPool) = std::tuple(create, create, create);
        std::map<std::string_view, PFN_vkVoidFunction> by_name;
#define FRAMELOOM_ENTRY(function) by_name[#function] = or_nothing(vk.function);
        FRAMELOOM_VULKAN_INSTANCE_FUNCTIONS(FRAMELOOM_ENTRY)
        FRAMELOOM_VULKAN_DEVICE_FUNCTIONS(FRAMELOOM_ENTRY)
        by_name["vkEnumerateDeviceExtensionProperties"] = or_nothing(PFN_vkEnumerateDeviceExtensionProperties{});
        return by_name;
    }();
    const auto found = table.find(name);
    return found == table.end() ? nullptr : found->second;
}

}  // namespace

vulkan::DeviceHandles null_device() {
    return {
        .get_instance_proc_addr = [](auto, const char* name) { return look_up(name); },
        .instance = any_handle<VkInstance>(),
        .physical_device = any_handle<VkPhysicalDevice>(),
        .device = any_handle<VkDevice>(),
        .graphics = {any_handle<VkQueue>()},
    };
}

}  // namespace frameloom::benchmarks
