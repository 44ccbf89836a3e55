#include "vulkan/device/features.hpp"

#include <algorithm>

#include "vulkan/device/physical_device.hpp"

namespace frameloom::vulkan {
namespace {

struct OptionalFeature {
    const char* name;
    VkBool32& (*in)(FeatureChain&);
    bool Features::*flag = nullptr;  // Null if a host states it by name.
};

#define FRAMELOOM_FEATURE(group, name) #name, [](FeatureChain& chain) -> VkBool32& { return chain.group.name; }

constexpr OptionalFeature optional_features[] = {
    {FRAMELOOM_FEATURE(v10.features, fragmentStoresAndAtomics)},
    {FRAMELOOM_FEATURE(v10.features, geometryShader)},  // For gl_PrimitiveID and gl_Layer.
    {FRAMELOOM_FEATURE(v10.features, imageCubeArray)},
    {FRAMELOOM_FEATURE(v10.features, independentBlend)},
    {FRAMELOOM_FEATURE(v10.features, sampleRateShading), &Features::sample_rate_shading},
    {FRAMELOOM_FEATURE(v10.features, shaderClipDistance)},
    {FRAMELOOM_FEATURE(v10.features, shaderCullDistance)},
    {FRAMELOOM_FEATURE(v10.features, shaderFloat64), &Features::float64},
    {FRAMELOOM_FEATURE(v10.features, shaderImageGatherExtended), &Features::gather_extended},
    {FRAMELOOM_FEATURE(v10.features, shaderInt16), &Features::int16},
    {FRAMELOOM_FEATURE(v10.features, shaderInt64), &Features::int64},
    {FRAMELOOM_FEATURE(v10.features, shaderResourceMinLod)},
    {FRAMELOOM_FEATURE(v10.features, shaderStorageImageExtendedFormats), &Features::storage_extended_formats},
    {FRAMELOOM_FEATURE(v10.features, shaderStorageImageWriteWithoutFormat), &Features::storage_write_without_format},
    {FRAMELOOM_FEATURE(v11, storageBuffer16BitAccess), &Features::storage_16bit},
    {FRAMELOOM_FEATURE(v11, storageInputOutput16)},
    {FRAMELOOM_FEATURE(v11, storagePushConstant16)},
    {FRAMELOOM_FEATURE(v11, uniformAndStorageBuffer16BitAccess), &Features::storage_16bit},
    {FRAMELOOM_FEATURE(v12, hostQueryReset), &Features::host_query_reset},
    {FRAMELOOM_FEATURE(v12, scalarBlockLayout)},
    {FRAMELOOM_FEATURE(v12, shaderFloat16), &Features::float16},
    {FRAMELOOM_FEATURE(v12, shaderInt8), &Features::int8},
    {FRAMELOOM_FEATURE(v12, shaderSubgroupExtendedTypes), &Features::subgroup_extended_types},
    {FRAMELOOM_FEATURE(v12, storageBuffer8BitAccess)},
    {FRAMELOOM_FEATURE(v12, storagePushConstant8)},
    {FRAMELOOM_FEATURE(v12, subgroupBroadcastDynamicId)},
    {FRAMELOOM_FEATURE(v12, uniformAndStorageBuffer8BitAccess)},
    {FRAMELOOM_FEATURE(v12, uniformBufferStandardLayout)},
    {FRAMELOOM_FEATURE(v12, vulkanMemoryModel)},
    {FRAMELOOM_FEATURE(v12, vulkanMemoryModelDeviceScope)},
    {FRAMELOOM_FEATURE(v13, computeFullSubgroups)},
    {FRAMELOOM_FEATURE(v13, maintenance4)},
    {FRAMELOOM_FEATURE(v13, shaderDemoteToHelperInvocation), &Features::demote_to_helper},
    {FRAMELOOM_FEATURE(v13, shaderIntegerDotProduct), &Features::integer_dot_product},
    {FRAMELOOM_FEATURE(v13, shaderTerminateInvocation)},
    {FRAMELOOM_FEATURE(v13, shaderZeroInitializeWorkgroupMemory)},
    {FRAMELOOM_FEATURE(subset, events)},
    {FRAMELOOM_FEATURE(subset, imageView2DOn3DImage)},
    {FRAMELOOM_FEATURE(subset, multisampleArrayImage)},
    {FRAMELOOM_FEATURE(subset, shaderSampleRateInterpolationFunctions)},
};

#undef FRAMELOOM_FEATURE

void add_properties(const PhysicalDevice& device, std::vector<std::string>& names) {
    VkPhysicalDeviceFloatControlsProperties floats{.sType =
                                                       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    VkPhysicalDeviceSubgroupProperties subgroups{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
        .pNext = &floats,
    };
    device.read_properties(&subgroups);
    const auto add = [&](VkFlags holds, const char* name) {
        if (holds != 0) names.emplace_back(name);
    };
    add(subgroups.supportedStages & VK_SHADER_STAGE_VERTEX_BIT, "subgroups in vertex shaders");
    add(subgroups.supportedStages & VK_SHADER_STAGE_FRAGMENT_BIT, "subgroups in fragment shaders");
    add(subgroups.quadOperationsInAllStages, "quadOperationsInAllStages");
#define FRAMELOOM_OPERATIONS(kind) \
    add(subgroups.supportedOperations& VK_SUBGROUP_FEATURE_##kind##_BIT, "VK_SUBGROUP_FEATURE_" #kind "_BIT")
    FRAMELOOM_OPERATIONS(VOTE);
    FRAMELOOM_OPERATIONS(ARITHMETIC);
    FRAMELOOM_OPERATIONS(BALLOT);
    FRAMELOOM_OPERATIONS(SHUFFLE);
    FRAMELOOM_OPERATIONS(SHUFFLE_RELATIVE);
    FRAMELOOM_OPERATIONS(CLUSTERED);
    FRAMELOOM_OPERATIONS(QUAD);
#undef FRAMELOOM_OPERATIONS
#define FRAMELOOM_CONTROL(name) \
    add(floats.name##16, #name "16"), add(floats.name##32, #name "32"), add(floats.name##64, #name "64")
    FRAMELOOM_CONTROL(shaderDenormPreserveFloat);
    FRAMELOOM_CONTROL(shaderDenormFlushToZeroFloat);
    FRAMELOOM_CONTROL(shaderSignedZeroInfNanPreserveFloat);
    FRAMELOOM_CONTROL(shaderRoundingModeRTEFloat);
    FRAMELOOM_CONTROL(shaderRoundingModeRTZFloat);
#undef FRAMELOOM_CONTROL
}

// Hosts that were written before they could name features may have enabled any of these, and their shaders must run.
// Stores in fragment shaders came with the names.
void add_offered(const PhysicalDevice& device, std::vector<std::string>& names) {
    FeatureChain offered;
    device.read_features(offered);
    offered.v10.features.fragmentStoresAndAtomics = VK_FALSE;
    for (const OptionalFeature& feature : optional_features) {
        if (!feature.flag && feature.in(offered)) names.emplace_back(feature.name);
    }
}

PhysicalDevice physical_device_of(const DeviceHandles& device) {
    return {device.get_instance_proc_addr, device.instance, device.physical_device};
}

}  // namespace

Features enable_features(const PhysicalDevice& device, FeatureChain& enabled, std::vector<const char*>& names) {
    FeatureChain offered;
    if (device.is_subset()) {
        offered.link_subset();
        enabled.link_subset();
    }
    device.read_features(offered);
    enabled.subset = offered.subset;  // A host may expect any of these of a device.
    enabled.v13.dynamicRendering = enabled.v13.synchronization2 = enabled.v12.timelineSemaphore = VK_TRUE;

    Features features;
    for (const OptionalFeature& feature : optional_features) {
        feature.in(enabled) = feature.in(offered);
        if (feature.flag) {
            features.*feature.flag = feature.in(offered) == VK_TRUE;
        } else if (feature.in(offered)) {
            names.push_back(feature.name);
        }
    }
    return features;
}

bool Features::has(std::string_view name) const {
    return std::ranges::any_of(others, [&](const char* other) { return other == name; });
}

bool subset_allows(const DeviceHandles& device, std::string_view feature) {
    return device.features.has(feature) || !physical_device_of(device).is_subset();
}

std::vector<std::string> shader_features(const DeviceHandles& device) {
    std::vector<std::string> names(device.features.others.begin(), device.features.others.end());
    for (const OptionalFeature& feature : optional_features) {
        if (feature.flag && device.features.*feature.flag) names.emplace_back(feature.name);
    }
    if (device.features.others.empty()) add_offered(physical_device_of(device), names);
    constexpr const char* interpolation = "shaderSampleRateInterpolationFunctions";
    if (subset_allows(device, interpolation)) names.emplace_back(interpolation);
    add_properties(physical_device_of(device), names);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

}  // namespace frameloom::vulkan
