#include "shader/matrix/recognise/invocation.hpp"

#include <algorithm>

namespace frameloom::shader::matrix {

Invocation::Invocation(WorkGroup& group)
    : group_(group),
      program_(group.program),
      memory_(program_.own_scalars),
      line_(program_[program_.module.entry_function()].line + 1) {}

std::span<Value> Invocation::at(Program::Address address, std::uint32_t scalars) {
    std::vector<Value>& memory = (address & Program::in_group) != 0 ? group_.memory : memory_;
    return std::span(memory).subspan(address & ~Program::in_group, scalars);
}

std::span<Value> Invocation::content(const Instruction& variable) {
    return at(program_[variable.result].pointee, program_[program_.type_of(variable.result)[1]].scalars);
}

std::span<Value> Invocation::pointee(Id pointer, std::uint32_t scalars) {
    const Value address = value(pointer)[0];
    if (address.kind != Value::Kind::pointer) throw Refusal{Obstacle::instruction};
    return at(address.word, scalars);
}

Word Invocation::constant(Id id, std::size_t component) {
    const Value scalar = value(id)[component];
    if (scalar.kind == Value::Kind::integer) return scalar.word;
    throw Refusal{scalar.obstacle() == Obstacle::nonlinear ? Obstacle::branch : scalar.obstacle()};
}

// A block's phis all read before any of them writes.
void Invocation::jump(Id label) {
    const Instructions& code = program_.module.code;
    const std::uint32_t first = program_[label].line + 1;
    std::vector<Value> incoming;
    for (line_ = first; code[line_].op == spv::OpPhi; ++line_) {
        std::size_t pair = 0;
        while (code[line_][pair + 1] != block_) pair += 2;
        std::ranges::copy(value(code[line_][pair]), std::back_inserter(incoming));
    }
    auto next = incoming.begin();
    for (std::uint32_t phi = first; phi < line_; ++phi) {
        for (Value& scalar : value(code[phi].result)) scalar = *next++;
    }
    block_ = label;
}

void Invocation::branch(const Instruction& instruction) {
    if (instruction.op == spv::OpBranch) return jump(instruction[0]);
    const Word selector = constant(instruction[0]);
    if (instruction.op == spv::OpBranchConditional) return jump(instruction[selector != 0 ? 1 : 2]);
    for (std::size_t pair = 2; pair < instruction.operands.size(); pair += 2) {
        if (instruction[pair] == selector) return jump(instruction[pair + 1]);
    }
    jump(instruction[1]);
}

void Invocation::call(const Instruction& instruction) {
    returns_.push_back({line_, block_});
    line_ = program_[instruction[0]].line + 1;
    for (std::size_t argument = 1; argument < instruction.operands.size(); ++argument)
        std::ranges::copy(value(instruction[argument]), value(program_.module.code[line_++].result).begin());
}

void Invocation::leave(const Instruction& instruction) {
    has_ended_ = returns_.empty();
    if (has_ended_) return;
    line_ = returns_.back().line;
    block_ = returns_.back().block;
    returns_.pop_back();
    if (instruction.op == spv::OpReturnValue)
        std::ranges::copy(value(instruction[0]), value(program_.module.code[line_ - 1].result).begin());
}

void Invocation::write_image(const Instruction& instruction) {
    const std::span<Value> texel = value(instruction[1]), color = value(instruction[2]);
    if (texel.size() != 2 || color.size() != 4) throw Refusal{Obstacle::instruction};
    group_.stores.push_back({{texel[0], texel[1]}, {color[0], color[1], color[2], color[3]}});
}

bool Invocation::run_to_barrier() {
    while (!has_ended_) {
        const Instruction& instruction = program_.module.code[line_++];
        group_.budget -= 1 + program_[instruction.result].scalars;
        if (group_.budget < 0) throw Refusal{Obstacle::too_long};
        switch (instruction.op) {
            case spv::OpControlBarrier:
                return true;
            case spv::OpSelectionMerge:
            case spv::OpLoopMerge:
            case spv::OpMemoryBarrier:
                break;
            case spv::OpLabel:
                block_ = instruction.result;
                break;
            case spv::OpBranch:
            case spv::OpBranchConditional:
            case spv::OpSwitch:
                branch(instruction);
                break;
            case spv::OpFunctionCall:
                call(instruction);
                break;
            case spv::OpReturn:
            case spv::OpReturnValue:
                leave(instruction);
                break;
            case spv::OpStore: {
                const std::span<Value> stored = value(instruction[1]);
                group_.budget -= std::ssize(stored);
                std::ranges::copy(stored, pointee(instruction[0], stored.size()).begin());
                break;
            }
            case spv::OpImageWrite:
                write_image(instruction);
                break;
            default:
                if (instruction.result == 0) throw Refusal{Obstacle::instruction};
                compute(instruction);
        }
    }
    return false;
}

}  // namespace frameloom::shader::matrix
