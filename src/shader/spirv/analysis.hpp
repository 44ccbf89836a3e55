#pragma once

#include <string>

#include "shader/shader.hpp"
#include "shader/spirv/index.hpp"

// What a shader does, as far as lowering and barriers depend on it.
namespace frameloom::shader {

// Whether derivatives and `discard` count as something that a kernel can do.
enum class Emulation { off, on };

// See `Shader::draw_only`.
std::string find_draw_only_reason(const Module& module, const Index& index, Inputs inputs,
                                  Emulation emulation = Emulation::off);

// Sets each sampler's flags. The module's bindings must be those of `samplers`.
void analyse_sampling(const Module& module, const Index& index, Inputs inputs, std::span<Sampler> samplers);

struct Accesses {
    bool read = false;
    bool written = false;
};

// What the code does to a storage image or buffer.
Accesses find_accesses(const Index& index, Id variable);

// Sets `samples`, `operations`, `has_loops` and `has_uv_offsets`.
void weigh(const Module& module, const Index& index, Shader& shader);

}  // namespace frameloom::shader
