#include "loaders/glsl/program.hpp"

#include <algorithm>
#include <utility>

#include "loaders/place.hpp"
#include "loaders/reserved_names.hpp"

namespace frameloom::glsl {
namespace {

// The format has no other way to say so.
bool is_named_as_color(std::string_view name) {
    return name.find("olor") != std::string_view::npos || name.find("olour") != std::string_view::npos;
}

Parameter parameter_for(const shader::LooseUniform& uniform) {
    const shader::Member& member = uniform.member;
    const bool is_real = member.scalar == shader::Scalar::float32;
    return {.name = member.name,
            .value = {uniform.is_boolean ? ValueType::boolean
                      : is_real          ? ValueType::real
                                         : ValueType::integer,
                      uniform.initial},
            .is_color =
                is_real && member.rows >= 3 && member.components() == member.rows && is_named_as_color(member.name)};
}

shader::OpenGlShader vertex_stage_for(const shader::OpenGlShader& fragment, const std::filesystem::path& file) {
    std::string outputs, values;
    bool has_uv = false;
    for (const auto& [name, components] : fragment.inputs) {
        const bool is_color = components >= 3 && is_named_as_color(name);
        if (!is_color && (components != 2 || std::exchange(has_uv, true))) {
            fail_at({file.string()}, ErrorCode::invalid_shader, "nothing feeds the varying '", name,
                    "'; with no vertex shader, one vec2 gets the UV and a colour gets white");
        }
        outputs += concat("out vec", components, " ", name, ";\n");
        values += concat(name, " = ", is_color ? concat("vec", components, "(1.0)") : "flUp(flCorner)", ";\n");
    }
    const std::string text = concat("layout(location = 0) in vec2 flCorner;\n", outputs, "void main() {\n", values,
                                    "gl_Position = vec4(flCorner * 2.0 - 1.0, 0.0, 1.0);\n}\n");
    return shader::compile_opengl(shader::read_opengl({.kind = shader::ShaderKind::vertex, .text = text, .file = file}),
                                  {});
}

void add_interface(OpenGlProgram& linked, const shader::OpenGlShader& stage) {
    for (const shader::Sampler& sampler : stage.samplers) {
        if (!linked.samples(sampler.name)) linked.samplers.push_back(sampler);
    }
    std::vector<Parameter> parameters;
    for (const shader::LooseUniform& uniform : stage.uniforms) {
        if (!is_frameloom_name(uniform.member.name)) parameters.push_back(parameter_for(uniform));
    }
    add_parameters(linked.parameters, parameters);
}

}  // namespace

shader::OpenGlText read_stage(shader::ShaderKind kind, const ShaderCode& code, Sources& sources,
                              std::string_view declarations) {
    shader::OpenGlText text = shader::read_opengl({.kind = kind,
                                                   .text = code.glsl,
                                                   .file = code.file,
                                                   .first_line = code.first_line,
                                                   .read_include = sources.reader().get()},
                                                  declarations);
    for (const std::filesystem::path& file : text.files) sources.note(file);
    return text;
}

bool OpenGlProgram::samples(std::string_view name) const {
    return std::ranges::count(samplers, name, &shader::Sampler::name) > 0;
}

OpenGlProgram link_program(shader::OpenGlShader fragment, const std::filesystem::path& file,
                           std::optional<shader::OpenGlShader> vertex, const std::filesystem::path& vertex_file) {
    OpenGlProgram linked{.bind = {{"flTimeDelta", Meaning::time_delta}, {"flFrameRate", Meaning::frame_rate}}};
    add_interface(linked, fragment);
    if (!vertex && !fragment.inputs.empty()) vertex = vertex_stage_for(fragment, file);
    if (vertex) {
        shader::link_by_name(*vertex, fragment, file.string());
        add_interface(linked, *vertex);
        linked.program.vertex = {.spirv = std::move(vertex->spirv), .file = vertex_file.empty() ? file : vertex_file};
    }
    linked.program.code = {.spirv = std::move(fragment.spirv), .file = file};
    return linked;
}

void add_parameters(std::vector<Parameter>& parameters, const std::vector<Parameter>& more) {
    std::set<std::string> names;
    for (const Parameter& parameter : parameters) names.insert(parameter.name);
    for (const Parameter& parameter : more) {
        if (names.insert(parameter.name).second) parameters.push_back(parameter);
    }
}

std::shared_ptr<const Pixels> plain_rows(std::uint32_t width, const std::vector<Texel>& rows) {
    std::vector<Texel> texels;
    for (const Texel& texel : rows) texels.insert(texels.end(), width, texel);
    return std::make_shared<const Pixels>(
        encode_texels(texels, {width, static_cast<std::uint32_t>(rows.size())}, Format::rgba16f));
}

void refuse_missing_image(const Location& place, std::string_view what, std::string_view name) {
    refuse_at(place, what, " has no image; supply one with --texture ", name, "=FILE");
}

}  // namespace frameloom::glsl
