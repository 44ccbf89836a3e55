#pragma once

#include "frameloom/chain/recipe.hpp"

#include "loaders/sources.hpp"
#include "shader/opengl/opengl.hpp"

// From OpenGL's shaders to passes, for ISF, Shadertoy and plain GLSL.
namespace frameloom::glsl {

// A vec4 as Shadertoy's iDate and ISF's DATE. It is fixed, so that a run repeats.
inline constexpr std::string_view date_value = "2000.0, 1.0, 1.0, flTime";

// The stage, whose includes `sources` then knows of.
shader::OpenGlText read_stage(shader::ShaderKind kind, const ShaderCode& code, Sources& sources,
                              std::string_view declarations = {});

// A compiled program, and the values that it takes from its user.
struct OpenGlProgram {
    FragmentProgram program;
    std::vector<BoundValue> bind;
    std::vector<shader::Sampler> samplers;
    std::vector<Parameter> parameters;  // Its loose uniforms.

    [[nodiscard]] bool samples(std::string_view name) const;
};

// Without a vertex stage, one vec2 varying gets the UV and a colour gets white.
OpenGlProgram link_program(shader::OpenGlShader fragment, const std::filesystem::path& file,
                           std::optional<shader::OpenGlShader> vertex = std::nullopt,
                           const std::filesystem::path& vertex_file = {});

// Adds those whose names are new.
void add_parameters(std::vector<Parameter>& parameters, const std::vector<Parameter>& more);

// A texture in which all texels of a row are alike, from the top.
std::shared_ptr<const Pixels> plain_rows(std::uint32_t width, const std::vector<Texel>& rows);

// Names the image, and the option that supplies it.
[[noreturn]] void refuse_missing_image(const Location& place, std::string_view what, std::string_view name);

}  // namespace frameloom::glsl
