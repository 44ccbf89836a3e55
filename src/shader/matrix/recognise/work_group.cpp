#include "shader/matrix/recognise/work_group.hpp"

#include "shader/matrix/recognise/invocation.hpp"

namespace frameloom::shader::matrix {
namespace {

using LocalId = std::array<std::uint32_t, 3>;

void fill_block(const WorkGroup& group, const Instruction& variable, std::span<Value> block) {
    std::ranges::fill(block, Value::unknown(Obstacle::uniform));
    const Program& program = group.program;
    const Instruction& type = program.index.pointee(variable);
    const std::optional<Word> binding = program.index.decoration(variable.result, spv::DecorationBinding);
    for (Word member = 0; member < type.operands.size() && type.op == spv::OpTypeStruct; ++member) {
        const Program::Facts& facts = program[type[member]];
        if (facts.definition->op == spv::OpTypeMatrix || facts.definition->op == spv::OpTypeArray ||
            facts.definition->op == spv::OpTypeStruct) {
            continue;
        }
        const Word first_byte = program.index.decoration(type.result, spv::DecorationOffset, member).value_or(0);
        for (const FixedWord& fixed : group.surroundings.fixed) {
            const Word component = (fixed.offset - first_byte) / sizeof(Word);
            if (fixed.binding != binding || component >= facts.scalars) continue;
            block[program.part(type.result, member).offset + component] = {
                facts.is_float ? Value::Kind::real : Value::Kind::integer, fixed.bits};
        }
    }
}

// Constants, and the variables that are alike in all invocations.
void set_globals(WorkGroup& group, Invocation& first) {
    for (const Instruction& global : group.program.module.globals) {
        if (global.type == 0) continue;
        first.compute(global);
        if (global.op != spv::OpVariable) continue;
        const std::span<Value> content = first.content(global);
        if (global[0] == spv::StorageClassUniform || global[0] == spv::StorageClassPushConstant) {
            fill_block(group, global, content);
        } else if (global[0] == spv::StorageClassUniformConstant && content.size() == 1) {
            const auto binding = group.program.index.decoration(global.result, spv::DecorationBinding);
            content[0] = {Value::Kind::image, binding.value_or(0)};
        }
    }
}

Value input_value(WorkGroup& group, std::optional<Word> built_in, const LocalId& local, std::uint32_t axis) {
    const LocalId& size = group.shader.work_group;
    const auto along = [&](double slope, double offset) {
        return axis < 2 ? group.algebra.place({axis, {slope, offset}}) : Value::integer(static_cast<Word>(offset));
    };
    if (!built_in) {
        const double side = axis == 0 ? group.surroundings.target.width : group.surroundings.target.height;
        return axis < 2 ? group.algebra.place({axis, {1 / side, 0.5 / side}, false}) : Value{};
    }
    switch (*built_in) {
        case spv::BuiltInFragCoord:
            return axis < 2 ? along(1, 0.5) : Value{};
        case spv::BuiltInWorkgroupId:
            return along(1, 0);
        case spv::BuiltInGlobalInvocationId:
            return along(size.at(axis), local.at(axis));
        case spv::BuiltInLocalInvocationId:
            return Value::integer(local.at(axis));
        case spv::BuiltInLocalInvocationIndex:
            return Value::integer((local[2] * size[1] + local[1]) * size[0] + local[0]);
        default:
            return Value::unknown(Obstacle::instruction);
    }
}

void set_inputs(WorkGroup& group, Invocation& invocation, const LocalId& local) {
    for (const Instruction& global : group.program.module.globals) {
        if (global.op != spv::OpVariable || global[0] != spv::StorageClassInput) continue;
        const auto built_in = group.program.index.decoration(global.result, spv::DecorationBuiltIn);
        const std::span<Value> input = invocation.content(global);
        for (std::uint32_t axis = 0; axis < input.size(); ++axis)
            input[axis] = input_value(group, built_in, local, axis);
    }
}

void store_fragment(WorkGroup& group, Invocation& fragment) {
    for (const Instruction& global : group.program.module.globals) {
        if (global.op != spv::OpVariable || global[0] != spv::StorageClassOutput) continue;
        const std::span<Value> color = fragment.content(global);
        if (color.size() != 4) throw Refusal{Obstacle::instruction};
        group.stores.push_back({{group.algebra.place({.axis = 0}), group.algebra.place({.axis = 1})},
                                {color[0], color[1], color[2], color[3]}});
    }
}

}  // namespace

std::vector<Store> run_work_group(WorkGroup group) {
    group.memory.resize(group.program.group_scalars);
    const auto [width, height, depth] = group.shader.work_group;
    Invocation first(group);
    set_globals(group, first);
    std::vector<Invocation> invocations(std::size_t{width} * height * depth, first);
    for (std::uint32_t index = 0; index < invocations.size(); ++index)
        set_inputs(group, invocations[index], {index % width, index / width % height, index / width / height});

    for (bool waiting = true; waiting;) {
        waiting = false;
        for (Invocation& invocation : invocations) waiting |= invocation.run_to_barrier();
    }
    if (group.shader.kind == ShaderKind::fragment) store_fragment(group, invocations[0]);
    return std::move(group.stores);
}

}  // namespace frameloom::shader::matrix
