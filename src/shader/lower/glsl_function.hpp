#pragma once

#include <string>
#include <string_view>

#include "shader/compile/cache.hpp"
#include "shader/spirv/module.hpp"

namespace frameloom::shader {

// Adds the function `name` of a GLSL text to a module, with all that it calls, and returns its id there. `call` is an
// expression that calls it, without which the compiler would drop it. The function may use no global variable.
Id import_glsl_function(Module& module, std::string_view glsl, std::string_view name, std::string_view call,
                        const Cache& cache);

}  // namespace frameloom::shader
