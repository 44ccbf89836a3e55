#include "shader/spirv/decisions.hpp"

#include <algorithm>
#include <unordered_set>

#include <spirv/unified1/GLSL.std.450.h>

namespace frameloom::shader {
namespace {

constexpr GLSLstd450 jumping_functions[] = {GLSLstd450Round, GLSLstd450RoundEven, GLSLstd450Trunc, GLSLstd450Floor,
                                            GLSLstd450Ceil,  GLSLstd450Fract,     GLSLstd450Modf,  GLSLstd450ModfStruct,
                                            GLSLstd450Step,  GLSLstd450FSign};

bool is_decision(const Instruction& instruction) {
    switch (instruction.op) {
        case spv::OpConvertFToU:
        case spv::OpConvertFToS:
        case spv::OpBitcast:
        case spv::OpFMod:
        case spv::OpFRem:
            return true;
        case spv::OpExtInst:
            return std::ranges::any_of(jumping_functions, [&](Word function) { return instruction[1] == function; });
        default:
            return instruction.op >= spv::OpFOrdEqual && instruction.op <= spv::OpFUnordGreaterThanEqual;
    }
}

// Functions lie one after another in the code.
Id function_of(const std::vector<const Instruction*>& functions, const Instruction& instruction) {
    return (*std::prev(std::ranges::upper_bound(functions, &instruction)))->result;
}

}  // namespace

bool feeds_decisions(const Module& module, const Index& index, std::vector<Id> values) {
    std::vector<const Instruction*> functions;
    for (const Instruction& instruction : module.code) {
        if (instruction.op == spv::OpFunction) functions.push_back(&instruction);
    }
    // A pointer stands for all of its variable, and a function for what it returns.
    std::unordered_set<Id> seen;
    while (!values.empty()) {
        const Instruction& value = index[values.back()];
        values.pop_back();
        if (!seen.insert(value.result).second) continue;
        if (derives_pointer(value)) values.push_back(value[0]);
        if (value.op == spv::OpFunctionParameter && index[value.type].op == spv::OpTypePointer) {
            const Id function = function_of(functions, value);
            const auto operand = static_cast<std::size_t>(&value - &index[function]);
            for (const Index::Use& call : index.uses(function)) values.push_back((*call.by)[operand]);
        }
        for (const auto& [by, operand] : index.uses(value.result)) {
            if (is_decision(*by)) return true;
            if (by->op == spv::OpStore || by->op == spv::OpCopyMemory) {
                values.push_back((*by)[0]);
            } else if (by->op == spv::OpReturnValue) {
                values.push_back(function_of(functions, *by));
            } else if (by->op == spv::OpFunctionCall && operand > 0) {
                values.push_back(index.parameter((*by)[0], operand - 1).result);
            } else if (by->result != 0) {
                values.push_back(by->result);
            }
        }
    }
    return false;
}

}  // namespace frameloom::shader
