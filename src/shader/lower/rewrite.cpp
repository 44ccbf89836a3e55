#include "shader/lower/rewrite.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <spirv/unified1/GLSL.std.450.h>

namespace frameloom::shader {
namespace {

// As a share of the offset: the error of a few operations on floats. So nothing but zero counts as zero.
constexpr float whole_texel_tolerance = 0x1p-21F;

// `precise` in GLSL forbids reordering.
bool may_reorder(const Instruction& instruction, const Index& index) {
    return !index.decoration(instruction.result, spv::DecorationNoContraction);
}

// Which operand of an addition is a matrix product that nothing else uses.
std::optional<std::size_t> find_product(const Instruction& sum, const Index& index) {
    if (sum.op != spv::OpFAdd || !may_reorder(sum, index)) return std::nullopt;
    for (const std::size_t operand : {1U, 0U}) {
        const Instruction& product = index[sum[operand]];
        if (product.op == spv::OpMatrixTimesVector && may_reorder(product, index) &&
            index.uses(product.result).size() == 1)
            return operand;
    }
    return std::nullopt;
}

void append_multiply_adds(Module& module, const Index& index, const Instruction& sum, std::size_t operand,
                          Instructions& code) {
    const Instruction& product = index[sum[operand]];
    const Word rows = index[sum.type][1];
    const Word columns = index[index[product[0]].type][1];
    Id total = sum[1 - operand];
    for (Word number = 0; number < columns; ++number) {
        const Id column = module.new_id(), factor = module.new_id();
        const Id next = number + 1 == columns ? sum.result : module.new_id();
        std::vector<Operand> splat{id(product[1]), id(product[1])};
        splat.resize(2 + rows, literal(number));
        code.push_back({spv::OpCompositeExtract, sum.type, column, {id(product[0]), literal(number)}});
        code.push_back({spv::OpVectorShuffle, sum.type, factor, splat});
        code.push_back({spv::OpExtInst,
                        sum.type,
                        next,
                        {id(module.imports[0].result), literal(GLSLstd450Fma), id(column), id(factor), id(total)}});
        total = next;
    }
}

bool is_uv(const Instruction& load, const Index& index) {
    if (load.op != spv::OpLoad) return false;
    const Instruction& variable = index[load[0]];
    return variable.op == spv::OpVariable && variable[0] == spv::StorageClassInput &&
           index.decoration(variable.result, spv::DecorationLocation);
}

}  // namespace

void chain_multiply_adds(Module& module) {
    if (module.imports.empty() || module.imports[0].text(0) != "GLSL.std.450") return;
    const Index index(module);
    Instructions code;
    // The products stay behind, unused, for the driver to drop.
    for (const Instruction& instruction : module.code) {
        if (const auto operand = find_product(instruction, index)) {
            append_multiply_adds(module, index, instruction, *operand, code);
        } else {
            code.push_back(instruction);
        }
    }
    module.code = std::move(code);
}

std::optional<std::array<float, 2>> uv_offset(const Instruction& instruction, const Index& index) {
    if (instruction.op != spv::OpFAdd || !is_uv(index[instruction[0]], index) || !may_reorder(instruction, index))
        return std::nullopt;
    const Instruction& offset = index[instruction[1]];
    const auto is_number = [&](const Operand& part) { return index[part.word].op == spv::OpConstant; };
    if (offset.op != spv::OpConstantComposite || !std::ranges::all_of(offset.operands, is_number)) return std::nullopt;
    return std::array{std::bit_cast<float>(index[offset[0]][0]), std::bit_cast<float>(index[offset[1]][0])};
}

std::optional<std::array<float, 2>> whole_texel_offset(const Instruction& instruction, const Index& index,
                                                       Extent target) {
    const auto offset = uv_offset(instruction, index);
    if (!offset) return std::nullopt;
    const float x = (*offset)[0] * static_cast<float>(target.width),
                y = (*offset)[1] * static_cast<float>(target.height);
    const auto is_whole = [](float texels) {
        return std::abs(texels - std::round(texels)) <= std::abs(texels) * whole_texel_tolerance;
    };
    if (!is_whole(x) || !is_whole(y)) return std::nullopt;
    return std::array{std::round(x), std::round(y)};
}

void set_level(Instruction& sample, Id level) {
    sample.op =
        sample.op == spv::OpImageSampleImplicitLod ? spv::OpImageSampleExplicitLod : spv::OpImageSampleProjExplicitLod;
    std::vector<Operand>& operands = sample.operands;
    if (operands.size() == 2) operands.push_back(literal(0));
    if ((sample[2] & spv::ImageOperandsBiasMask) != 0) operands.erase(operands.begin() + 3);
    operands[2].word = (sample[2] & ~Word{spv::ImageOperandsBiasMask}) | spv::ImageOperandsLodMask;
    operands.insert(operands.begin() + 3, id(level));
}

}  // namespace frameloom::shader
