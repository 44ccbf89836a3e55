#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "frameloom/vulkan/device.hpp"

// An instance-level command under its own name and type.
#define FRAMELOOM_LOAD(loader, instance, name) reinterpret_cast<PFN_##name>((loader)((instance), #name))

namespace frameloom::vulkan {

// Vulkan's two-call idiom: `query(&count, nullptr)`, then `query(&count, items)`.
template <class Item, class Query>
std::vector<Item> enumerate(const Query& query) {
    std::uint32_t count = 0;
    query(&count, nullptr);
    std::vector<Item> items(count);
    if (count > 0) query(&count, items.data());
    items.resize(count);
    return items;
}

bool has_extension(const std::vector<VkExtensionProperties>& offered, std::string_view name);

[[noreturn]] void throw_no_driver();

// The device helper's instance, and what its validation layer has found.
class Instance {
public:
    Instance(PFN_vkGetInstanceProcAddr get_address, const DeviceOptions& options);
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    [[nodiscard]] PFN_vkGetInstanceProcAddr loader() const { return loader_; }
    [[nodiscard]] VkInstance get() const { return instance_; }
    [[nodiscard]] bool has_debug_utils() const { return debug_utils_; }
    [[nodiscard]] bool validates_strictly() const { return strict_; }
    std::vector<std::string> take_findings();

private:
    void create(std::vector<const char*> extensions, bool validate);
    void listen();
    static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                     VkDebugUtilsMessageTypeFlagsEXT,
                                                     const VkDebugUtilsMessengerCallbackDataEXT* data, void* self);

    PFN_vkGetInstanceProcAddr loader_;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    bool debug_utils_ = false;
    bool lists_portability_drivers_ = false;
    bool strict_ = false;
    std::mutex mutex_;  // The layer calls from whichever thread made the offending call.
    std::vector<std::string> findings_;
};

}  // namespace frameloom::vulkan
