#include "shader/matrix/kernel/khr.hpp"

#include <algorithm>
#include <utility>

#include "shader/spirv/module.hpp"

namespace frameloom::shader::matrix {
namespace {

// From SPV_KHR_cooperative_matrix, which the system's headers may lack.
constexpr Word khr_capability = 6022;
constexpr auto khr_type = static_cast<spv::Op>(4456), khr_load = static_cast<spv::Op>(4457),
               khr_store = static_cast<spv::Op>(4458), khr_multiply_add = static_cast<spv::Op>(4459);

std::vector<Operand> spelled(std::string_view text) {
    std::vector<Operand> words(text.size() / sizeof(Word) + 1);
    for (std::size_t at = 0; at < text.size(); ++at) words[at / 4].word |= static_cast<Word>(text[at]) << at % 4 * 8;
    return words;
}

}  // namespace

Spirv to_khr_matrices(const Spirv& spirv, ProductShape shape) {
    Module module = parse(spirv);
    for (Instruction& capability : module.capabilities) {
        if (capability[0] == spv::CapabilityCooperativeMatrixNV) capability.operands = {literal(khr_capability)};
    }
    for (Instruction& extension : module.extensions) {
        if (extension.text(0) == "SPV_NV_cooperative_matrix")
            extension.operands = spelled("SPV_KHR_cooperative_matrix");
    }

    // The new constants follow their type at once, and so come before every matrix.
    const Id integer = module.declare(spv::OpTypeInt, 0, {literal(32), literal(0)});
    Instructions constants;
    const auto constant = [&](Word value) {
        return id(
            constants.emplace_back(Instruction{spv::OpConstant, integer, module.new_id(), {literal(value)}}).result);
    };
    const auto find = [&](Id result) { return std::ranges::find(module.globals, result, &Instruction::result); };
    const std::array sides{shape.m, shape.k, shape.n};
    for (Instruction& type : module.globals) {
        if (type.op != spv::OpTypeCooperativeMatrixNV) continue;
        const Word rows = (*find(type[2]))[0], columns = (*find(type[3]))[0];
        const Word use = columns == 2 ? 0 : rows == 2 ? 1 : 2;
        type.op = khr_type;
        type.operands = {type.operands[0], type.operands[1], constant(sides.at(rows - 1)),
                         constant(sides.at(columns - 1)), constant(use)};
    }
    const std::array layouts{constant(0), constant(1)};
    for (Instruction& instruction : module.code) {
        if (instruction.op == spv::OpCooperativeMatrixMulAddNV) instruction.op = khr_multiply_add;
        const bool stores = instruction.op == spv::OpCooperativeMatrixStoreNV;
        if (!stores && instruction.op != spv::OpCooperativeMatrixLoadNV) continue;
        // A stride and whether columns come first become a layout and a stride.
        const std::size_t at = stores ? 2 : 1;
        const bool by_columns = find(instruction[at + 1])->op == spv::OpConstantTrue;
        instruction.op = stores ? khr_store : khr_load;
        instruction.operands[at + 1] = std::exchange(instruction.operands[at], layouts[by_columns]);
    }
    module.globals.insert(find(integer) + 1, constants.begin(), constants.end());
    return assemble(std::move(module));
}

}  // namespace frameloom::shader::matrix
