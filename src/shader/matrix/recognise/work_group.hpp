#pragma once

#include <span>
#include <vector>

#include "shader/matrix/recognise/program.hpp"
#include "shader/matrix/recognise/sampling.hpp"

namespace frameloom::shader::matrix {

struct Store {
    std::array<Value, 2> texel;
    Color color;
};

// The state of one work group. A fragment is a group of one invocation.
struct WorkGroup {
    const Program& program;
    const Shader& shader;
    const Surroundings& surroundings;
    Algebra& algebra;
    std::int64_t& budget;  // Of scalars to compute, which bounds the time.
    std::vector<Value> memory;
    std::vector<Store> stores;
};

// Runs every invocation to its end, and gives what they store to the target.
std::vector<Store> run_work_group(WorkGroup group);

}  // namespace frameloom::shader::matrix
