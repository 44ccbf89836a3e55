#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "shader/compile/compile.hpp"

// GLSL as OpenGL and WebGL take it, of any version, made into SPIR-V for a pass. Its y points up, though every image
// stays upright in memory: positions and the coordinates of every read are mirrored. These throw as `compile_glsl`
// does.
namespace frameloom::shader {

// A stage with its includes, macros and conditions resolved.
struct OpenGlText {
    ShaderKind kind = ShaderKind::fragment;
    std::string name;
    std::string text;
    std::set<std::string, std::less<>> words;
    bool has_main = false;
    std::vector<std::filesystem::path> files;  // Those that it includes.
};

// `declarations` go before the source's text, as if they were part of it.
OpenGlText read_opengl(const Glsl& source, std::string_view declarations = {});

// A uniform that a format supplies. It becomes a variable, of the type that the shader declares it with if it does.
struct Supplied {
    std::string_view name;
    std::string_view type;  // For a shader that uses it undeclared. Empty if the name is otherwise free.
    // GLSL, which may use flTargetSize, flTime, flTimeDelta, flFrame, flFrameRate and flPointer. Empty for a uniform
    // that the surroundings declare themselves.
    std::string value;
};

// What a format puts around a shader.
struct Surroundings {
    std::vector<Supplied> supplied;
    std::string before;
    std::string after;
};

struct LooseUniform {
    Member member;
    bool is_boolean = false;
    std::vector<double> initial;  // One for each component.
};

struct OpenGlVarying {
    std::string name;
    std::uint32_t components = 0;  // If it is a float or a vector of them.
};

// These list only what the code uses, but for the uniforms.
struct OpenGlShader {
    Spirv spirv;
    std::vector<LooseUniform> uniforms;
    std::vector<Sampler> samplers;
    std::vector<OpenGlVarying> inputs;
};

OpenGlShader compile_opengl(const OpenGlText& text, const Surroundings& surroundings);

// Gives each input of the fragment stage the location of the vertex stage's output of that name.
void link_by_name(const OpenGlShader& vertex, OpenGlShader& fragment, const std::string& file);

}  // namespace frameloom::shader
