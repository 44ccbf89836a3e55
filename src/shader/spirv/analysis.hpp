#pragma once

#include <string>

#include "shader/shader.hpp"
#include "shader/spirv/index.hpp"

// What a fragment shader does, as far as lowering depends on it.
namespace frameloom::shader {

// See `Shader::draw_only`.
std::string find_draw_only_reason(const Module& module, const Index& index);

// Sets `implicit_lod` and `own_texel_only`. `variables` holds each sampler's id.
void analyse_sampling(const Module& module, const Index& index, std::span<const Id> variables,
                      std::span<Sampler> samplers);

// Sets `samples`, `operations`, `has_loops` and `has_uv_offsets`.
void weigh(const Module& module, const Index& index, Shader& shader);

}  // namespace frameloom::shader
