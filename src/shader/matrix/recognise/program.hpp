#pragma once

#include <vector>

#include "shader/matrix/recognise/value.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader::matrix {

// A module laid out for running. SPIR-V has no recursion, so every result and every variable has one fixed place: in
// the memory of each invocation, or in that of the work group. Composites lie there as flat runs of scalars.
class Program {
public:
    using Address = std::uint32_t;
    static constexpr Address in_group = 1U << 31;

    struct Part {
        std::uint32_t offset = 0;
        Id type = 0;
    };

    struct Facts {
        const Instruction* definition = nullptr;
        Address address = 0;        // Of a result.
        Address pointee = 0;        // Of a variable.
        std::uint32_t scalars = 0;  // Of a type, or of a result's type.
        std::uint32_t bits = 32;    // Of their scalars.
        bool is_float = false;
        std::uint32_t line = 0;  // In the module's code.
    };

    // It refuses a shader whose invocations would take too much memory.
    Program(const Spirv& spirv, std::uint32_t invocations);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    [[nodiscard]] const Facts& operator[](Id id) const { return facts_[id]; }
    [[nodiscard]] const Instruction& type_of(Id result) const {
        return *facts_[facts_[result].definition->type].definition;
    }

    // A member or an element of that type. It refuses an index past the end.
    [[nodiscard]] Part part(Id type, Word number) const;

    const Module module;
    const Index index;
    std::uint32_t own_scalars = 0;
    std::uint32_t group_scalars = 0;

private:
    void lay_out_type(const Instruction& type);
    void lay_out_result(const Instruction& instruction, bool is_global);
    Address allocate(std::uint32_t scalars, bool is_shared);

    std::vector<Facts> facts_;
    std::uint32_t invocations_;
};

}  // namespace frameloom::shader::matrix
