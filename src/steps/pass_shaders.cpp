#include "steps/pass_shaders.hpp"

#include <algorithm>

#include "chain/refusals.hpp"
#include "shader/compile/compile.hpp"
#include "shader/quad/combine.hpp"
#include "steps/fitting.hpp"
#include "steps/parallel.hpp"

namespace frameloom::steps {
namespace {

const ShaderCode& code_of(const PassSpec& pass) {
    return std::visit([](const auto& program) -> const ShaderCode& { return program.code; }, pass.program);
}

const ShaderCode* vertex_code_of(const PassSpec& pass) {
    const auto* program = std::get_if<FragmentProgram>(&pass.program);
    return program != nullptr && program->vertex ? &*program->vertex : nullptr;
}

std::vector<std::string> quad_matrices_of(const PassSpec& pass) {
    std::vector<std::string> members;
    for (const BoundValue& value : pass.bind) {
        if (value.meaning == Meaning::quad_matrix) members.push_back(value.member);
    }
    return members;
}

// The file's name and the reader count because they decide what is included. The plan that an earlier shader was
// made for keeps its reader alive, so no other has that address.
std::string key_of(const ShaderCode& code) {
    const std::string reader = std::to_string(reinterpret_cast<std::uintptr_t>(code.read_include.get()));
    return shader::digest({code.glsl, bytes_of(code.spirv), code.file.string(), reader});
}

std::string key_of(const PassSpec& pass) {
    std::string key = concat(pass.program.index(), key_of(code_of(pass)));
    if (const ShaderCode* vertex = vertex_code_of(pass)) {
        key += key_of(*vertex);
        for (const std::string& member : quad_matrices_of(pass)) key += shader::digest({member});
    }
    return key;
}

shader::Shader compile_stage(shader::ShaderKind kind, const ShaderCode& code, shader::Inputs inputs,
                             const shader::Cache& cache) {
    const std::filesystem::path file = code.file.empty() ? "shader" : code.file;
    if (!code.spirv.empty()) return shader::load_spirv(kind, bytes_of(code.spirv), file.string(), inputs);
    return shader::compile_glsl({kind, code.glsl, file, code.first_line, inputs, code.read_include.get()}, cache);
}

shader::Shader compile_program(const PassSpec& pass, const shader::Cache& cache) {
    using shader::Inputs;
    using shader::ShaderKind;
    if (const ShaderCode* code = vertex_code_of(pass)) {
        const shader::Shader vertex = compile_stage(ShaderKind::vertex, *code, Inputs::uv, cache);
        const shader::Shader fragment = compile_stage(ShaderKind::fragment, code_of(pass), Inputs::varyings, cache);
        return shader::combine_stages(vertex, fragment, quad_matrices_of(pass));
    }
    const bool is_compute = std::holds_alternative<ComputeProgram>(pass.program);
    return compile_stage(is_compute ? ShaderKind::compute : ShaderKind::fragment, code_of(pass), Inputs::uv, cache);
}

shader::Shader compile(const PassSpec& pass, const shader::Cache& cache) {
    try {
        return compile_program(pass, cache);
    } catch (const Error& error) {
        Declaration declared = declaration_of(pass);
        // The line in the shader is the one to jump to.
        if (const Location within = error.location(); !within.file.empty())
            declared.location = {within.file, within.line, pass.name};
        throw declared.error(error.code(), "cannot use its shader:\n", error.what());
    }
}

}  // namespace

PlanShaders compile_shaders(const Plan& plan, const ByDigest<shader::Shader>& earlier, const Compiler& compiler) {
    std::vector<std::string> keys;
    keys.reserve(plan.passes.size());
    for (const PlannedPass& pass : plan.passes) keys.push_back(key_of(pass.spec));

    PlanShaders shaders;
    const std::vector<std::size_t> missing = carry_over(keys, earlier, shaders.compiled);
    for_each_in_parallel(compiler.executor, missing.size(), [&](std::size_t job) {
        const std::size_t pass = missing[job];
        shaders.compiled.at(keys[pass]) =
            std::make_shared<shader::Shader>(compile(plan.passes[pass].spec, compiler.cache));
    });
    for (std::size_t pass = 0; pass < keys.size(); ++pass) {
        shaders.passes.push_back(fit_to_pass(shaders.compiled.at(keys[pass]), plan.passes[pass], plan));
    }
    check_targets_are_written(plan, shaders);
    return shaders;
}

}  // namespace frameloom::steps
