#pragma once

#include <vector>

#include "shader/spirv/index.hpp"

namespace frameloom::shader {

// Whether any of `values`, or anything computed from one, is rounded, compared or taken apart into bits.
bool feeds_decisions(const Module& module, const Index& index, std::vector<Id> values);

}  // namespace frameloom::shader
