// One file of GLSL as a chain: Shadertoy's, glslViewer's or GLSL Sandbox's uniforms, or its own.

#include <algorithm>

#include "loaders/foreign.hpp"
#include "loaders/formats.hpp"
#include "loaders/glsl/shadertoy.hpp"
#include "loaders/place.hpp"

namespace frameloom {
namespace glsl {
namespace {

std::vector<shader::Supplied> viewer_uniforms() {
    const std::string pointer = "vec4(flPointer.xyz == vec3(0) ? vec2(0) : flUp(flPointer.xy), 0, 0)";
    return {
        {"u_time", "", "flTime"},
        {"u_delta", "", "flTimeDelta"},
        {"u_frame", "", "flFrame"},
        {"u_date", "", std::string(date_value)},
        {"u_resolution", "", "vec3(flTargetSize.xy, 1)"},
        {"u_mouse", "", pointer + " * flTargetSize"},
        {"time", "", "flTime"},
        {"resolution", "", "vec3(flTargetSize.xy, 1)"},
        {"mouse", "", pointer},
    };
}

// GLSL Sandbox's name for the result of the frame before.
constexpr std::string_view last_result = "backbuffer";

bool means_another_image(std::string_view sampler) {
    return sampler == last_result || sampler.starts_with("iChannel") || sampler.starts_with("u_buffer") ||
           sampler.starts_with("u_doubleBuffer") || (sampler.starts_with("u_tex") && sampler.back() <= '9');
}

// A name that says so, or else the first that may be it.
std::string sampler_of_input(const OpenGlProgram& linked) {
    for (const char* name : {"iChannel0", "u_tex0", "sourceTex"}) {
        if (linked.samples(name)) return name;
    }
    for (const shader::Sampler& sampler : linked.samplers) {
        if (!means_another_image(sampler.name)) return sampler.name;
    }
    return "";
}

// glslViewer gives the size of u_tex0 as u_tex0Resolution.
void bind_resolutions(PassSpec& pass, std::vector<Parameter>& parameters) {
    for (const PassInput& input : pass.inputs) {
        const std::string name = input.sampler + "Resolution";
        if (std::erase_if(parameters, [&](const Parameter& parameter) { return parameter.name == name; }) > 0)
            pass.bind.push_back({name, Meaning::size, Size::of_pass(input.from)});
    }
}

Chain make_chain(PassSpec pass, const ChainInputs& inputs) {
    pass.format = shown_format(inputs);
    for (PassInput& input : pass.inputs) {
        if (is_supplied(input.sampler, inputs)) {
            const std::string from = texture_name(input.sampler);
            const auto size = std::ranges::find(pass.bind, input.sampler + "Resolution", &BoundValue::member);
            if (size != pass.bind.end()) size->size = Size::of_pass(from);
            input = {.sampler = input.sampler, .from = from, .wrap = Wrap::repeat, .mips = true};
        } else if (input.sampler == last_result) {
            input = {.sampler = input.sampler, .from = pass.name, .frames_back = 1};
        } else if (input.from != chain_input) {
            refuse_missing_image(pass.location, concat("the sampler '", input.sampler, "'"), input.sampler);
        }
    }
    std::erase_if(pass.inputs, [](const PassInput& input) { return input.sampler == source_sampler; });
    return {.passes = {std::move(pass)}};
}

}  // namespace
}  // namespace glsl

Recipe load_glsl(const std::filesystem::path& file, Sources& sources) {
    using namespace glsl;
    const shader::OpenGlText text = read_stage(shader::ShaderKind::fragment, {.glsl = sources.text(file), .file = file},
                                               sources, "#define HW_PERFORMANCE 1");
    if (!text.has_main && !text.words.contains("mainImage"))
        refuse_at({file.string()},
                  "this is no shader: it has no 'main', no 'mainImage' and none of mpv's '//!HOOK' lines");
    shader::Surroundings around = shadertoy_surroundings(text, true);
    // Beside a `main` of its own, such a name may be any variable.
    if (around.after.empty() && !text.words.contains("mainImage")) {
        for (shader::Supplied& uniform : around.supplied)
            uniform.type = uniform.type.ends_with(']') ? uniform.type : "";
    }
    std::ranges::move(viewer_uniforms(), std::back_inserter(around.supplied));
    OpenGlProgram linked = link_program(shader::compile_opengl(text, around), file);

    Recipe recipe = foreign_recipe(file);
    PassSpec pass{.name = unused_name(recipe.name, {}),
                  .program = linked.program,
                  .size = Size::of_output(),
                  .bind = linked.bind,
                  .location = {file.string()},
                  .foreign = true};
    const std::string first = sampler_of_input(linked);
    const bool picks_mips = text.words.contains("textureLod") || text.words.contains("texture2DLod");
    for (const shader::Sampler& sampler : linked.samplers) {
        pass.inputs.push_back({.sampler = sampler.name,
                               .from = sampler.name == first ? std::string(chain_input) : texture_name(sampler.name),
                               .mips = picks_mips});
    }
    recipe.parameters = std::move(linked.parameters);
    bind_resolutions(pass, recipe.parameters);
    recipe.make = [pass](const ChainInputs& inputs, const Values&) { return make_chain(pass, inputs); };
    return recipe;
}

}  // namespace frameloom
