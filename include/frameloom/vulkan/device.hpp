#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace frameloom::vulkan {

/// One of the host's queues. The host must not use it on another thread while the backend submits.
struct DeviceQueue {
    VkQueue queue = VK_NULL_HANDLE;
    std::uint32_t family = 0;
};

/// The optional features that the device and its instance were created with. Vulkan cannot be asked which those
/// are, so the host says; leaving one out only turns off what depends on it.
struct Features {
    bool debug_utils = false;                   ///< `VK_EXT_debug_utils`, for names and labels.
    bool host_query_reset = false;              ///< `hostQueryReset`, for GPU times.
    bool storage_extended_formats = false;      ///< `shaderStorageImageExtendedFormats`.
    bool storage_write_without_format = false;  ///< `shaderStorageImageWriteWithoutFormat`.
    bool float16 = false;                       ///< `shaderFloat16`.
    bool int16 = false;                         ///< `shaderInt16`.
    bool storage_16bit = false;                 ///< `storageBuffer16BitAccess`, `uniformAndStorageBuffer16BitAccess`.
    bool subgroup_extended_types = false;       ///< `shaderSubgroupExtendedTypes`.
    bool float64 = false;                       ///< `shaderFloat64`.
    bool int8 = false;                          ///< `shaderInt8`.
    bool int64 = false;                         ///< `shaderInt64`.
    bool integer_dot_product = false;           ///< `shaderIntegerDotProduct`.
    bool gather_extended = false;               ///< `shaderImageGatherExtended`.
    bool demote_to_helper = false;              ///< `shaderDemoteToHelperInvocation`.
    bool sample_rate_shading = false;           ///< `sampleRateShading`.
    /// Any others, by Vulkan's names for them, as in "fragmentStoresAndAtomics". They must last as the handles do.
    /// With no names, shaders are trusted with any that the device offers, but for that one.
    std::span<const char* const> others;

    /// Whether `others` has that name.
    [[nodiscard]] bool has(std::string_view name) const;
};

/// The raw handles that a backend borrows. They must outlive it, and everything made through it.
///
/// Instance and device must be of Vulkan 1.3, with `dynamicRendering`, `synchronization2` and `timelineSemaphore`
/// enabled. Only the graphics queue is required: work for a queue left empty goes to the one that its comment names.
struct DeviceHandles {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    DeviceQueue graphics;
    DeviceQueue compute;   ///< Else `graphics`.
    DeviceQueue transfer;  ///< Else `graphics`.
    DeviceQueue readback;  ///< Else `transfer`.
    Features features;
};

/// A device that the driver offers.
struct DeviceSummary {
    std::uint32_t index = 0;
    std::string name;
    std::string kind;    ///< "discrete GPU", "integrated GPU", "virtual GPU", "CPU" or "other".
    std::string driver;  ///< Its name and version.
    std::string vulkan_version;
    std::uint64_t memory_bytes = 0;  ///< Of its largest device-local heap.
    std::string problem;             ///< Why Frameloom cannot use it. Empty if it can.
    bool is_default = false;         ///< Whether `Device` picks it when none is named.
};

/// Every device, in the driver's order. Throws `unsupported`, saying what to install, if there is none.
[[nodiscard]] std::vector<DeviceSummary> list_devices(PFN_vkGetInstanceProcAddr loader);

struct DeviceOptions {
    /// An index from `list_devices`, or part of a name in any case. If empty, the most capable kind is picked.
    std::string device;
    bool validate = false;  ///< Turns on the Khronos layer with synchronization validation.
    std::vector<std::string> instance_extensions;
    std::vector<std::string> device_extensions;
    /// An engine's features, by Vulkan's names, as in "meshShader". Those that the device offers are enabled, with
    /// their extensions, and listed in `Features::others`. The manual has the names; another is an `invalid_argument`.
    std::vector<std::string> features{};
};

/// An instance and a device for a host that has none, with a queue for each kind of work that the hardware can run
/// apart, and every feature that it offers and that a chain can use. It must outlive the backends that borrow it.
class Device {
public:
    /// `loader` is `vkGetInstanceProcAddr`, however the host got it. Throws `unsupported`, saying what to install, if
    /// there is no driver, no usable device or no validation layer; `invalid_argument` if `options.device` names none.
    explicit Device(PFN_vkGetInstanceProcAddr loader, const DeviceOptions& options = {});
    ~Device();
    Device(Device&&) noexcept;
    Device& operator=(Device&&) noexcept;

    [[nodiscard]] const DeviceHandles& handles() const;
    [[nodiscard]] const DeviceSummary& summary() const;

    /// The validation layer's errors and warnings since the last call, up to a thousand. Nothing is printed.
    [[nodiscard]] std::vector<std::string> take_findings();

    /// Whether the layer is on, and new enough to see hazards between draws and between submissions.
    [[nodiscard]] bool validates_strictly() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace frameloom::vulkan
