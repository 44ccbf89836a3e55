#pragma once

#include <span>
#include <vector>

#include "shader/matrix/recognise/work_group.hpp"

namespace frameloom::shader::matrix {

// Runs SPIR-V on values. It refuses to branch on, or to index by, anything but a constant.
class Invocation {
public:
    explicit Invocation(WorkGroup& group);

    // False once it has ended.
    bool run_to_barrier();

    // An instruction that has a result, and is no call.
    void compute(const Instruction& instruction);

    std::span<Value> content(const Instruction& variable);

private:
    std::span<Value> at(Program::Address address, std::uint32_t scalars);
    std::span<Value> value(Id id) { return at(program_[id].address, program_[id].scalars); }
    std::span<Value> pointee(Id pointer, std::uint32_t scalars);
    Word constant(Id id, std::size_t component = 0);

    void jump(Id label);
    void branch(const Instruction& instruction);
    void call(const Instruction& instruction);
    void leave(const Instruction& instruction);
    void write_image(const Instruction& instruction);

    bool rearrange(const Instruction& instruction, std::span<Value> result);
    Value access(const Instruction& chain);
    void multiply_matrices(const Instruction& instruction, std::span<Value> result);
    void compute_components(const Instruction& instruction, std::span<Value> result);
    Value convert(const Instruction& instruction, Value operand);
    Color read_image(const Instruction& instruction);
    std::optional<std::uint32_t> sampler_of(Id image);

    struct Return {
        std::uint32_t line;
        Id block;
    };

    WorkGroup& group_;
    const Program& program_;
    std::vector<Value> memory_;
    std::vector<Return> returns_;
    std::uint32_t line_;
    Id block_ = 0;
    bool has_ended_ = false;
};

}  // namespace frameloom::shader::matrix
