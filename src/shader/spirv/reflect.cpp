#include "shader/spirv/reflect.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "shader/compile/cache.hpp"
#include "shader/spirv/analysis.hpp"
#include "shader/spirv/blocks.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader {
namespace {

struct StageFacts {
    spv::ExecutionModel model;
    std::string_view name;
};

constexpr StageFacts stage_facts[] = {{spv::ExecutionModelVertex, "vertex"},
                                      {spv::ExecutionModelFragment, "fragment"},
                                      {spv::ExecutionModelGLCompute, "compute"}};

constexpr std::pair<spv::Capability, std::string_view> optional_features[] = {
    {spv::CapabilityFloat16, "shaderFloat16"},
    {spv::CapabilityFloat64, "shaderFloat64"},
    {spv::CapabilityInt8, "shaderInt8"},
    {spv::CapabilityInt16, "shaderInt16"},
    {spv::CapabilityInt64, "shaderInt64"},
    {spv::CapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"},
    {spv::CapabilityDotProduct, "shaderIntegerDotProduct"},
    {spv::CapabilityImageGatherExtended, "shaderImageGatherExtended"},
    {spv::CapabilitySampleRateShading, "sampleRateShading"},
    {spv::CapabilityInterpolationFunction, "sampleRateShading"},
    {spv::CapabilityDemoteToHelperInvocation, "shaderDemoteToHelperInvocation"},
};

[[noreturn]] void refuse(const std::string& message) {
    throw Error(ErrorCode::invalid_shader, message);
}

void check_module(const Module& module, Stage stage) {
    const StageFacts& facts = stage_facts[static_cast<int>(stage)];
    if (module.entry_points.size() != 1) {
        refuse(concat("it has ", module.entry_points.size(), " entry points; compile it with one"));
    }
    if (module.entry_points[0][0] != facts.model) refuse(concat("it is not a ", facts.name, " shader"));
    if (std::ranges::count(module.decorations, spv::OpDecorationGroup, &Instruction::op) > 0) {
        refuse("it has decoration groups, which are deprecated; run it through spirv-opt --flatten-decorations");
    }
}

void remove_unused_variables(Module& module, const Index& index) {
    std::unordered_set<Id> unused;
    for (const Instruction& global : module.globals) {
        if (global.op == spv::OpVariable && index.uses(global.result).empty()) unused.insert(global.result);
    }
    std::erase_if(module.globals, [&](const Instruction& global) { return unused.contains(global.result); });
}

// Sorts a module's global variables into a `Shader`, and refuses those that no pass can supply.
class InterfaceReader {
public:
    InterfaceReader(const Index& index, Shader& shader) : index_(index), shader_(shader) {}

    void read(const Instruction& variable) {
        const Instruction& type = index_.pointee(variable);
        Resource resource = describe(variable, type);
        const bool is_block = index_.decoration(type.result, spv::DecorationBlock).has_value();
        const Word storage = variable[0];
        if (storage == spv::StorageClassUniformConstant && type.op == spv::OpTypeSampledImage &&
            is_2d(index_[type[0]])) {
            shader_.samplers.push_back({bind(variable, resource)});
            sampler_variables.push_back(variable.result);
        } else if (storage == spv::StorageClassUniformConstant && shader_.stage == Stage::compute && is_2d(type) &&
                   type[5] == 2) {
            shader_.storage_images.push_back(bind(variable, resource));
        } else if (storage == spv::StorageClassUniform && is_block) {
            shader_.uniform_blocks.push_back({bind(variable, resource)});
            reflect_members(index_, type, shader_.uniform_blocks.back());
        } else if (storage == spv::StorageClassPushConstant && is_block) {
            if (shader_.push_constants && shader_.push_constants->used) {
                if (resource.used) refuse("it has two blocks of push constants; merge them");
                return;
            }
            reflect_members(index_, type, shader_.push_constants.emplace(Block{resource}));
        } else if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput) {
            if (resource.used && shader_.stage == Stage::fragment) read_varying(variable, type, resource.name);
        } else if (resource.used && storage != spv::StorageClassPrivate && storage != spv::StorageClassWorkgroup) {
            refuse(concat("a pass cannot bind '", resource.name,
                          "'; it offers single sampler2Ds, uniform blocks and push constants",
                          shader_.stage == Stage::compute ? ", and its target as an image2D" : ""));
        }
    }

    std::vector<Id> sampler_variables;
    std::unordered_map<Id, Word> bindings;
    Id output = 0;
    Word output_components = 0;

private:
    [[nodiscard]] Resource describe(const Instruction& variable, const Instruction& type) const {
        const std::string name = index_.name(variable.result);
        return {.name = name.empty() ? index_.name(type.result) : name,
                .declared_set = index_.decoration(variable.result, spv::DecorationDescriptorSet).value_or(0),
                .declared_binding = index_.decoration(variable.result, spv::DecorationBinding).value_or(0),
                .used = !index_.uses(variable.result).empty()};
    }

    const Resource& bind(const Instruction& variable, Resource& resource) {
        if (resource.used) {
            resource.binding = static_cast<Word>(bindings.size());
            bindings.emplace(variable.result, resource.binding);
        }
        return resource;
    }

    // The operands are the texel's type, dimension, depth, arrayed and multisampled.
    [[nodiscard]] bool is_2d(const Instruction& image) const {
        return image.op == spv::OpTypeImage && index_.float_components(index_[image[0]]) == 1 &&
               image[1] == spv::Dim2D && image[2] != 1 && image[3] == 0 && image[4] == 0;
    }

    void read_varying(const Instruction& variable, const Instruction& type, const std::string& name) {
        if (index_.decoration(variable.result, spv::DecorationBuiltIn)) return;
        const auto is_zero = [&](spv::Decoration kind) {
            return index_.decoration(variable.result, kind).value_or(0) == 0;
        };
        const bool is_first = index_.decoration(variable.result, spv::DecorationLocation) == 0U &&
                              is_zero(spv::DecorationComponent) && is_zero(spv::DecorationIndex);
        const Word components = index_.float_components(type);
        if (variable[0] == spv::StorageClassInput) {
            if (is_first && components == 2) return;
            refuse(concat("nothing feeds its input '", name,
                          "'; a pass gives only the UV, as 'layout(location = 0) in vec2'"));
        }
        if (!is_first || components == 0 || components > 4 || output != 0) {
            refuse(concat("nothing takes its output '", name,
                          "'; a pass has one target, 'layout(location = 0) out vec4'"));
        }
        output = variable.result;
        output_components = components;
    }

    const Index& index_;
    Shader& shader_;
};

std::array<Word, 3> find_work_group(const Module& module, const Index& index) {
    const auto value_of = [&](const Operand& operand) {
        if (!operand.is_id) return operand.word;
        const Instruction& constant = index[operand.word];
        if (constant.op != spv::OpConstant && constant.op != spv::OpSpecConstant)
            refuse("its work group's size must be a plain constant");
        return constant[0];
    };
    const auto size_at = [&](const Instruction& instruction, std::size_t first) {
        const std::vector<Operand>& sides = instruction.operands;
        const std::array size{value_of(sides.at(first)), value_of(sides.at(first + 1)), value_of(sides.at(first + 2))};
        if (std::ranges::count(size, 0U) > 0) refuse("its work group is empty");
        return size;
    };
    // The built-in constant, where there is one, overrides the execution mode.
    for (const Instruction& global : module.globals) {
        if (index.decoration(global.result, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize &&
            global.operands.size() == 3) {
            return size_at(global, 0);
        }
    }
    for (const Instruction& mode : module.modes) {
        if (mode[1] == spv::ExecutionModeLocalSize || mode[1] == spv::ExecutionModeLocalSizeId) return size_at(mode, 2);
    }
    return {1, 1, 1};
}

void renumber_bindings(Module& module, const std::unordered_map<Id, Word>& bindings) {
    for (Instruction& note : module.decorations) {
        if (note.op != spv::OpDecorate || !bindings.contains(note[0])) continue;
        if (note[1] == spv::DecorationDescriptorSet) note.operands[2].word = 0;
        if (note[1] == spv::DecorationBinding) note.operands[2].word = bindings.at(note[0]);
    }
}

// Vulkan leaves the channels that a shader does not write undefined, and stages and devices then differ. So the
// narrow output becomes a private variable, and a new entry point writes all four.
void widen_output(Module& module, Id narrow, Word components) {
    const Id scalar = module.declare(spv::OpTypeFloat, 0, {literal(32)});
    const Id narrow_type =
        components == 1 ? scalar : module.declare(spv::OpTypeVector, 0, {id(scalar), literal(components)});
    const Id vec4 = module.declare(spv::OpTypeVector, 0, {id(scalar), literal(4)});
    const Id nothing = module.declare(spv::OpTypeVoid, 0, {});
    const Id signature = module.declare(spv::OpTypeFunction, 0, {id(nothing)});

    const Id private_type = module.declare(spv::OpTypePointer, 0, {literal(spv::StorageClassPrivate), id(narrow_type)});
    const Id private_scalar = module.declare(spv::OpTypePointer, 0, {literal(spv::StorageClassPrivate), id(scalar)});
    const auto declared = std::ranges::find(module.globals, narrow, &Instruction::result);
    Instruction variable = *declared;
    module.globals.erase(declared);
    variable.type = private_type;
    variable.operands[0].word = spv::StorageClassPrivate;
    module.globals.push_back(variable);
    std::erase_if(module.decorations, [&](const Instruction& note) { return note[0] == narrow; });
    for (Instruction& chain : module.code) {
        if (chain.op != spv::OpAccessChain && chain.op != spv::OpInBoundsAccessChain) continue;
        if (chain[0] == narrow) chain.type = chain.operands.size() > 1 ? private_scalar : private_type;
    }

    const Id wide = module.add_variable(spv::StorageClassOutput, vec4);
    module.decorate(wide, spv::DecorationLocation, 0);
    const Id entry = module.new_id(), value = module.new_id(), widened = module.new_id();
    std::vector<Operand> parts{id(value)};
    for (Word channel = components; channel < 4; ++channel) {
        parts.push_back(
            id(module.declare(spv::OpConstant, scalar, {literal(std::bit_cast<Word>(channel == 3 ? 1.0F : 0.0F))})));
    }
    module.code.insert(module.code.end(),
                       {{spv::OpFunction, nothing, entry, {literal(0), id(signature)}},
                        {spv::OpLabel, 0, module.new_id()},
                        {spv::OpFunctionCall, nothing, module.new_id(), {id(module.entry_function())}},
                        {spv::OpLoad, narrow_type, value, {id(narrow)}},
                        {spv::OpCompositeConstruct, vec4, widened, parts},
                        {spv::OpStore, 0, 0, {id(wide), id(widened)}},
                        {spv::OpReturn},
                        {spv::OpFunctionEnd}});
    module.entry_points[0].operands[1].word = entry;
    for (Instruction& mode : module.modes) mode.operands[0].word = entry;
}

Shader reflect_module(Stage stage, Module module) {
    check_module(module, stage);
    Shader shader{.stage = stage};
    const Index declared(module);
    InterfaceReader interface(declared, shader);
    for (const Instruction& global : module.globals) {
        if (global.op == spv::OpVariable) interface.read(global);
    }
    for (const auto& [capability, feature] : optional_features) {
        const auto is_it = [wanted = capability](const Instruction& needed) { return needed[0] == wanted; };
        if (std::ranges::any_of(module.capabilities, is_it)) shader.features.emplace_back(feature);
    }
    weigh(module, declared, shader);
    if (stage == Stage::compute) shader.work_group = find_work_group(module, declared);
    if (stage == Stage::fragment) {
        if (interface.output == 0) refuse("it writes no colour; write to a 'layout(location = 0) out vec4'");
        analyse_sampling(module, declared, interface.sampler_variables, shader.samplers);
        shader.draw_only = find_draw_only_reason(module, declared);
    }

    remove_unused_variables(module, declared);
    renumber_bindings(module, interface.bindings);
    if (stage == Stage::fragment && interface.output_components < 4) {
        widen_output(module, interface.output, interface.output_components);
    }
    shader.spirv = assemble(std::move(module));
    shader.digest = digest({as_bytes(shader.spirv)});
    return shader;
}

}  // namespace

Shader reflect(Stage stage, const Spirv& spirv, const std::string& name) {
    try {
        return reflect_module(stage, parse(spirv));
    } catch (const Error& error) {
        throw Error(error.code(), concat(name, ": ", error.what()));
    }
}

}  // namespace frameloom::shader
