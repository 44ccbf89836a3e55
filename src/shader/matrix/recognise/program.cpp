#include "shader/matrix/recognise/program.hpp"

namespace frameloom::shader::matrix {
namespace {

constexpr std::uint64_t max_scalars = 1U << 24;

std::uint32_t bounded(std::uint64_t scalars) {
    if (scalars > max_scalars) throw Refusal{Obstacle::too_long};
    return static_cast<std::uint32_t>(scalars);
}

}  // namespace

Program::Program(const Spirv& spirv, std::uint32_t invocations)
    : module(parse(spirv)), index(module), facts_(module.bound), invocations_(invocations) {
    for (const Instruction& import : module.imports) facts_[import.result].definition = &import;
    for (const Instruction& global : module.globals) {
        if (global.result == 0) continue;
        global.type == 0 ? lay_out_type(global) : lay_out_result(global, true);
    }
    for (std::uint32_t line = 0; line < module.code.size(); ++line) {
        const Instruction& instruction = module.code[line];
        if (instruction.result == 0) continue;
        lay_out_result(instruction, false);
        facts_[instruction.result].line = line;
    }
}

void Program::lay_out_type(const Instruction& type) {
    Facts facts{.scalars = type.op != spv::OpTypeVoid};
    if (type.op == spv::OpTypeInt || type.op == spv::OpTypeFloat) {
        facts.bits = type[0];
        facts.is_float = type.op == spv::OpTypeFloat;
    } else if (type.op == spv::OpTypeVector || type.op == spv::OpTypeMatrix) {
        facts = facts_[type[0]];
        facts.scalars *= type[1];
    } else if (type.op == spv::OpTypeArray) {
        const Instruction& length = *facts_[type[1]].definition;
        if (length.op != spv::OpConstant && length.op != spv::OpSpecConstant) throw Refusal{Obstacle::instruction};
        facts.scalars = bounded(std::uint64_t{facts_[type[0]].scalars} * length[0]);
    } else if (type.op == spv::OpTypeStruct) {
        facts.scalars = 0;
        for (const Operand& member : type.operands)
            facts.scalars = bounded(facts.scalars + facts_[member.word].scalars);
    }
    facts.definition = &type;
    facts_[type.result] = facts;
}

void Program::lay_out_result(const Instruction& instruction, bool is_global) {
    Facts& facts = facts_[instruction.result] = facts_[instruction.type];
    facts.definition = &instruction;
    facts.address = allocate(facts.scalars, is_global);
    if (instruction.op != spv::OpVariable) return;
    const bool is_own = instruction[0] == spv::StorageClassFunction || instruction[0] == spv::StorageClassPrivate ||
                        instruction[0] == spv::StorageClassInput || instruction[0] == spv::StorageClassOutput;
    facts.pointee = allocate(facts_[index.pointee(instruction).result].scalars, !is_own);
}

Program::Address Program::allocate(std::uint32_t scalars, bool is_shared) {
    const Address address = is_shared ? group_scalars | in_group : own_scalars;
    (is_shared ? group_scalars : own_scalars) += scalars;
    bounded(group_scalars + std::uint64_t{own_scalars} * invocations_);
    return address;
}

Program::Part Program::part(Id type, Word number) const {
    const Instruction& whole = *facts_[type].definition;
    if (whole.op != spv::OpTypeStruct) {
        const std::uint64_t offset = std::uint64_t{facts_[whole[0]].scalars} * number;
        if (offset >= facts_[type].scalars) throw Refusal{Obstacle::unset};
        return {static_cast<std::uint32_t>(offset), whole[0]};
    }
    Part member{.type = whole[number]};
    for (Word earlier = 0; earlier < number; ++earlier) member.offset += facts_[whole[earlier]].scalars;
    return member;
}

}  // namespace frameloom::shader::matrix
