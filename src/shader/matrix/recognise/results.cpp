// The instructions of an invocation that have a result.

#include <algorithm>
#include <utility>

#include "core/half.hpp"
#include "shader/matrix/recognise/invocation.hpp"
#include "shader/matrix/recognise/operations.hpp"

namespace frameloom::shader::matrix {
namespace {

// In a type of that width. Coordinates do not survive half floats.
Value narrowed(Value scalar, const Program::Facts& type) {
    if (type.bits == 32) return scalar;
    if (!type.is_float || type.bits != 16) return Value::unknown(Obstacle::instruction);
    if (scalar.kind == Value::Kind::position) return Value::unknown(Obstacle::position);
    return scalar.kind == Value::Kind::real ? Value::real(from_half(to_half(static_cast<float>(scalar.number()))))
                                            : scalar;
}

Value literal_value(Word bits, const Program::Facts& type) {
    if (type.is_float && type.bits == 16) return Value::real(from_half(bits));
    return narrowed({type.is_float ? Value::Kind::real : Value::Kind::integer, bits}, type);
}

}  // namespace

Value Invocation::access(const Instruction& chain) {
    Program::Part part{value(chain[0])[0].word, program_.type_of(chain[0])[1]};
    for (std::size_t step = 1; step < chain.operands.size(); ++step) {
        const Program::Part inner = program_.part(part.type, constant(chain[step]));
        part = {part.offset + inner.offset, inner.type};
    }
    return {value(chain[0])[0].kind, part.offset};
}

// False for an instruction that does more than move scalars.
bool Invocation::rearrange(const Instruction& instruction, std::span<Value> result) {
    const auto offset_in = [&](Id composite, std::size_t first_index) {
        Program::Part part{0, program_.type_of(composite).result};
        for (std::size_t step = first_index; step < instruction.operands.size(); ++step) {
            const Program::Part inner = program_.part(part.type, instruction[step]);
            part = {part.offset + inner.offset, inner.type};
        }
        return part.offset;
    };
    switch (instruction.op) {
        case spv::OpLoad:
            std::ranges::copy(pointee(instruction[0], result.size()), result.begin());
            return true;
        case spv::OpConstantComposite:
        case spv::OpSpecConstantComposite:
        case spv::OpCompositeConstruct:
        case spv::OpCopyObject:
        case spv::OpCopyLogical:
        case spv::OpImage: {
            auto next = result.begin();
            for (const Operand& part : instruction.operands) next = std::ranges::copy(value(part.word), next).out;
            return true;
        }
        case spv::OpCompositeExtract:
            std::copy_n(value(instruction[0]).begin() + offset_in(instruction[0], 1), result.size(), result.begin());
            return true;
        case spv::OpCompositeInsert:
            std::ranges::copy(value(instruction[1]), result.begin());
            std::ranges::copy(value(instruction[0]), result.begin() + offset_in(instruction[1], 2));
            return true;
        case spv::OpVectorExtractDynamic:
            result[0] =
                value(instruction[0])[program_.part(program_.type_of(instruction[0]).result, constant(instruction[1]))
                                          .offset];
            return true;
        case spv::OpVectorShuffle:
            for (std::size_t index = 0; index < result.size(); ++index) {
                const std::span<Value> a = value(instruction[0]), b = value(instruction[1]);
                const Word pick = instruction[2 + index];
                result[index] = pick < a.size() ? a[pick] : pick - a.size() < b.size() ? b[pick - a.size()] : Value{};
            }
            return true;
        case spv::OpTranspose: {
            const std::size_t columns = program_.type_of(instruction.result)[1], rows = result.size() / columns;
            for (std::size_t index = 0; index < result.size(); ++index)
                result[index] = value(instruction[0])[index % rows * columns + index / rows];
            return true;
        }
        default:
            return false;
    }
}

// Matrices lie column by column. A vector on the left is a row, and one on the right a column.
void Invocation::multiply_matrices(const Instruction& instruction, std::span<Value> result) {
    const std::span<Value> left = value(instruction[0]), right = value(instruction[1]);
    const Instruction& left_type = program_.type_of(instruction[0]);
    const std::size_t inner = left_type[1], rows = left.size() / inner;
    for (std::size_t index = 0; index < result.size(); ++index) {
        for (std::size_t step = 0; step < inner; ++step) {
            const Value product =
                group_.algebra.multiply(left[step * rows + index % rows], right[index / rows * inner + step]);
            result[index] = step == 0 ? product : group_.algebra.add(result[index], product);
        }
        result[index] = narrowed(result[index], program_[instruction.result]);
    }
}

Value Invocation::convert(const Instruction& instruction, Value operand) {
    const Program::Facts &from = program_[instruction[0]], &to = program_[instruction.result];
    if (instruction.op == spv::OpBitcast)
        return from.is_float || to.is_float || from.bits != to.bits ? Value::unknown(Obstacle::instruction) : operand;
    if (from.bits != 16 || operand.kind != Value::Kind::data) return operand;
    return group_.algebra.formulas.combine(Formulas::Formula::Op::half, operand, operand);
}

void Invocation::compute_components(const Instruction& instruction, std::span<Value> result) {
    const bool is_extended = instruction.op == spv::OpExtInst;
    if (is_extended && program_[instruction[0]].definition->text(0) != "GLSL.std.450")
        throw Refusal{Obstacle::instruction};
    std::array<std::span<Value>, 3> operands;
    for (std::size_t number = 0, at = is_extended ? 2 : 0; at < instruction.operands.size(); ++at) {
        if (!instruction.operands[at].is_id) continue;
        const Instruction* definition = program_[instruction[at]].definition;
        // It might write through a pointer.
        if (definition->type != 0 && program_.type_of(instruction[at]).op == spv::OpTypePointer)
            throw Refusal{Obstacle::instruction};
        if (number < operands.size() && definition->type != 0) operands[number++] = value(instruction[at]);
    }
    for (std::size_t index = 0; index < result.size(); ++index) {
        std::array<Value, 3> scalars;
        for (std::size_t number = 0; number < operands.size() && !operands[number].empty(); ++number)
            scalars[number] = operands[number][std::min(index, operands[number].size() - 1)];
        const bool converts = instruction.op == spv::OpFConvert || instruction.op == spv::OpBitcast;
        const Value scalar = is_extended ? apply_extended(group_.algebra, instruction[1], scalars)
                             : converts  ? convert(instruction, scalars[0])
                                         : apply(group_.algebra, instruction.op, scalars);
        result[index] = narrowed(scalar, program_[instruction.result]);
    }
}

// Nothing for the target.
std::optional<std::uint32_t> Invocation::sampler_of(Id image) {
    const Value bound = value(image)[0];
    if (bound.kind != Value::Kind::image) throw Refusal{Obstacle::instruction};
    const std::vector<Sampler>& samplers = group_.shader.samplers;
    const auto found =
        std::ranges::find_if(samplers, [&](const Sampler& one) { return one.used && one.binding == bound.word; });
    if (found == samplers.end()) return std::nullopt;
    if (found->dimension != Dimension::flat) throw Refusal{Obstacle::instruction};
    return found - samplers.begin();
}

Color Invocation::read_image(const Instruction& instruction) {
    const std::optional<std::uint32_t> sampler = sampler_of(instruction[0]);
    const std::span<Value> coordinate = value(instruction[1]);
    if (!sampler || !program_[instruction.result].is_float) throw Refusal{Obstacle::instruction};
    Lookup lookup{group_.surroundings.sources.at(*sampler), *sampler, {coordinate[0], coordinate[1]}};

    std::size_t next = instruction.op == spv::OpImageGather ? 3 : 2;
    Word mask = next < instruction.operands.size() ? instruction[next++] : 0;
    const auto has = [&mask](Word bits) { return (std::exchange(mask, mask & ~bits) & bits) != 0; };
    // With one mip no level matters, but a fetch must name that one.
    if (has(spv::ImageOperandsBiasMask | spv::ImageOperandsLodMask)) {
        if (instruction.op == spv::OpImageFetch && constant(instruction[next]) != 0) throw Refusal{Obstacle::mips};
        ++next;
    }
    if (has(spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) {
        for (const int axis : {0, 1})
            lookup.offset[axis] = static_cast<std::int32_t>(constant(instruction[next], axis));
    }
    if (mask != 0) throw Refusal{Obstacle::instruction};
    if (instruction.op == spv::OpImageFetch) return fetch_texel(group_.algebra, lookup);
    if (instruction.op != spv::OpImageGather) return sample_texture(group_.algebra, lookup);
    return gather_channel(group_.algebra, lookup, constant(instruction[2]) % 4);
}

void Invocation::compute(const Instruction& instruction) {
    const std::span<Value> result = value(instruction.result);
    if (rearrange(instruction, result)) return;
    switch (instruction.op) {
        case spv::OpConstant:
        case spv::OpSpecConstant:
            result[0] = literal_value(instruction[0], program_[instruction.result]);
            break;
        case spv::OpConstantTrue:
        case spv::OpConstantFalse:
            result[0] = Value::integer(instruction.op == spv::OpConstantTrue);
            break;
        case spv::OpVariable:
            result[0] = {Value::Kind::pointer, program_[instruction.result].pointee};
            if (instruction.operands.size() > 1) std::ranges::copy(value(instruction[1]), content(instruction).begin());
            break;
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain:
            result[0] = access(instruction);
            break;
        case spv::OpDot:
        case spv::OpVectorTimesMatrix:
        case spv::OpMatrixTimesVector:
        case spv::OpMatrixTimesMatrix:
            multiply_matrices(instruction, result);
            break;
        case spv::OpAny:
        case spv::OpAll:
            result[0] = Value::integer(instruction.op == spv::OpAll);
            for (const Value each : value(instruction[0])) {
                const spv::Op join = instruction.op == spv::OpAll ? spv::OpLogicalAnd : spv::OpLogicalOr;
                result[0] = apply(group_.algebra, join, {result[0], each});
            }
            break;
        case spv::OpImageFetch:
        case spv::OpImageGather:
        case spv::OpImageSampleImplicitLod:
        case spv::OpImageSampleExplicitLod:
            std::ranges::copy(read_image(instruction), result.begin());
            break;
        case spv::OpImageQuerySize:
        case spv::OpImageQuerySizeLod: {
            const auto sampler = sampler_of(instruction[0]);
            if (instruction.operands.size() > 1 && constant(instruction[1]) != 0) throw Refusal{Obstacle::mips};
            const Extent extent =
                sampler ? group_.surroundings.sources.at(*sampler).extent : group_.surroundings.target;
            result[0] = Value::integer(extent.width);
            result[1] = Value::integer(extent.height);
            break;
        }
        default:
            compute_components(instruction, result);
    }
}

}  // namespace frameloom::shader::matrix
