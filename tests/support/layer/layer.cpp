// A Vulkan layer that makes every device of an instance take the pose that FRAMELOOM_LAYER_POSE names.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include <vulkan/vk_layer.h>

#include "poses.hpp"
#include "vulkan/device/portability.hpp"

namespace frameloom::test {
namespace {

// What lies below this layer, for an instance or a device.
struct Below {
    const Pose* pose = nullptr;
    PFN_vkGetInstanceProcAddr get_instance_function = nullptr;
    PFN_vkGetDeviceProcAddr get_device_function = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    std::map<std::string_view, PFN_vkVoidFunction> functions;  // Those that this layer replaces.
};

std::mutex table_mutex;
std::map<void*, Below> by_dispatch_table;

// A physical device has the dispatch table of its instance.
Below& below(void* handle) {
    const std::lock_guard lock(table_mutex);
    return by_dispatch_table[*static_cast<void**>(handle)];
}

#define NEXT(handle, name) reinterpret_cast<PFN_##name>(below(handle).functions.at(#name))

const std::map<std::string_view, PFN_vkVoidFunction>& replaced_functions();

template <class Visit>
void for_each_link(const void* first, const Visit& visit) {
    for (auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(first)); link; link = link->pNext)
        visit(*link);
}

// Takes this layer's entry off the loader's list.
template <class CreateInfo>
auto take_layer_link(const void* chain, VkStructureType type) {
    decltype(CreateInfo::u.pLayerInfo) taken = nullptr;
    for_each_link(chain, [&](VkBaseOutStructure& link) {
        auto& info = reinterpret_cast<CreateInfo&>(link);
        if (link.sType != type || info.function != VK_LAYER_LINK_INFO) return;
        taken = info.u.pLayerInfo;
        info.u.pLayerInfo = taken->pNext;
    });
    return taken;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
    const char* name = std::getenv("FRAMELOOM_LAYER_POSE");
    Below next{.pose = find_pose(name ? name : "")};
    const auto* link = take_layer_link<VkLayerInstanceCreateInfo>(info, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!next.pose || !link) return VK_ERROR_INITIALIZATION_FAILED;
    next.get_instance_function = link->pfnNextGetInstanceProcAddr;
    const auto create = reinterpret_cast<PFN_vkCreateInstance>(next.get_instance_function(nullptr, "vkCreateInstance"));
    if (const VkResult result = create(info, allocator, instance); result != VK_SUCCESS) return result;
    next.instance = *instance;
    for (const auto& entry : replaced_functions()) {
        next.functions[entry.first] = next.get_instance_function(*instance, entry.first.data());
    }
    below(*instance) = next;
    return VK_SUCCESS;
}

// The real driver knows nothing of the portability subset, so that is taken out of the request.
VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* given,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
    const Pose* pose = below(physical).pose;
    std::vector<const char*> extensions(given->ppEnabledExtensionNames,
                                        given->ppEnabledExtensionNames + given->enabledExtensionCount);
    const auto is_subset = [](std::string_view name) { return name == vulkan::subset_extension; };
    if (pose->is_portability_subset && std::erase_if(extensions, is_subset) == 0) return VK_ERROR_INITIALIZATION_FAILED;
    VkDeviceCreateInfo info = *given;
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();

    const auto* link = take_layer_link<VkLayerDeviceCreateInfo>(given, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    if (!link) return VK_ERROR_INITIALIZATION_FAILED;
    Below next{.pose = pose, .get_device_function = link->pfnNextGetDeviceProcAddr};
    const auto create = reinterpret_cast<PFN_vkCreateDevice>(
        link->pfnNextGetInstanceProcAddr(below(physical).instance, "vkCreateDevice"));
    if (const VkResult result = create(physical, &info, allocator, device); result != VK_SUCCESS) return result;
    next.functions["vkAllocateMemory"] = next.get_device_function(*device, "vkAllocateMemory");
    below(*device) = next;
    return VK_SUCCESS;
}

VkResult list_extensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count, VkExtensionProperties* out) {
    const auto list = NEXT(device, vkEnumerateDeviceExtensionProperties);
    if (layer || !below(device).pose->is_portability_subset) return list(device, layer, count, out);
    std::uint32_t real = 0;
    list(device, nullptr, &real, nullptr);
    std::vector<VkExtensionProperties> all(real + 1, {VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1});
    list(device, nullptr, &real, all.data());
    *count = out ? std::min(*count, real + 1) : real + 1;
    if (out) std::copy_n(all.begin(), *count, out);
    return *count > real ? VK_SUCCESS : VK_INCOMPLETE;
}

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* out) {
    NEXT(device, vkGetPhysicalDeviceProperties)(device, out);
    reduce(*below(device).pose, *out);
}

void get_properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* out) {
    NEXT(device, vkGetPhysicalDeviceProperties2)(device, out);
    for_each_link(out, [&](VkBaseOutStructure& link) { reduce_properties(*below(device).pose, link); });
}

void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures* out) {
    NEXT(device, vkGetPhysicalDeviceFeatures)(device, out);
    reduce(*below(device).pose, *out);
}

void get_features2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* out) {
    NEXT(device, vkGetPhysicalDeviceFeatures2)(device, out);
    for_each_link(out, [&](VkBaseOutStructure& link) { reduce_features(*below(device).pose, link); });
}

template <class Properties>
void reduce_format(VkPhysicalDevice device, VkFormat format, Properties& properties) {
    const auto mask = static_cast<decltype(properties.optimalTilingFeatures)>(format_mask(*below(device).pose, format));
    properties.optimalTilingFeatures &= mask;
    properties.linearTilingFeatures &= mask;
}

void get_format(VkPhysicalDevice device, VkFormat format, VkFormatProperties* out) {
    NEXT(device, vkGetPhysicalDeviceFormatProperties)(device, format, out);
    reduce_format(device, format, *out);
}

void get_format2(VkPhysicalDevice device, VkFormat format, VkFormatProperties2* out) {
    NEXT(device, vkGetPhysicalDeviceFormatProperties2)(device, format, out);
    reduce_format(device, format, out->formatProperties);
    for_each_link(out, [&](VkBaseOutStructure& link) {
        if (link.sType == VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)
            reduce_format(device, format, reinterpret_cast<VkFormatProperties3&>(link));
    });
}

VkResult get_image_limits(VkPhysicalDevice device, VkFormat format, VkImageType type, VkImageTiling tiling,
                          VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties* out) {
    const Pose& pose = *below(device).pose;
    if (format_mask(pose, format) == 0) return VK_ERROR_FORMAT_NOT_SUPPORTED;
    const VkResult result =
        NEXT(device, vkGetPhysicalDeviceImageFormatProperties)(device, format, type, tiling, usage, flags, out);
    for (std::uint32_t* side : {&out->maxExtent.width, &out->maxExtent.height, &out->maxExtent.depth}) {
        *side = std::min(*side, type == VK_IMAGE_TYPE_3D ? pose.volume_side : pose.image_side);
    }
    out->maxArrayLayers = std::min(out->maxArrayLayers, pose.volume_side);
    return result;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                  VkDeviceMemory* memory) {
    if (info->allocationSize > below(device).pose->allocation_bytes) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return NEXT(device, vkAllocateMemory)(device, info, allocator, memory);
}

PFN_vkVoidFunction get_device_function(VkDevice device, const char* name) {
    const std::string_view wanted = name;
    if (wanted == "vkAllocateMemory" || wanted == "vkGetDeviceProcAddr") return replaced_functions().at(wanted);
    return below(device).get_device_function(device, name);
}

PFN_vkVoidFunction get_instance_function(VkInstance instance, const char* name) {
    if (const auto found = replaced_functions().find(name); found != replaced_functions().end()) return found->second;
    return instance ? below(instance).get_instance_function(instance, name) : nullptr;
}

const std::map<std::string_view, PFN_vkVoidFunction>& replaced_functions() {
#define REPLACE(name, ours) \
    { #name, reinterpret_cast<PFN_vkVoidFunction>(PFN_##name{ours}) }
    static const std::map<std::string_view, PFN_vkVoidFunction> functions{
        REPLACE(vkGetInstanceProcAddr, get_instance_function),
        REPLACE(vkGetDeviceProcAddr, get_device_function),
        REPLACE(vkCreateInstance, create_instance),
        REPLACE(vkCreateDevice, create_device),
        REPLACE(vkEnumerateDeviceExtensionProperties, list_extensions),
        REPLACE(vkGetPhysicalDeviceProperties, get_properties),
        REPLACE(vkGetPhysicalDeviceProperties2, get_properties2),
        REPLACE(vkGetPhysicalDeviceFeatures, get_features),
        REPLACE(vkGetPhysicalDeviceFeatures2, get_features2),
        REPLACE(vkGetPhysicalDeviceFormatProperties, get_format),
        REPLACE(vkGetPhysicalDeviceFormatProperties2, get_format2),
        REPLACE(vkGetPhysicalDeviceImageFormatProperties, get_image_limits),
        REPLACE(vkAllocateMemory, allocate),
    };
    return functions;
}

}  // namespace
}  // namespace frameloom::test

extern "C" [[gnu::visibility("default")]] VkResult frameloom_negotiate_pose(VkNegotiateLayerInterface* loader) {
    loader->loaderLayerInterfaceVersion = 2;
    loader->pfnGetInstanceProcAddr = frameloom::test::get_instance_function;
    loader->pfnGetDeviceProcAddr = frameloom::test::get_device_function;
    loader->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
