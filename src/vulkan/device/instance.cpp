#include "vulkan/device/instance.hpp"

#include <algorithm>
#include <array>

#include "frameloom/core/error.hpp"
#include "frameloom/vulkan/functions.hpp"

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
constexpr std::size_t max_findings = 1000;

// VK_EXT_layer_settings, which is newer than the oldest headers that we build with.
constexpr const char* layer_settings_extension = "VK_EXT_layer_settings";

struct BooleanLayerSetting {
    const char* layer = validation_layer;
    const char* name = nullptr;
    std::int32_t type = 0;
    std::uint32_t count = 1;
    const VkBool32* value = nullptr;
};

struct LayerSettings {
    std::int32_t type = 1000496000;
    const void* next = nullptr;
    std::uint32_t count = 0;
    const BooleanLayerSetting* settings = nullptr;
};

constexpr VkBool32 setting_on = VK_TRUE;
constexpr VkBool32 setting_off = VK_FALSE;

// Without the heuristic the layer ignores what shaders read and write, and so misses most hazards.
constexpr std::array<BooleanLayerSetting, 3> strict_settings{{
    {.name = "validate_sync", .value = &setting_on},
    {.name = "syncval_shader_accesses_heuristic", .value = &setting_on},
    {.name = "enable_message_limit", .value = &setting_off},
}};

std::vector<VkExtensionProperties> instance_extensions(PFN_vkGetInstanceProcAddr loader, const char* layer) {
    const auto query = FRAMELOOM_LOAD(loader, VK_NULL_HANDLE, vkEnumerateInstanceExtensionProperties);
    return enumerate<VkExtensionProperties>([&](auto... out) { query(layer, out...); });
}

[[noreturn]] void throw_no_layer() {
    throw Error(
        ErrorCode::unsupported,
        "the Vulkan validation layer is missing or does not load; on Debian or Ubuntu install vulkan-validationlayers");
}

}  // namespace

bool has_extension(const std::vector<VkExtensionProperties>& offered, std::string_view name) {
    return std::any_of(offered.begin(), offered.end(), [&](const auto& one) { return one.extensionName == name; });
}

void throw_no_driver() {
    throw Error(ErrorCode::unsupported,
                "no Vulkan driver was found; install your GPU's Vulkan driver, or on Debian or Ubuntu "
                "mesa-vulkan-drivers, which also has lavapipe for machines without a GPU");
}

Instance::Instance(PFN_vkGetInstanceProcAddr get_address, const DeviceOptions& options) : loader_(get_address) {
    if (!loader_) throw Error(ErrorCode::invalid_argument, "the loader is null; pass vkGetInstanceProcAddr");

    const auto offered = instance_extensions(loader_, nullptr);
    std::vector<const char*> extensions;
    for (const auto& name : options.instance_extensions) {
        if (!has_extension(offered, name)) {
            throw Error(ErrorCode::unsupported, concat("no Vulkan driver here offers the instance extension ", name));
        }
        extensions.push_back(name.c_str());
    }
    debug_utils_ = options.validate || has_extension(offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (debug_utils_) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    // Without it the loader hides drivers that are not fully conformant, such as MoltenVK.
    constexpr const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    lists_portability_drivers_ = has_extension(offered, portability);
    if (lists_portability_drivers_) extensions.push_back(portability);

    create(std::move(extensions), options.validate);
    if (options.validate) listen();
}

void Instance::create(std::vector<const char*> extensions, bool validate) {
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "Frameloom",
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    if (lists_portability_drivers_) info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    const LayerSettings new_switches{.count = strict_settings.size(), .settings = strict_settings.data()};
    const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT old_switches{
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
    };
    if (validate) {
        strict_ = has_extension(instance_extensions(loader_, validation_layer), layer_settings_extension);
        // The layer reads its settings without that extension being enabled, and older loaders refuse its name.
        if (!strict_) extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
        info.pNext = strict_ ? static_cast<const void*>(&new_switches) : &old_switches;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
    }
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();

    const VkResult result = FRAMELOOM_LOAD(loader_, VK_NULL_HANDLE, vkCreateInstance)(&info, nullptr, &instance_);
    // Every other extension was seen on offer, so a missing one is the layer's.
    if (result == VK_ERROR_LAYER_NOT_PRESENT || (validate && result == VK_ERROR_EXTENSION_NOT_PRESENT))
        throw_no_layer();
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw_no_driver();
    check(result, "create a Vulkan instance");
}

void Instance::listen() {
    const VkDebugUtilsMessengerCreateInfoEXT info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = this,
    };
    const VkResult result =
        FRAMELOOM_LOAD(loader_, instance_, vkCreateDebugUtilsMessengerEXT)(instance_, &info, nullptr, &messenger_);
    // The constructor is about to throw, so the destructor will not run.
    if (result != VK_SUCCESS) FRAMELOOM_LOAD(loader_, instance_, vkDestroyInstance)(instance_, nullptr);
    check(result, "listen to the validation layer");
}

Instance::~Instance() {
    if (messenger_) FRAMELOOM_LOAD(loader_, instance_, vkDestroyDebugUtilsMessengerEXT)(instance_, messenger_, nullptr);
    FRAMELOOM_LOAD(loader_, instance_, vkDestroyInstance)(instance_, nullptr);
}

VkBool32 Instance::on_message(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* self) {
    // The loader itself provokes this one, while it sets a device up.
    const std::string_view id = data->pMessageIdName ? data->pMessageIdName : "";
    if (id == "WARNING-vkGetDeviceProcAddr-device") return VK_FALSE;

    auto& instance = *static_cast<Instance*>(self);
    const std::lock_guard lock(instance.mutex_);
    if (instance.findings_.size() < max_findings) {
        instance.findings_.push_back(concat(id, ": ", data->pMessage));
    }
    return VK_FALSE;
}

std::vector<std::string> Instance::take_findings() {
    const std::lock_guard lock(mutex_);
    return std::exchange(findings_, {});
}

}  // namespace frameloom::vulkan
