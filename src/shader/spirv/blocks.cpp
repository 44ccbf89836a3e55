#include "shader/spirv/blocks.hpp"

#include <algorithm>
#include <unordered_set>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom::shader {
namespace {

constexpr int max_nesting = 16;

// Where a value lies, and the matrix layout that it inherits from the struct member it is in.
struct Placement {
    std::string name;
    std::uint64_t offset = 0;
    Word matrix_stride = 0;
    bool row_major = false;
    int depth = 0;
    bool read = true;
};

class MemberLister {
public:
    MemberLister(const Index& index, Id variable, Block& block) : index_(index), block_(block) {
        for (const Index::Use& use : index.uses(variable)) {
            if (use.by->op == spv::OpAccessChain && use.by->operands.size() > 1) {
                reached_.insert(index[(*use.by)[1]][0]);
            } else {
                is_used_whole_ = true;
            }
        }
    }

    void add(const Instruction& type, const Placement& place) {
        if (place.depth > max_nesting || ++visited_ > max_block_members) refuse_size();
        if (type.op == spv::OpTypeStruct) {
            add_struct(type, place);
        } else if (type.op == spv::OpTypeArray) {
            add_array(type, place);
        } else if (type.op == spv::OpTypeRuntimeArray) {
            if (place.offset > max_block_bytes) refuse_size();
            block_.bytes = static_cast<Word>(place.offset);
        } else {
            add_numbers(type, place, 1, 0);
        }
    }

private:
    [[noreturn]] void refuse_size() const {
        throw Error(ErrorCode::limit_exceeded,
                    concat("block '", block_.name, "' is past the limits of ", max_block_bytes >> 20, " MiB, ",
                           max_block_members, " members and ", max_nesting, " levels of nesting"));
    }

    void add_struct(const Instruction& type, const Placement& place) {
        for (Word member = 0; member < type.operands.size(); ++member) {
            const auto decoration = [&](spv::Decoration kind) { return index_.decoration(type.result, kind, member); };
            add(index_[type[member]],
                {.name = concat(place.name, place.name.empty() ? "" : ".", index_.name(type.result, member)),
                 .offset = place.offset + decoration(spv::DecorationOffset).value_or(0),
                 .matrix_stride = decoration(spv::DecorationMatrixStride).value_or(0),
                 .row_major = decoration(spv::DecorationRowMajor).has_value(),
                 .depth = place.depth + 1,
                 .read = place.depth > 0 ? place.read : is_used_whole_ || reached_.contains(member)});
        }
    }

    void add_array(const Instruction& type, const Placement& place) {
        const Instruction& element = index_[type[0]];
        const Instruction& length = index_[type[1]];
        if (length.op != spv::OpConstant && length.op != spv::OpSpecConstant) {
            throw Error(ErrorCode::invalid_shader, concat("the length of '", place.name, "' must be a plain constant"));
        }
        const Word stride = index_.decoration(type.result, spv::DecorationArrayStride).value_or(0);
        if (length[0] == 0 || length[0] > max_block_bytes) refuse_size();
        if (element.op != spv::OpTypeStruct && element.op != spv::OpTypeArray) {
            return add_numbers(element, place, length[0], stride);
        }
        for (Word number = 0; number < length[0]; ++number) {
            add(element, {concat(place.name, "[", number, "]"), place.offset + std::uint64_t{number} * stride,
                          place.matrix_stride, place.row_major, place.depth + 1, place.read});
        }
    }

    void add_numbers(const Instruction& type, const Placement& place, Word count, Word array_stride) {
        const bool is_matrix = type.op == spv::OpTypeMatrix;
        const Instruction& column = is_matrix ? index_[type[0]] : type;
        const bool is_vector = column.op == spv::OpTypeVector;
        const Instruction& scalar = is_vector ? index_[column[0]] : column;
        if (scalar.op != spv::OpTypeFloat && scalar.op != spv::OpTypeInt) {
            throw Error(ErrorCode::invalid_shader,
                        concat("'", place.name, "' is not made of numbers, so nothing can fill it"));
        }
        const Word width = scalar[0] / 8;
        Member member{.name = place.name,
                      .scalar = scalar_of(scalar),
                      .rows = is_vector ? column[1] : 1,
                      .columns = is_matrix ? type[1] : 1,
                      .count = count,
                      .offset = static_cast<Word>(place.offset),
                      .row_stride = width,
                      .column_stride = is_matrix ? place.matrix_stride : 0,
                      .array_stride = array_stride,
                      .read = place.read};
        if (is_matrix && place.row_major) std::swap(member.row_stride, member.column_stride);
        const auto span = [](std::uint64_t items, Word stride) { return (items - 1) * stride; };
        const std::uint64_t end = place.offset + span(count, array_stride) +
                                  span(member.columns, member.column_stride) + span(member.rows, member.row_stride) +
                                  width;
        if (end > max_block_bytes) refuse_size();
        block_.bytes = std::max(block_.bytes, static_cast<Word>((end + 3) / 4 * 4));
        block_.members.push_back(std::move(member));
    }

    static Scalar scalar_of(const Instruction& scalar) {
        if (scalar[0] != 32) return Scalar::other;
        if (scalar.op == spv::OpTypeFloat) return Scalar::float32;
        return scalar[1] != 0 ? Scalar::int32 : Scalar::uint32;
    }

    const Index& index_;
    Block& block_;
    std::size_t visited_ = 0;
    std::unordered_set<Word> reached_;  // The block's own members that code points into.
    bool is_used_whole_ = false;
};

}  // namespace

void reflect_members(const Index& index, const Instruction& variable, Block& block) {
    MemberLister(index, variable.result, block).add(index.pointee(variable), {});
}

void reflect_buffer(const Index& index, const Instruction& variable, StorageBuffer& buffer) {
    reflect_members(index, variable, buffer);
    const Instruction& type = index.pointee(variable);
    if (type.operands.empty()) return;
    const Instruction& last = index[type.operands.back().word];
    if (last.op != spv::OpTypeRuntimeArray) return;
    buffer.element_bytes = index.decoration(last.result, spv::DecorationArrayStride).value_or(0);
}

}  // namespace frameloom::shader
