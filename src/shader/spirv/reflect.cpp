#include "shader/spirv/reflect.hpp"

#include <algorithm>
#include <unordered_set>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "shader/compile/cache.hpp"
#include "shader/spirv/analysis.hpp"
#include "shader/spirv/edit.hpp"
#include "shader/spirv/interface.hpp"
#include "shader/spirv/needs.hpp"

namespace frameloom::shader {
namespace {

struct KindFacts {
    spv::ExecutionModel model;
    std::string_view name;
};

constexpr KindFacts kind_facts[] = {{spv::ExecutionModelVertex, "vertex"},
                                    {spv::ExecutionModelFragment, "fragment"},
                                    {spv::ExecutionModelGLCompute, "compute"}};

void check_module(const Module& module, ShaderKind kind) {
    const KindFacts& facts = kind_facts[static_cast<int>(kind)];
    if (module.entry_points.size() != 1) {
        refuse(concat("it has ", module.entry_points.size(), " entry points; compile it with one"));
    }
    if (module.entry_points[0][0] != facts.model) refuse(concat("it is not a ", facts.name, " shader"));
    if (std::ranges::count(module.decorations, spv::OpDecorationGroup, &Instruction::op) > 0) {
        refuse("it has decoration groups, which are deprecated; run it through spirv-opt --flatten-decorations");
    }
}

// A vertex stage keeps its outputs, since the fragment stage may read one that it never writes.
void remove_unused_variables(Module& module, const Index& index, ShaderKind kind) {
    std::unordered_set<Id> unused;
    for (const Instruction& global : module.globals) {
        if (global.op != spv::OpVariable || !index.uses(global.result).empty()) continue;
        if (kind != ShaderKind::vertex || global[0] != spv::StorageClassOutput) unused.insert(global.result);
    }
    std::erase_if(module.globals, [&](const Instruction& global) { return unused.contains(global.result); });
}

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

// Compilers that target Vulkan 1.3 write `discard` and a work group's size in forms that need a feature each.
void use_featureless_forms(Module& module, const std::array<Word, 3>& work_group) {
    for (Instruction& instruction : module.code) {
        if (instruction.op == spv::OpTerminateInvocation) instruction.op = spv::OpKill;
    }
    for (Instruction& mode : module.modes) {
        if (mode[1] != spv::ExecutionModeLocalSizeId) continue;
        mode.op = spv::OpExecutionMode;
        mode.operands = {mode.operands[0], literal(spv::ExecutionModeLocalSize)};
        for (const Word side : work_group) mode.operands.push_back(literal(side));
    }
}

// Without fragmentStoresAndAtomics a fragment shader must say so of all its storage, whatever its code does.
void declare_unwritten(Module& module, Id variable) {
    const Instruction note{.op = spv::OpDecorate, .operands = {id(variable), literal(spv::DecorationNonWritable)}};
    if (std::ranges::count(module.decorations, note.operands, &Instruction::operands) == 0)
        module.decorations.push_back(note);
}

// Vulkan leaves the channels that a shader does not write undefined, and stages and devices then differ. So the
// narrow output becomes a private variable, and a new entry point writes all four.
void widen_output(Module& module, Id narrow, Word components) {
    make_private(module, narrow);
    EntryWriter entry(module);
    const Id wide = module.add_variable(spv::StorageClassOutput, entry.float_type(4));
    module.decorate(wide, spv::DecorationLocation, 0);
    entry.call(module.entry_function());
    entry.store(wide, entry.resize(entry.load(narrow), components, 4));
    entry.finish();
}

Shader reflect_module(ShaderKind kind, Module module, Inputs inputs, BlockLayout layout) {
    check_module(module, kind);
    Shader shader{.kind = kind, .layout = layout};
    const Index declared(module);
    const Interface interface = read_interface(module, declared, inputs, shader);
    renumber_bindings(module, interface.bindings);
    find_needs(module, declared, shader);
    weigh(module, declared, shader);
    if (kind == ShaderKind::compute) shader.work_group = find_work_group(module, declared);
    if (kind == ShaderKind::fragment) {
        if (interface.output == 0) refuse("it writes no colour; write to a 'layout(location = 0) out vec4'");
        analyse_sampling(module, declared, inputs, shader.samplers);
        shader.draw_only = inputs == Inputs::uv ? find_draw_only_reason(module, declared, inputs)
                                                : "it has not been combined with its vertex stage";
        shader.can_be_emulated =
            inputs == Inputs::uv &&
            (shader.draw_only.empty() || find_draw_only_reason(module, declared, inputs, Emulation::on).empty());
    }

    remove_unused_variables(module, declared, kind);
    use_featureless_forms(module, shader.work_group);
    if (kind == ShaderKind::fragment) {
        for (const Id variable : interface.unwritten) declare_unwritten(module, variable);
        if (interface.output_components < 4) widen_output(module, interface.output, interface.output_components);
    }
    shader.spirv = assemble(std::move(module));
    shader.digest = digest_of(shader);
    return shader;
}

}  // namespace

std::string digest_of(const Shader& shader) {
    return digest({as_bytes(shader.spirv), as_bytes(shader.vertex_spirv), as_bytes(shader.kernel_spirv)});
}

Shader reflect(ShaderKind kind, const Spirv& spirv, const Location& origin, Inputs inputs, BlockLayout layout) {
    try {
        return reflect_module(kind, parse(spirv), inputs, layout);
    } catch (const Error& error) {
        throw Error(error.code(),
                    concat(origin.file, origin.line > 0 ? concat(":", origin.line) : "", ": ", error.what()), origin);
    }
}

}  // namespace frameloom::shader
