#include "support/pose.hpp"

#include <cstdlib>
#include <vector>

#include "core/text.hpp"

namespace frameloom::test {
namespace {

constexpr const char* pose_layer = "VK_LAYER_FRAMELOOM_pose";

// The loader ignores VK_ADD_LAYER_PATH where VK_LAYER_PATH is set. A copy of the build may name the layer's new folder.
std::pair<const char*, std::string> layer_search_path() {
    const char* moved = std::getenv("FRAMELOOM_TEST_LAYER_FOLDER");
    const std::string folder = moved ? moved : POSE_LAYER_FOLDER;
    const char* variable = std::getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH";
    const std::string known = std::getenv(variable) ? std::getenv(variable) : "";
    if (known.find(folder) != std::string::npos) return {variable, known};
    return {variable, concat(known, known.empty() ? "" : ":", folder)};
}

// The last layer is the nearest to the driver.
VKAPI_ATTR VkResult VKAPI_CALL create_posing_instance(const VkInstanceCreateInfo* given,
                                                      const VkAllocationCallbacks* allocator, VkInstance* instance) {
    std::vector<const char*> layers(given->ppEnabledLayerNames, given->ppEnabledLayerNames + given->enabledLayerCount);
    layers.push_back(pose_layer);
    VkInstanceCreateInfo info = *given;
    info.enabledLayerCount = static_cast<std::uint32_t>(layers.size());
    info.ppEnabledLayerNames = layers.data();
    return vkCreateInstance(&info, allocator, instance);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL posing_loader(VkInstance instance, const char* name) {
    return name == std::string_view("vkCreateInstance") ? reinterpret_cast<PFN_vkVoidFunction>(create_posing_instance)
                                                        : vkGetInstanceProcAddr(instance, name);
}

}  // namespace

vulkan::Device open_device(std::string_view pose, const std::vector<std::string>& features) {
    const char* wanted = std::getenv("FRAMELOOM_TEST_DEVICE");
    const vulkan::DeviceOptions options{.device = wanted ? wanted : "", .validate = true, .features = features};
    if (pose.empty()) return vulkan::Device(vkGetInstanceProcAddr, options);
    const auto [variable, path] = layer_search_path();
    setenv(variable, path.c_str(), 1);
    setenv("FRAMELOOM_LAYER_POSE", std::string(pose).c_str(), 1);
    return vulkan::Device(posing_loader, options);
}

std::string pose_variables(std::string_view pose) {
    const auto [variable, path] = layer_search_path();
    return concat(variable, "='", path, "' VK_INSTANCE_LAYERS=", pose_layer, " FRAMELOOM_LAYER_POSE=", pose, " ");
}

}  // namespace frameloom::test
