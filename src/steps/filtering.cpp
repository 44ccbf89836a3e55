#include "steps/filtering.hpp"

#include "chain/refusals.hpp"
#include "shader/lower/filtering.hpp"
#include "steps/parallel.hpp"

namespace frameloom::steps {
namespace {

bool needs_own_filter(const CompiledPass& pass, std::size_t sampler, const ImageTable& images) {
    const Step::Read& read = pass.reads[sampler];
    return pass.shader().samplers[sampler].used && read.filter == Filter::linear && !images[read.image].can_filter;
}

void give_own_filter(CompiledPass& pass, const ImageTable& images, const shader::Cache& cache) {
    std::optional<Format> format;
    const auto refusal = [&](std::string_view what) {
        return pass_error(ErrorCode::unsupported, pass.planned.spec, "filters ", what, " in ",
                          format ? to_string(*format) : "a depth or host format",
                          ", which this device cannot; set filter = \"nearest\" or choose another format");
    };
    std::vector<bool> marked(pass.reads.size());
    for (std::size_t sampler = 0; sampler < pass.reads.size(); ++sampler) {
        if (!needs_own_filter(pass, sampler, images)) continue;
        Step::Read& read = pass.reads[sampler];
        format = images[read.image].format;
        if (read.levels > 1) throw refusal("mips");
        if (pass.shader().samplers[sampler].dimension == shader::Dimension::cube) throw refusal("a cube");
        marked[sampler] = true;
        read.filter = Filter::nearest;
    }
    try {
        pass.filtering = std::make_shared<shader::Shader>(shader::filter_in_shader(pass.shader(), marked, cache));
    } catch (const Error& error) {
        if (error.code() != ErrorCode::unsupported) throw;
        throw refusal("an image");
    }
}

}  // namespace

void filter_in_shaders(std::span<CompiledPass> passes, const ImageTable& images, const Compiler& compiler) {
    std::vector<CompiledPass*> in_need;
    for (CompiledPass& pass : passes) {
        std::size_t sampler = 0;
        while (sampler < pass.reads.size() && !needs_own_filter(pass, sampler, images)) ++sampler;
        if (sampler < pass.reads.size()) in_need.push_back(&pass);
    }
    for_each_in_parallel(compiler.executor, in_need.size(),
                         [&](std::size_t job) { give_own_filter(*in_need[job], images, compiler.cache); });
}

}  // namespace frameloom::steps
