#pragma once

#include <unordered_map>

#include "shader/spirv/module.hpp"

// Changes to a module that several parts of this one make.
namespace frameloom::shader {

using IdMap = std::unordered_map<Id, Id>;

// Turns an input or an output into a private variable, which a new entry point can then fill or read.
void make_private(Module& module, Id variable);

// Gives those variables their new bindings, in set 0.
void renumber_bindings(Module& module, const std::unordered_map<Id, Word>& bindings);

void remove_function(Module& module, Id function);

// Copies all of `guest` but its entry point, modes and names into `host`.
// Equal types, constants and resources become one. The result gives the host's id for each of the guest's.
IdMap import_module(Module& host, const Module& guest);

// Writes a function without branches, and makes it the module's entry point.
class EntryWriter {
public:
    explicit EntryWriter(Module& module) : module_(module) {}

    Id add(spv::Op op, Id type, std::vector<Operand> operands);
    Id load(Id variable);
    void store(Id variable, Id value);
    void call(Id function);

    // The first `components` of (value, 0, 1), filled up as a vec4 is from fewer numbers. `value` has `given` floats.
    Id resize(Id value, Word given, Word components);

    // A float, or a vector of them.
    Id float_type(Word components);
    [[nodiscard]] Id pointee(Id variable) const;

    void finish();

private:
    Module& module_;
    Instructions code_;
};

}  // namespace frameloom::shader
