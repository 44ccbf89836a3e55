#include "shader/spirv/analysis.hpp"

#include <algorithm>
#include <unordered_set>

#include <spirv/unified1/GLSL.std.450.h>

#include "core/text.hpp"
#include "shader/lower/rewrite.hpp"
#include "shader/spirv/decisions.hpp"

namespace frameloom::shader {
namespace {

// Those that mean the same in a dispatch as in a draw. All others keep a shader a draw, future ones included.
constexpr spv::Capability stage_neutral_capabilities[] = {
    spv::CapabilityMatrix,
    spv::CapabilityShader,
    spv::CapabilityImageQuery,
    spv::CapabilityImageGatherExtended,
    spv::CapabilityFloat16,
    spv::CapabilityFloat64,
    spv::CapabilityInt8,
    spv::CapabilityInt16,
    spv::CapabilityInt64,
    spv::CapabilityDerivativeControl,
    spv::CapabilityStorageImageExtendedFormats,
    spv::CapabilityStorageImageReadWithoutFormat,
    spv::CapabilityStorageImageWriteWithoutFormat,
};

constexpr std::array<float, 2> no_offset{};

std::string_view fragment_feature(const Instruction& instruction, const Index& index) {
    if (is_derivative(instruction)) return "derivatives";
    switch (instruction.op) {
        case spv::OpImageQueryLod:
            return "derivatives, in textureQueryLod";
        case spv::OpKill:
        case spv::OpTerminateInvocation:
        case spv::OpDemoteToHelperInvocation:
            return "discard";
        case spv::OpControlBarrier:
        case spv::OpMemoryBarrier:
            return "a barrier";
        case spv::OpExtInst:
            if (index[instruction[0]].text(0) != "GLSL.std.450") return "a vendor's instructions";
            if (instruction[1] < GLSLstd450InterpolateAtCentroid) return {};
            return instruction[1] <= GLSLstd450InterpolateAtOffset ? "interpolateAt" : "";
        default:
            return {};
    }
}

std::string draw_only_variable(const Instruction& variable, const Index& index, Inputs inputs) {
    if (variable[0] != spv::StorageClassInput && variable[0] != spv::StorageClassOutput) return {};
    if (index.uses(variable.result).empty()) return {};
    const auto built_in = index.decoration(variable.result, spv::DecorationBuiltIn);
    if (!built_in && inputs == Inputs::varyings) return {};
    const bool is_located = index.decoration(variable.result, spv::DecorationLocation).has_value();
    if (built_in ? *built_in != spv::BuiltInFragCoord : !is_located) {
        const std::string name = index.name(variable.result);
        return concat("it uses ", name.empty() ? "a built-in variable of the rasterizer" : name);
    }
    return index.decoration(variable.result, spv::DecorationFlat) ? "its UV is flat" : "";
}

// What a value is known to be in every invocation.
enum class Meaning { unknown, uv, frag_coord, texel };

// Follows the fragment's own position through variables and calls.
class PositionFlow {
public:
    PositionFlow(const Module& module, const Index& index) : index_(index) {
        Id function = 0;
        for (const Instruction& instruction : module.code) {
            if (instruction.op == spv::OpFunction) function = instruction.result;
            if (instruction.op == spv::OpReturnValue) returned_[function].push_back(instruction[0]);
            if (instruction.op != spv::OpFunctionParameter) continue;
            owners_[instruction.result] = {function, parameters_[function].size()};
            parameters_[function].push_back(instruction.result);
        }
    }

    // For a pointer, the meaning of what it points to.
    Meaning of(Id value) {
        // A value that depends on itself finds this entry and stays unknown.
        const auto [known, is_new] = meanings_.try_emplace(value, Meaning::unknown);
        if (!is_new || depth_ == max_depth) return known->second;
        ++depth_;
        const Meaning meaning = derive(index_[value]);
        --depth_;
        return meanings_[value] = meaning;
    }

private:
    static constexpr int max_depth = 64;

    Meaning derive(const Instruction& value) {
        switch (value.op) {
            case spv::OpLoad:
                return of(value[0]);
            case spv::OpVectorShuffle:
                return value.operands.size() == 4 && value[2] == 0 && value[3] == 1 ? of(value[0]) : Meaning::unknown;
            case spv::OpFAdd:
                return uv_offset(value, index_) == no_offset ? of(value[0]) : Meaning::unknown;
            case spv::OpFunctionCall:
                return common(returned_[value[0]]);
            case spv::OpConvertFToS:
                return of(value[0]) == Meaning::frag_coord ? Meaning::texel : Meaning::unknown;
            case spv::OpVariable:
                return of_variable(value);
            case spv::OpFunctionParameter:
                return of_parameter(value);
            default:
                return Meaning::unknown;
        }
    }

    Meaning of_variable(const Instruction& variable) {
        if (variable[0] == spv::StorageClassInput) {
            if (index_.decoration(variable.result, spv::DecorationFlat)) return Meaning::unknown;
            if (index_.decoration(variable.result, spv::DecorationLocation)) return Meaning::uv;
            const auto built_in = index_.decoration(variable.result, spv::DecorationBuiltIn);
            return built_in == spv::BuiltInFragCoord ? Meaning::frag_coord : Meaning::unknown;
        }
        if (variable.operands.size() > 1) return Meaning::unknown;  // It has an initializer.
        std::vector<Id> stored;
        for (const Index::Use& use : index_.uses(variable.result)) {
            if (use.by->op == spv::OpStore && use.operand == 0) {
                stored.push_back((*use.by)[1]);
            } else if (!only_reads(use)) {
                return Meaning::unknown;
            }
        }
        return common(stored);
    }

    Meaning of_parameter(const Instruction& parameter) {
        if (index_[parameter.type].op == spv::OpTypePointer && !is_read_only(parameter.result)) return Meaning::unknown;
        const auto [function, position] = owners_.at(parameter.result);
        std::vector<Id> arguments;
        for (const Index::Use& call : index_.uses(function)) {
            if (call.by->op == spv::OpFunctionCall) arguments.push_back((*call.by)[position + 1]);
        }
        return common(arguments);
    }

    Meaning common(const std::vector<Id>& values) {
        const Meaning first = values.empty() ? Meaning::unknown : of(values.front());
        const bool agree = std::all_of(values.begin(), values.end(), [&](Id value) { return of(value) == first; });
        return agree ? first : Meaning::unknown;
    }

    bool only_reads(const Index::Use& use) {
        if (use.by->op == spv::OpAccessChain) return is_read_only(use.by->result);
        if (use.by->op == spv::OpFunctionCall) return is_read_only(parameters_[(*use.by)[0]].at(use.operand - 1));
        return use.by->op == spv::OpLoad;
    }

    bool is_read_only(Id pointer) {
        const auto [known, is_new] = read_only_.try_emplace(pointer, false);
        if (!is_new || depth_ == max_depth) return known->second;
        ++depth_;
        const auto uses = index_.uses(pointer);
        const bool read_only = std::all_of(uses.begin(), uses.end(), [&](const auto& use) { return only_reads(use); });
        --depth_;
        return read_only_[pointer] = read_only;
    }

    const Index& index_;
    std::unordered_map<Id, std::vector<Id>> parameters_;
    std::unordered_map<Id, std::vector<Id>> returned_;
    std::unordered_map<Id, std::pair<Id, std::size_t>> owners_;
    std::unordered_map<Id, Meaning> meanings_;
    std::unordered_map<Id, bool> read_only_;
    int depth_ = 0;
};

bool samples_implicitly(const Instruction& instruction) {
    return instruction.op == spv::OpImageSampleImplicitLod || instruction.op == spv::OpImageSampleProjImplicitLod;
}

bool reads_texels(const Instruction& instruction) {
    return instruction.op >= spv::OpImageSampleImplicitLod && instruction.op <= spv::OpImageDrefGather;
}

std::vector<Id> variables_of(const Module& module, const Sampler& sampler) {
    std::vector<Id> variables;
    for (const Instruction& note : module.decorations) {
        if (note.op == spv::OpDecorate && note[1] == spv::DecorationBinding && note[2] == sampler.binding)
            variables.push_back(note[0]);
    }
    return variables;
}

// The instructions that a sampler's variables end up in.
std::vector<const Instruction*> find_consumers(const Index& index, std::vector<Id> pending) {
    std::vector<const Instruction*> consumers;
    while (!pending.empty()) {
        const Id value = pending.back();
        pending.pop_back();
        for (const Index::Use& use : index.uses(value)) {
            if (use.by->op == spv::OpLoad || use.by->op == spv::OpImage) {
                pending.push_back(use.by->result);
            } else {
                consumers.push_back(use.by);
            }
        }
    }
    return consumers;
}

bool reads_own_texel(const Instruction& read, const Index& index, PositionFlow& flow) {
    const bool is_fetch = read.op == spv::OpImageFetch;
    if (!is_fetch && read.op != spv::OpImageSampleImplicitLod && read.op != spv::OpImageSampleExplicitLod) return false;
    const Word level_operands = spv::ImageOperandsBiasMask | spv::ImageOperandsLodMask;
    if (read.operands.size() > 2 && (read[2] & ~level_operands) != 0) return false;
    return index.float_components(index[read.type]) == 4 &&
           flow.of(read[1]) == (is_fetch ? Meaning::texel : Meaning::uv);
}

}  // namespace

std::string find_draw_only_reason(const Module& module, const Index& index, Inputs inputs, Emulation emulation) {
    for (const Instruction& instruction : module.code) {
        if (emulation == Emulation::on && (is_derivative(instruction) || instruction.op == spv::OpKill ||
                                           instruction.op == spv::OpTerminateInvocation))
            continue;
        const std::string_view feature = fragment_feature(instruction, index);
        if (!feature.empty()) return concat("it uses ", feature);
    }
    for (const Instruction& global : module.globals) {
        std::string reason = global.op == spv::OpVariable ? draw_only_variable(global, index, inputs) : "";
        if (!reason.empty()) return reason;
    }
    for (const Instruction& mode : module.modes) {
        if (mode[1] != spv::ExecutionModeOriginUpperLeft && mode[1] != spv::ExecutionModeEarlyFragmentTests) {
            return concat("it sets the SPIR-V execution mode ", mode[1]);
        }
    }
    for (const Instruction& capability : module.capabilities) {
        if (std::ranges::count(stage_neutral_capabilities, static_cast<spv::Capability>(capability[0])) > 0) continue;
        if (is_subgroup_capability(capability[0])) return "it uses subgroup operations";
        return concat("it needs the SPIR-V capability ", capability_name(capability[0]));
    }
    return {};
}

void analyse_sampling(const Module& module, const Index& index, Inputs inputs, std::span<Sampler> samplers) {
    // A sampler that is handed to a function may be any of those that are sampled through a parameter.
    const bool implicit_through_parameter = std::ranges::any_of(module.code, [&](const Instruction& instruction) {
        if (!samples_implicitly(instruction)) return false;
        const Instruction& sampler = index[instruction[0]];
        return sampler.op != spv::OpLoad || index[sampler[0]].op != spv::OpVariable;
    });
    PositionFlow flow(module, index);
    for (Sampler& sampler : samplers) {
        if (!sampler.used) continue;
        sampler.own_texel_only = sampler.dimension == Dimension::flat && inputs == Inputs::uv;
        std::vector<Id> texels;
        for (const Instruction* consumer : find_consumers(index, variables_of(module, sampler))) {
            const bool is_query = consumer->op >= spv::OpImageQuerySizeLod && consumer->op <= spv::OpImageQuerySamples;
            const bool escapes = !reads_texels(*consumer) && !is_query;
            sampler.implicit_lod |= samples_implicitly(*consumer) || (escapes && implicit_through_parameter);
            sampler.own_texel_only &= reads_own_texel(*consumer, index, flow);
            texels.push_back(consumer->result);
        }
        sampler.feeds_decisions = sampler.own_texel_only && feeds_decisions(module, index, texels);
    }
}

Accesses find_accesses(const Index& index, Id variable) {
    const bool is_image = index.pointee(index[variable]).op == spv::OpTypeImage;
    Accesses accesses;
    std::unordered_set<Id> seen;
    for (std::vector<Id> pending{variable}; !pending.empty();) {
        const Id value = pending.back();
        pending.pop_back();
        if (!seen.insert(value).second) continue;
        for (const auto& [by, operand] : index.uses(value)) {
            if (derives_pointer(*by) || (is_image && by->op == spv::OpLoad)) {
                pending.push_back(by->result);
            } else if (by->op == spv::OpFunctionCall) {
                pending.push_back(index.parameter((*by)[0], operand - 1).result);
            } else if (by->op != spv::OpArrayLength && by->op != spv::OpImageQuerySize) {
                accesses.read |= by->op != spv::OpStore && by->op != spv::OpImageWrite;
                accesses.written |= by->op != spv::OpLoad && by->op != spv::OpImageRead;
            }
        }
    }
    return accesses;
}

void weigh(const Module& module, const Index& index, Shader& shader) {
    shader.samples = 0;
    shader.has_uv_offsets = false;
    for (const Instruction& instruction : module.code) {
        shader.samples += reads_texels(instruction);
        shader.has_loops |= instruction.op == spv::OpLoopMerge;
        shader.has_uv_offsets |=
            shader.kind == ShaderKind::fragment && uv_offset(instruction, index).value_or(no_offset) != no_offset;
    }
    shader.constants = 0;
    for (const Instruction& global : module.globals) {
        if (global.op == spv::OpConstant || global.op == spv::OpConstantComposite)
            shader.constants += global.operands.size();
    }
    shader.operations = static_cast<std::uint32_t>(module.code.size());
}

}  // namespace frameloom::shader
