#include "shader/lower/retarget.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "shader/lower/encoding.hpp"
#include "shader/lower/glsl_function.hpp"
#include "shader/spirv/interface.hpp"
#include "shader/spirv/reflect.hpp"

namespace frameloom::shader {
namespace {

std::vector<Instruction*> storage_image_variables(Module& module, const Index& index) {
    std::vector<Instruction*> variables;
    for (Instruction& global : module.globals) {
        if (global.op == spv::OpVariable && index.pointee(global).op == spv::OpTypeImage) variables.push_back(&global);
    }
    return variables;
}

Id variable_of(const Module& module, const StorageImage& image) {
    for (const Instruction& note : module.decorations) {
        if (note.op == spv::OpDecorate && note[1] == spv::DecorationBinding && note[2] == image.binding) return note[0];
    }
    return 0;
}

// The variable, and every pointer, parameter and value that it becomes.
std::unordered_set<Id> aliases_of(const Index& index, Id variable) {
    std::unordered_set<Id> aliases;
    for (std::vector<Id> pending{variable}; !pending.empty();) {
        const Id value = pending.back();
        pending.pop_back();
        if (!aliases.insert(value).second) continue;
        for (const auto& [by, operand] : index.uses(value)) {
            if (by->op == spv::OpLoad || by->op == spv::OpCopyObject) pending.push_back(by->result);
            if (by->op == spv::OpFunctionCall) pending.push_back(index.parameter((*by)[0], operand - 1).result);
        }
    }
    return aliases;
}

// Other images may share the type that it had, so the variable and all its aliases get another.
void retype_image(Module& module, Id variable, spv::ImageFormat format) {
    const Index index(module);
    const std::unordered_set<Id> aliases = aliases_of(index, variable);
    Instruction moved = index[variable];
    const Id old_image = index.pointee(moved).result;
    std::vector<Operand> operands = index[old_image].operands;
    operands[6].word = format;

    std::erase_if(module.globals, [&](const Instruction& global) { return global.result == variable; });
    const Id image = module.declare(spv::OpTypeImage, 0, operands);
    moved.type = module.declare(spv::OpTypePointer, 0, {literal(spv::StorageClassUniformConstant), id(image)});
    module.globals.push_back(moved);
    for (Instruction& alias : module.code) {
        if (aliases.contains(alias.result)) alias.type = alias.type == old_image ? image : moved.type;
    }
    for (auto function = module.code.begin(); function != module.code.end(); ++function) {
        if (function->op != spv::OpFunction) continue;
        std::vector<Operand> signature{id(function->type)};
        for (auto next = function + 1; next->op == spv::OpFunctionParameter; ++next)
            signature.push_back(id(next->type));
        function->operands[1].word = module.declare(spv::OpTypeFunction, 0, signature);
    }
}

// Vulkan 1.3 allows the capability of the extended formats everywhere. Those for no format go once nothing needs them.
void update_format_capabilities(Module& module) {
    const Index index(module);
    const bool all_declare = std::ranges::all_of(storage_image_variables(module, index), [&](const Instruction* image) {
        return index.pointee(*image)[6] != spv::ImageFormatUnknown;
    });
    std::erase_if(module.capabilities, [&](const Instruction& needed) {
        return needed[0] == spv::CapabilityStorageImageExtendedFormats ||
               (all_declare && (needed[0] == spv::CapabilityStorageImageWriteWithoutFormat ||
                                needed[0] == spv::CapabilityStorageImageReadWithoutFormat));
    });
    module.capabilities.push_back(
        {.op = spv::OpCapability, .operands = {literal(spv::CapabilityStorageImageExtendedFormats)}});
}

Module with_format(const Spirv& spirv, const StorageImage& image, Format format) {
    Module module = parse(spirv);
    retype_image(module, variable_of(module, image), image_format_of(format));
    update_format_capabilities(module);
    return module;
}

Spirv assemble_valid(Module module, BlockLayout layout, Format format) {
    Spirv spirv = assemble(std::move(module));
    if (const auto flaw = find_flaw(spirv, layout)) {
        throw Error(ErrorCode::unsupported, concat("cannot be made to write ", to_string(format), ": ", *flaw));
    }
    return spirv;
}

void encode_stores(Module& module, const StorageImage& image, Format target, const Cache& cache) {
    const std::unordered_set<Id> aliases = aliases_of(Index(module), variable_of(module, image));
    const std::string glsl =
        concat(encoding_functions(), "vec4 encode(const vec4 color) { return ", encoded("color", target), "; }");
    const Id encode = import_glsl_function(module, glsl, "encode", "encode(vec4(0))", cache);
    const Id scalar = module.declare(spv::OpTypeFloat, 0, {literal(32)});
    const Id vec4 = module.declare(spv::OpTypeVector, 0, {id(scalar), literal(4)});
    const Index index(module);
    Instructions code;
    for (Instruction instruction : module.code) {
        // Compilers for HLSL store only the channels that an image has. Those go as they are, if the format lets them.
        if (instruction.op == spv::OpImageWrite && aliases.contains(instruction[0]) &&
            (index[instruction[2]].type == vec4 || storage_format(target) != target)) {
            code.push_back({spv::OpFunctionCall, vec4, module.new_id(), {id(encode), instruction.operands[2]}});
            instruction.operands[2] = id(code.back().result);
        }
        code.push_back(std::move(instruction));
    }
    module.code = std::move(code);
}

}  // namespace

Shader declare_format(Shader shader, std::size_t image, Format format) {
    StorageImage& declared = shader.storage_images.at(image);
    if (storage_format(format) != format) {
        throw Error(ErrorCode::unsupported,
                    concat("cannot use '", declared.name, "' as a storage image in ", to_string(format)));
    }
    if (std::exchange(declared.format, format) == format || !declared.used) return shader;
    for (Spirv* code : {&shader.spirv, &shader.kernel_spirv}) {
        if (!code->empty()) *code = assemble_valid(with_format(*code, declared, format), shader.layout, format);
    }
    shader.digest = digest_of(shader);
    return shader;
}

Spirv retarget(const Shader& compute, std::size_t target_image, Format target, const Cache& cache) {
    const StorageImage& image = compute.storage_images.at(target_image);
    if (!image.used) return compute.spirv;
    Module module = with_format(compute.spirv, image, storage_format(target));
    if (storage_format(target) != target && image.read) {
        throw Error(ErrorCode::unsupported, concat("cannot have its accesses encoded for ", to_string(target)));
    }
    if (!format_info(target).is_float) encode_stores(module, image, target, cache);
    return assemble_valid(std::move(module), compute.layout, target);
}

}  // namespace frameloom::shader
