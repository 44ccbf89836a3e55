#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <spirv/unified1/spirv.hpp>

#include "shader/shader.hpp"

// SPIR-V in a form that can be edited.
namespace frameloom::shader {

using Word = std::uint32_t;
using Id = std::uint32_t;  // SPIR-V's own: operands hold ids and literals alike.

struct Operand {
    Word word = 0;
    bool is_id = false;

    auto operator<=>(const Operand&) const = default;
};

constexpr Operand id(Id value) {
    return {value, true};
}

constexpr Operand literal(Word value) {
    return {value, false};
}

struct Instruction {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id result = 0;
    std::vector<Operand> operands;  // A word each, without the type and the result.

    Word operator[](std::size_t operand) const { return operands.at(operand).word; }

    // The string that starts at that operand.
    [[nodiscard]] std::string text(std::size_t operand) const;
};

// Calls `change` with a reference to each id in the instruction.
template <class Change>
void for_each_id(Instruction& instruction, const Change& change) {
    if (instruction.type != 0) change(instruction.type);
    if (instruction.result != 0) change(instruction.result);
    for (Operand& operand : instruction.operands) {
        if (operand.is_id) change(operand.word);
    }
}

// Whether its result points into whatever its first operand does, if that is a pointer.
inline bool derives_pointer(const Instruction& instruction) {
    return instruction.op == spv::OpAccessChain || instruction.op == spv::OpInBoundsAccessChain ||
           instruction.op == spv::OpCopyObject;
}

inline bool is_derivative(const Instruction& instruction) {
    return instruction.op >= spv::OpDPdx && instruction.op <= spv::OpFwidthCoarse;
}

using Instructions = std::vector<Instruction>;

// Debug information other than names is left out.
struct Module {
    Word version = 0;
    Id bound = 1;
    Instructions capabilities, extensions, imports, memory_model, entry_points, modes, names, decorations, globals,
        code;

    Id new_id() { return bound++; }

    // The type or constant that is spelled so, which is added if the module has none.
    Id declare(spv::Op op, Id type, const std::vector<Operand>& operands);

    Id add_variable(spv::StorageClass storage, Id pointee);
    void decorate(Id target, spv::Decoration decoration, Word value);
    [[nodiscard]] Id entry_function() const { return entry_points.at(0)[1]; }
};

// Throws `invalid_shader`.
[[noreturn]] void refuse(const std::string& message);

// What is wrong with the words as a Vulkan 1.3 shader, if anything.
std::optional<std::string> find_flaw(const Spirv& spirv, BlockLayout layout = BlockLayout::standard);

// The first layout under which the words have no flaw.
std::optional<BlockLayout> find_layout(const Spirv& spirv);

// As SPIR-V spells it, or its number if it is too new.
std::string capability_name(Word capability);

inline bool is_subgroup_capability(Word capability) {
    return capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad;
}

// Needs valid SPIR-V.
Module parse(const Spirv& spirv);

// Calls the one entry point "main", lists its interface anew, and leaves out the annotations of removed ids.
Spirv assemble(Module module);

std::string_view as_bytes(const Spirv& spirv);
Spirv as_words(std::string_view bytes);

}  // namespace frameloom::shader
