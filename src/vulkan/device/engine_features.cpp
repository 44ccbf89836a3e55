#include "vulkan/device/engine_features.hpp"

#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "vulkan/device/matrices.hpp"

namespace frameloom::vulkan {

struct EngineFeature {
    const char* name;
    VkBool32& (*in_core)(FeatureChain&) = nullptr;
    // Or else a member of an extension's struct.
    VkStructureType type{};
    std::size_t member = 0;
    std::array<const char*, 2> extensions{};
    const char* prerequisite = nullptr;
};

namespace {

#define FRAMELOOM_CORE(group, name) #name, [](FeatureChain& chain) -> VkBool32& { return chain.group.name; }
#define FRAMELOOM_EXTENSION(name, type) #name, nullptr, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type

constexpr EngineFeature engine_features[] = {
    {FRAMELOOM_CORE(v10.features, drawIndirectFirstInstance)},
    {FRAMELOOM_CORE(v10.features, multiDrawIndirect)},
    {FRAMELOOM_CORE(v10.features, shaderSampledImageArrayDynamicIndexing)},
    {FRAMELOOM_CORE(v11, multiview)},
    {FRAMELOOM_CORE(v11, shaderDrawParameters)},
    {FRAMELOOM_CORE(v12, bufferDeviceAddress)},
    {FRAMELOOM_CORE(v12, descriptorBindingPartiallyBound)},
    {FRAMELOOM_CORE(v12, descriptorBindingSampledImageUpdateAfterBind)},
    {FRAMELOOM_CORE(v12, descriptorBindingUpdateUnusedWhilePending)},
    {FRAMELOOM_CORE(v12, drawIndirectCount)},
    {FRAMELOOM_CORE(v12, runtimeDescriptorArray)},
    {FRAMELOOM_CORE(v12, separateDepthStencilLayouts)},
    {FRAMELOOM_CORE(v12, shaderSampledImageArrayNonUniformIndexing)},
    {FRAMELOOM_EXTENSION(taskShader, MESH_SHADER_FEATURES_EXT), 0, {"VK_EXT_mesh_shader"}, "meshShader"},
    {FRAMELOOM_EXTENSION(meshShader, MESH_SHADER_FEATURES_EXT), 1, {"VK_EXT_mesh_shader"}},
    {FRAMELOOM_EXTENSION(accelerationStructure, ACCELERATION_STRUCTURE_FEATURES_KHR),
     0,
     {"VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"},
     "bufferDeviceAddress"},
    {FRAMELOOM_EXTENSION(rayQuery, RAY_QUERY_FEATURES_KHR), 0, {"VK_KHR_ray_query"}, "accelerationStructure"},
    {FRAMELOOM_EXTENSION(rayTracingPipeline, RAY_TRACING_PIPELINE_FEATURES_KHR),
     0,
     {"VK_KHR_ray_tracing_pipeline"},
     "accelerationStructure"},
    {FRAMELOOM_EXTENSION(attachmentFragmentShadingRate, FRAGMENT_SHADING_RATE_FEATURES_KHR),
     2,
     {"VK_KHR_fragment_shading_rate"}},
    {FRAMELOOM_EXTENSION(conditionalRendering, CONDITIONAL_RENDERING_FEATURES_EXT),
     0,
     {"VK_EXT_conditional_rendering"}},
    {matrix_feature, nullptr, matrix_features_type, 0, {"VK_KHR_cooperative_matrix"}},
};

#undef FRAMELOOM_CORE
#undef FRAMELOOM_EXTENSION

const EngineFeature& engine_feature(std::string_view name) {
    std::string known;
    for (const EngineFeature& feature : engine_features) {
        if (feature.name == name) return feature;
        known += concat(known.empty() ? "" : ", ", feature.name);
    }
    throw Error(ErrorCode::invalid_argument, concat("cannot ask for the feature '", name, "'; the names are ", known));
}

void add_once(std::vector<const char*>& names, const char* name) {
    if (name && std::ranges::count(names, std::string_view(name)) == 0) names.push_back(name);
}

}  // namespace

EngineFeatures::EngineFeatures(const PhysicalDevice& device, std::span<const std::string> wanted, FeatureChain& enabled,
                               std::vector<const char*>& names, std::vector<const char*>& extensions)
    : device_(device), enabled_(enabled), names_(names), extensions_(extensions) {
    for (const std::string& name : wanted) enable(name);
}

bool EngineFeatures::enable(std::string_view name) {
    const EngineFeature& feature = engine_feature(name);
    if (feature.prerequisite && !enable(feature.prerequisite)) return false;
    if (feature.in_core) {
        FeatureChain offered;
        device_.read_features(offered);
        if (!feature.in_core(offered)) return false;
        feature.in_core(enabled_) = VK_TRUE;
    } else if (!enable_in_extension(feature)) {
        return false;
    }
    add_once(names_, feature.name);
    return true;
}

bool EngineFeatures::enable_in_extension(const EngineFeature& feature) {
    if (!has_extension(device_.extensions(), feature.extensions[0])) return false;
    Struct offered{feature.type};
    FeatureChain chain;
    chain.v10.pNext = &offered;
    device_.read_features(chain);
    if (!offered.members.at(feature.member)) return false;

    auto linked = std::ranges::find(structs_, feature.type, &Struct::type);
    if (linked == structs_.end()) {
        linked = structs_.insert(linked, {feature.type, enabled_.v10.pNext});
        enabled_.v10.pNext = &*linked;
    }
    linked->members.at(feature.member) = VK_TRUE;
    for (const char* extension : feature.extensions) add_once(extensions_, extension);
    return true;
}

}  // namespace frameloom::vulkan
