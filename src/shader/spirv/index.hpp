#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "shader/spirv/module.hpp"

namespace frameloom::shader {

// Looks things up by id in a module, which must not gain or lose instructions meanwhile.
class Index {
public:
    struct Use {
        const Instruction* by;
        std::size_t operand;
    };

    explicit Index(const Module& module);

    // An OpNop for an id that the module does not define.
    const Instruction& operator[](Id result) const;

    // In functions only.
    [[nodiscard]] std::span<const Use> uses(Id value) const;

    [[nodiscard]] const Instruction& pointee(const Instruction& variable) const;
    [[nodiscard]] const Instruction& parameter(Id function, std::size_t position) const;
    [[nodiscard]] std::string name(Id target, std::optional<Word> member = {}) const;

    // The decoration's value, or 0 for one that has none.
    [[nodiscard]] std::optional<Word> decoration(Id target, spv::Decoration kind,
                                                 std::optional<Word> member = {}) const;

    // How many components a 32-bit float or a vector of them has; 0 for any other type.
    [[nodiscard]] Word float_components(const Instruction& type) const;

private:
    [[nodiscard]] std::span<const Instruction* const> notes(Id target, std::optional<Word> member) const;

    std::unordered_map<Id, const Instruction*> definitions_;
    std::unordered_map<Id, std::vector<Use>> uses_;
    std::unordered_map<std::uint64_t, std::vector<const Instruction*>> notes_;
};

}  // namespace frameloom::shader
