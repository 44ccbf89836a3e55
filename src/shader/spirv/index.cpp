#include "shader/spirv/index.hpp"

namespace frameloom::shader {
namespace {

std::uint64_t note_key(Id target, std::optional<Word> member) {
    return std::uint64_t{target} << 32 | member.value_or(~0U);
}

}  // namespace

Index::Index(const Module& module) {
    definitions_.reserve(module.globals.size() + module.code.size());
    for (const Instructions* section : {&module.imports, &module.globals, &module.code}) {
        for (const Instruction& instruction : *section) {
            if (instruction.result != 0) definitions_[instruction.result] = &instruction;
        }
    }
    for (const Instruction& instruction : module.code) {
        for (std::size_t operand = 0; operand < instruction.operands.size(); ++operand) {
            if (instruction.operands[operand].is_id) uses_[instruction[operand]].push_back({&instruction, operand});
        }
    }
    for (const Instructions* section : {&module.names, &module.decorations}) {
        for (const Instruction& note : *section) {
            if (note.op == spv::OpName || note.op == spv::OpDecorate) {
                notes_[note_key(note[0], {})].push_back(&note);
            } else if (note.op == spv::OpMemberName || note.op == spv::OpMemberDecorate) {
                notes_[note_key(note[0], note[1])].push_back(&note);
            }
        }
    }
}

const Instruction& Index::operator[](Id result) const {
    static const Instruction nothing;
    const auto found = definitions_.find(result);
    return found == definitions_.end() ? nothing : *found->second;
}

std::span<const Index::Use> Index::uses(Id value) const {
    const auto found = uses_.find(value);
    if (found == uses_.end()) return {};
    return found->second;
}

std::span<const Instruction* const> Index::notes(Id target, std::optional<Word> member) const {
    const auto found = notes_.find(note_key(target, member));
    if (found == notes_.end()) return {};
    return found->second;
}

const Instruction& Index::pointee(const Instruction& variable) const {
    return (*this)[(*this)[variable.type][1]];
}

const Instruction& Index::parameter(Id function, std::size_t position) const {
    return (&(*this)[function])[position + 1];  // They follow it in the code.
}

std::string Index::name(Id target, std::optional<Word> member) const {
    for (const Instruction* note : notes(target, member)) {
        if (note->op == spv::OpName || note->op == spv::OpMemberName) return note->text(member ? 2 : 1);
    }
    return {};
}

std::optional<Word> Index::decoration(Id target, spv::Decoration kind, std::optional<Word> member) const {
    const std::size_t at = member ? 2 : 1;
    for (const Instruction* note : notes(target, member)) {
        if ((note->op == spv::OpDecorate || note->op == spv::OpMemberDecorate) && (*note)[at] == kind) {
            return note->operands.size() > at + 1 ? (*note)[at + 1] : 0;
        }
    }
    return std::nullopt;
}

Word Index::float_components(const Instruction& type) const {
    const bool is_vector = type.op == spv::OpTypeVector;
    const Instruction& scalar = is_vector ? (*this)[type[0]] : type;
    if (scalar.op != spv::OpTypeFloat || scalar[0] != 32) return 0;
    return is_vector ? type[1] : 1;
}

}  // namespace frameloom::shader
