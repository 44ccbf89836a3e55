#include "post/pass_shaders.hpp"

#include <algorithm>

#include "chain/refusals.hpp"
#include "post/parallel.hpp"
#include "shader/compile/compile.hpp"

namespace frameloom::post {
namespace {

const ShaderCode& code_of(const PassSpec& pass) {
    return std::visit([](const auto& program) -> const ShaderCode& { return program.code; }, pass.program);
}

// The file's name counts because includes are relative to it.
std::string key_of(const PassSpec& pass) {
    const ShaderCode& code = code_of(pass);
    return shader::digest({std::to_string(pass.program.index()), code.glsl, bytes_of(code.spirv), code.file.string()});
}

shader::Shader compile(const PassSpec& pass, const shader::Cache& cache) {
    const ShaderCode& code = code_of(pass);
    const auto kind = std::holds_alternative<ComputeProgram>(pass.program) ? shader::ShaderKind::compute
                                                                           : shader::ShaderKind::fragment;
    const std::filesystem::path file = code.file.empty() ? "shader" : code.file;
    try {
        if (!code.spirv.empty()) return shader::load_spirv(kind, bytes_of(code.spirv), file.string());
        return shader::compile_glsl({kind, code.glsl, file, code.first_line}, cache);
    } catch (const Error& error) {
        throw pass_error(error.code(), pass, "cannot use its shader:\n", error.what());
    }
}

std::size_t input_for(const shader::Sampler& sampler, const PlannedPass& pass) {
    const auto named = std::ranges::find(pass.inputs, sampler.name, &PlannedInput::sampler);
    if (named != pass.inputs.end()) return named - pass.inputs.begin();
    if (sampler.declared_set == 0 && sampler.declared_binding < pass.inputs.size()) return sampler.declared_binding;

    std::vector<std::string_view> names;
    names.reserve(pass.inputs.size());
    for (const PlannedInput& input : pass.inputs) names.emplace_back(input.sampler);
    throw pass_error(ErrorCode::invalid_shader, pass.spec, "binds nothing to the sampler '", sampler.name, "' (set ",
                     sampler.declared_set, ", binding ", sampler.declared_binding,
                     ") of its shader; add an entry for it to the pass's inputs", did_you_mean(sampler.name, names));
}

PassShader fit(std::shared_ptr<const shader::Shader> shader, const PlannedPass& pass) {
    const auto written = std::ranges::count(shader->storage_images, true, &shader::Resource::used);
    if (shader->kind == shader::ShaderKind::compute && written != 1) {
        throw pass_error(ErrorCode::invalid_shader, pass.spec, "has a compute shader that uses ", written,
                         " storage images; it must write exactly one image2D, the pass's target");
    }
    PassShader fitted{.shader = std::move(shader)};
    for (const shader::Sampler& sampler : fitted.shader->samplers) fitted.inputs.push_back(input_for(sampler, pass));
    return fitted;
}

}  // namespace

PlanShaders compile_shaders(const Plan& plan, const Library<shader::Shader>& earlier, const shader::Cache& cache) {
    std::vector<std::string> keys;
    keys.reserve(plan.passes.size());
    for (const PlannedPass& pass : plan.passes) keys.push_back(key_of(pass.spec));

    PlanShaders shaders;
    const std::vector<std::size_t> missing = carry_over(keys, earlier, shaders.library);
    for_each_in_parallel(missing.size(), [&](std::size_t job) {
        const std::size_t pass = missing[job];
        shaders.library.at(keys[pass]) = std::make_shared<shader::Shader>(compile(plan.passes[pass].spec, cache));
    });
    for (std::size_t pass = 0; pass < keys.size(); ++pass) {
        shaders.passes.push_back(fit(shaders.library.at(keys[pass]), plan.passes[pass]));
    }
    return shaders;
}

}  // namespace frameloom::post
