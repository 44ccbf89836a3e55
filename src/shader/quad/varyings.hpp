#pragma once

#include <string>
#include <vector>

#include "shader/spirv/index.hpp"

namespace frameloom::shader {

// An input of a fragment shader, with the output of the vertex stage that feeds it.
struct Varying {
    std::string name;
    Id output = 0;
    Id input = 0;
    bool flat = false;
    bool narrowed = false;  // The input takes only the first components of a vector.
};

// One for each input of `fragment`. Throws `invalid_shader` for one that `vertex` does not give with that type.
std::vector<Varying> match_varyings(const Module& vertex, const Module& fragment);

// The variables of that storage class that have a location.
std::vector<Id> located_variables(const Module& module, const Index& index, spv::StorageClass storage);

// How many locations the outputs of `vertex` span, counted from 0.
Word count_locations(const Module& vertex);

}  // namespace frameloom::shader
