#include "shader/matrix/recognise/operations.hpp"

#include <cmath>

#include <spirv/unified1/GLSL.std.450.h>

namespace frameloom::shader::matrix {
namespace {

const Value yes = Value::integer(1), no = Value::integer(0);

Value opposite(Algebra& algebra, Value condition) {
    return algebra.select(condition, no, yes);
}

Value differ(Algebra& algebra, Value a, Value b) {
    return algebra.select(algebra.less(a, b), yes, algebra.less(b, a));
}

Value truncated(Algebra& algebra, Value a) {
    if (a.kind != Value::Kind::real) return algebra.floor(algebra.non_negative(a));
    return std::abs(a.number()) < INT32_MAX ? Value::integer(static_cast<std::int32_t>(a.number()))
                                            : Value::unknown(Obstacle::instruction);
}

Value as_real(Value a) {
    return a.kind == Value::Kind::integer ? Value::real(a.number()) : a;
}

Value power_of_two(Value exponent) {
    if (exponent.kind != Value::Kind::integer || exponent.word > 30) return Value::unknown(Obstacle::instruction);
    return Value::integer(1U << exponent.word);
}

Value masked(Algebra& algebra, Value a, Value mask) {
    if (mask.kind != Value::Kind::integer) return unknown_from(a, mask);
    if (a.kind == Value::Kind::integer) return Value::integer(a.word & mask.word);
    return std::has_single_bit(mask.word + 1) ? algebra.remainder(a, Value::integer(mask.word + 1))
                                              : unknown_from(a, mask);
}

Value compare(Algebra& algebra, spv::Op op, Value a, Value b) {
    switch (op) {
        case spv::OpULessThan:
        case spv::OpUGreaterThan:
        case spv::OpULessThanEqual:
        case spv::OpUGreaterThanEqual:
            // Each signed comparison follows its unsigned one.
            return compare(algebra, static_cast<spv::Op>(op + 1), algebra.non_negative(a), algebra.non_negative(b));
        case spv::OpSLessThan:
        case spv::OpFOrdLessThan:
            return algebra.less(a, b);
        case spv::OpSGreaterThan:
        case spv::OpFOrdGreaterThan:
            return algebra.less(b, a);
        case spv::OpSLessThanEqual:
        case spv::OpFOrdLessThanEqual:
            return opposite(algebra, algebra.less(b, a));
        case spv::OpSGreaterThanEqual:
        case spv::OpFOrdGreaterThanEqual:
            return opposite(algebra, algebra.less(a, b));
        case spv::OpINotEqual:
            return differ(algebra, a, b);
        case spv::OpIEqual:
            return opposite(algebra, differ(algebra, a, b));
        case spv::OpLogicalNot:
            return opposite(algebra, a);
        case spv::OpLogicalOr:
            return algebra.select(a, yes, b);
        case spv::OpLogicalAnd:
            return algebra.select(a, b, no);
        default:
            return Value::unknown(Obstacle::instruction);
    }
}

}  // namespace

Value apply(Algebra& algebra, spv::Op op, const std::array<Value, 3>& operands) {
    const auto& [a, b, c] = operands;
    switch (op) {
        case spv::OpFAdd:
        case spv::OpIAdd:
            return algebra.add(a, b);
        case spv::OpFSub:
        case spv::OpISub:
            return algebra.add(a, algebra.negate(b));
        case spv::OpFNegate:
        case spv::OpSNegate:
            return algebra.negate(a);
        case spv::OpFMul:
        case spv::OpIMul:
        case spv::OpVectorTimesScalar:
        case spv::OpMatrixTimesScalar:
            return algebra.multiply(a, b);
        case spv::OpFDiv:
        case spv::OpSDiv:
            return algebra.divide(a, b);
        case spv::OpUDiv:
            return algebra.divide(algebra.non_negative(a), algebra.non_negative(b));
        case spv::OpUMod:
        case spv::OpSMod:
        case spv::OpSRem:
            return algebra.remainder(a, b);
        case spv::OpShiftLeftLogical:
            return algebra.multiply(a, power_of_two(b));
        case spv::OpShiftRightLogical:
        case spv::OpShiftRightArithmetic:
            return algebra.divide(algebra.non_negative(a), power_of_two(b));
        case spv::OpBitwiseAnd:
            return masked(algebra, a, b);
        case spv::OpConvertFToS:
            return truncated(algebra, a);
        case spv::OpConvertFToU:
            return truncated(algebra, algebra.non_negative(a));
        case spv::OpConvertSToF:
            return as_real(a);
        case spv::OpConvertUToF:
            return as_real(algebra.non_negative(a));
        case spv::OpSelect:
            return algebra.select(a, b, c);
        default:
            return compare(algebra, op, a, b);
    }
}

Value apply_extended(Algebra& algebra, Word instruction, const std::array<Value, 3>& operands) {
    const auto& [a, b, c] = operands;
    switch (instruction) {
        case GLSLstd450FMin:
        case GLSLstd450SMin:
            return algebra.minimum(a, b);
        case GLSLstd450FMax:
        case GLSLstd450SMax:
            return algebra.maximum(a, b);
        case GLSLstd450FClamp:
        case GLSLstd450SClamp:
            return algebra.minimum(algebra.maximum(a, b), c);
        case GLSLstd450UMin:
            return algebra.minimum(algebra.non_negative(a), algebra.non_negative(b));
        case GLSLstd450UMax:
            return algebra.maximum(algebra.non_negative(a), algebra.non_negative(b));
        case GLSLstd450FAbs:
            return algebra.maximum(a, algebra.negate(a));
        case GLSLstd450Floor:
            return algebra.floor(a);
        case GLSLstd450Fma:
            return algebra.add(algebra.multiply(a, b), c);
        case GLSLstd450Step:
            return as_real(opposite(algebra, algebra.less(b, a)));
        case GLSLstd450FMix:
            if (c.kind == Value::Kind::gate) return algebra.select(c, b, a);
            return algebra.add(algebra.multiply(a, algebra.add(Value::real(1), algebra.negate(c))),
                               algebra.multiply(b, c));
        default:
            return Value::unknown(Obstacle::instruction);
    }
}

}  // namespace frameloom::shader::matrix
