#include "shader/spirv/needs.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"

namespace frameloom::shader {
namespace {

using FeatureNames = std::set<std::string>;

struct AllowedCapability {
    spv::Capability capability;
    const char* feature = nullptr;  // Null if Vulkan 1.3 always has it, or if it depends on how it is used.
};

constexpr AllowedCapability allowed_capabilities[] = {
    {spv::CapabilityMatrix},
    {spv::CapabilityShader},
    {spv::CapabilityImageQuery},
    {spv::CapabilityDerivativeControl},
    {spv::CapabilityDeviceGroup},
    {spv::CapabilityShaderNonUniform},
    {spv::CapabilityStorageImageExtendedFormats},
    {spv::CapabilityStorageImageReadWithoutFormat},
    {spv::CapabilityStorageImageWriteWithoutFormat},
    // No pass binds these, but a shader may declare one that it does not use.
    {spv::CapabilitySampled1D},
    {spv::CapabilityImage1D},
    {spv::CapabilitySampledBuffer},
    {spv::CapabilityImageBuffer},
    {spv::CapabilityInputAttachment},
    {spv::CapabilitySampledCubeArray, "imageCubeArray"},
    {spv::CapabilityImageCubeArray, "imageCubeArray"},

    {spv::CapabilityFloat16, "shaderFloat16"},
    {spv::CapabilityFloat64, "shaderFloat64"},
    {spv::CapabilityInt8, "shaderInt8"},
    {spv::CapabilityInt16, "shaderInt16"},
    {spv::CapabilityInt64, "shaderInt64"},
    {spv::CapabilityDotProduct, "shaderIntegerDotProduct"},
    {spv::CapabilityDotProductInputAll, "shaderIntegerDotProduct"},
    {spv::CapabilityDotProductInput4x8Bit, "shaderIntegerDotProduct"},
    {spv::CapabilityDotProductInput4x8BitPacked, "shaderIntegerDotProduct"},
    {spv::CapabilityDenormPreserve},
    {spv::CapabilityDenormFlushToZero},
    {spv::CapabilitySignedZeroInfNanPreserve},
    {spv::CapabilityRoundingModeRTE},
    {spv::CapabilityRoundingModeRTZ},

    {spv::CapabilityStorageBuffer16BitAccess, "storageBuffer16BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"},
    {spv::CapabilityStoragePushConstant16, "storagePushConstant16"},
    {spv::CapabilityStorageInputOutput16, "storageInputOutput16"},
    {spv::CapabilityStorageBuffer8BitAccess, "storageBuffer8BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"},
    {spv::CapabilityStoragePushConstant8, "storagePushConstant8"},
    {spv::CapabilityVulkanMemoryModel, "vulkanMemoryModel"},
    {spv::CapabilityVulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"},

    {spv::CapabilityImageGatherExtended, "shaderImageGatherExtended"},
    {spv::CapabilityMinLod, "shaderResourceMinLod"},
    {spv::CapabilityGeometry, "geometryShader"},
    {spv::CapabilityClipDistance, "shaderClipDistance"},
    {spv::CapabilityCullDistance, "shaderCullDistance"},
    {spv::CapabilitySampleRateShading, "sampleRateShading"},
    {spv::CapabilityInterpolationFunction, "sampleRateShading"},
    {spv::CapabilityInterpolationFunction, "shaderSampleRateInterpolationFunctions"},
    {spv::CapabilityDemoteToHelperInvocation, "shaderDemoteToHelperInvocation"},

    {spv::CapabilityGroupNonUniform},
    {spv::CapabilityGroupNonUniformVote, "VK_SUBGROUP_FEATURE_VOTE_BIT"},
    {spv::CapabilityGroupNonUniformArithmetic, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"},
    {spv::CapabilityGroupNonUniformBallot, "VK_SUBGROUP_FEATURE_BALLOT_BIT"},
    {spv::CapabilityGroupNonUniformShuffle, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"},
    {spv::CapabilityGroupNonUniformShuffleRelative, "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"},
    {spv::CapabilityGroupNonUniformClustered, "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"},
    {spv::CapabilityGroupNonUniformQuad, "VK_SUBGROUP_FEATURE_QUAD_BIT"},
};

// These are part of Vulkan 1.3. Any other needs an extension of the device.
constexpr std::string_view allowed_extensions[] = {
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_EXT_descriptor_indexing",
    "SPV_KHR_16bit_storage",
    "SPV_KHR_8bit_storage",
    "SPV_KHR_device_group",
    "SPV_KHR_float_controls",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_terminate_invocation",
    "SPV_KHR_vulkan_memory_model",
};

// The width of the floats follows the name.
constexpr std::pair<spv::ExecutionMode, const char*> float_controls[] = {
    {spv::ExecutionModeDenormPreserve, "shaderDenormPreserveFloat"},
    {spv::ExecutionModeDenormFlushToZero, "shaderDenormFlushToZeroFloat"},
    {spv::ExecutionModeSignedZeroInfNanPreserve, "shaderSignedZeroInfNanPreserveFloat"},
    {spv::ExecutionModeRoundingModeRTE, "shaderRoundingModeRTEFloat"},
    {spv::ExecutionModeRoundingModeRTZ, "shaderRoundingModeRTZFloat"},
};

void add_capability_needs(const Module& module, FeatureNames& features) {
    for (const Instruction& needed : module.capabilities) {
        bool is_allowed = false;
        for (const auto& [capability, feature] : allowed_capabilities) {
            if (needed[0] != capability) continue;
            is_allowed = true;
            if (feature) features.insert(feature);
        }
        if (!is_allowed) {
            refuse(concat("it needs the SPIR-V capability ", capability_name(needed[0]), ", which no pass can have"));
        }
    }
    for (const Instruction& extension : module.extensions) {
        if (std::ranges::count(allowed_extensions, extension.text(0)) > 0) continue;
        refuse(concat("it needs the extension ", extension.text(0), ", which no pass can have"));
    }
    // glslang 16 imports a vendor's instructions without declaring their extension.
    for (const Instruction& set : module.imports) {
        if (set.text(0) == "GLSL.std.450") continue;
        refuse(concat("it needs the extension ", set.text(0), ", which no pass can have"));
    }
    for (const Instruction& mode : module.modes) {
        for (const auto& [control, name] : float_controls) {
            if (mode[1] == control) features.insert(concat(name, mode[2]));
        }
    }
}

bool is_extended_type(const Index& index, const Instruction& type) {
    const Instruction& scalar = type.op == spv::OpTypeVector ? index[type[0]] : type;
    return (scalar.op == spv::OpTypeInt && scalar[0] != 32) || (scalar.op == spv::OpTypeFloat && scalar[0] == 16);
}

void add_subgroup_needs(const Module& module, const Index& index, ShaderKind kind, FeatureNames& features) {
    for (const Instruction& needed : module.capabilities) {
        if (!is_subgroup_capability(needed[0]) || kind == ShaderKind::compute) continue;
        features.insert(kind == ShaderKind::vertex ? "subgroups in vertex shaders" : "subgroups in fragment shaders");
        if (kind == ShaderKind::vertex && needed[0] == spv::CapabilityGroupNonUniformQuad)
            features.insert("quadOperationsInAllStages");
    }
    for (const Instruction& operation : module.code) {
        if (operation.op < spv::OpGroupNonUniformElect || operation.op > spv::OpGroupNonUniformQuadSwap) continue;
        for (const Operand& operand : operation.operands) {
            if (operand.is_id && is_extended_type(index, index[index[operand.word].type]))
                features.insert("shaderSubgroupExtendedTypes");
        }
        const bool broadcasts =
            operation.op == spv::OpGroupNonUniformBroadcast || operation.op == spv::OpGroupNonUniformQuadBroadcast;
        if (broadcasts && index[operation[2]].op != spv::OpConstant && index[operation[2]].op != spv::OpSpecConstant)
            features.insert("subgroupBroadcastDynamicId");
    }
}

// Vulkan lets shared variables take as much as they would in a buffer of the std430 layout, and no more.
class SharedMemory {
public:
    SharedMemory(const Module& module, const Index& index) : index_(index) {
        for (const Instruction& global : module.globals) {
            if (global.type == 0) footprints_[global.result] = measure(global);
            if (global.op != spv::OpVariable || global[0] != spv::StorageClassWorkgroup) continue;
            if (index.uses(global.result).empty()) continue;
            append(total_, footprints_[index.pointee(global).result]);
            is_zeroed |= global.operands.size() > 1;
        }
    }

    [[nodiscard]] Word bytes() const { return static_cast<Word>(total_.bytes); }

    bool is_zeroed = false;

private:
    static constexpr std::uint64_t most_bytes = 1U << 31;

    struct Footprint {
        std::uint64_t bytes = 0;
        std::uint64_t alignment = 1;

        [[nodiscard]] std::uint64_t aligned(std::uint64_t offset) const {
            return (offset + alignment - 1) / alignment * alignment;
        }
        [[nodiscard]] Footprint times(std::uint64_t count) const {
            return {std::min(aligned(bytes) * count, most_bytes), alignment};
        }
    };

    static void append(Footprint& whole, const Footprint& part) {
        whole = {std::min(part.aligned(whole.bytes) + part.bytes, most_bytes),
                 std::max(whole.alignment, part.alignment)};
    }

    Footprint measure(const Instruction& type) {
        switch (type.op) {
            case spv::OpTypeInt:
            case spv::OpTypeFloat:
                return {type[0] / 8, std::max(type[0] / 8, 1U)};
            case spv::OpTypeVector: {
                const Footprint scalar = footprints_[type[0]];
                return {scalar.bytes * type[1], scalar.alignment * (type[1] == 2 ? 2 : 4)};
            }
            case spv::OpTypeMatrix:
                return footprints_[type[0]].times(type[1]);
            case spv::OpTypeArray:
                return footprints_[type[0]].times(value_of(index_[type[1]]));
            case spv::OpTypeStruct: {
                Footprint whole;
                for (const Operand& member : type.operands) append(whole, footprints_[member.word]);
                return whole.times(1);
            }
            default:
                return {4, 4};
        }
    }

    // Nothing specializes a pass's constants, so they keep their defaults. A length that is more than a sum, difference
    // or product of those counts as one.
    Word value_of(const Instruction& constant) {
        if (constant.op == spv::OpConstant || constant.op == spv::OpSpecConstant) return constant[0];
        if (constant.op != spv::OpSpecConstantOp || ++operations_ > 256) return 1;
        const auto operand = [&](std::size_t number) { return value_of(index_[constant[number]]); };
        switch (constant[0]) {
            case spv::OpIAdd:
                return operand(1) + operand(2);
            case spv::OpISub:
                return operand(1) - operand(2);
            case spv::OpIMul:
                return operand(1) * operand(2);
            case spv::OpCompositeExtract: {
                const Instruction& vector = index_[constant[1]];
                const bool has_part = vector.op == spv::OpSpecConstantComposite && constant.operands.size() == 3 &&
                                      constant[2] < vector.operands.size();
                return has_part ? value_of(index_[vector[constant[2]]]) : 1;
            }
            default:
                return 1;
        }
    }

    const Index& index_;
    std::unordered_map<Id, Footprint> footprints_;
    Footprint total_;
    int operations_ = 0;
};

}  // namespace

void find_needs(const Module& module, const Index& index, Shader& shader) {
    FeatureNames features;
    add_capability_needs(module, features);
    add_subgroup_needs(module, index, shader.kind, features);
    if (shader.layout == BlockLayout::std430_uniforms) features.insert("uniformBufferStandardLayout");
    if (shader.layout == BlockLayout::scalar) features.insert("scalarBlockLayout");
    if (shader.kind == ShaderKind::fragment && shader.writes_storage()) features.insert("fragmentStoresAndAtomics");

    const SharedMemory shared(module, index);
    shader.shared_bytes = shared.bytes();
    if (shared.is_zeroed) features.insert("shaderZeroInitializeWorkgroupMemory");
    shader.features.assign(features.begin(), features.end());
}

}  // namespace frameloom::shader
