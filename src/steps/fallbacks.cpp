#include "steps/fallbacks.hpp"

#include "chain/refusals.hpp"
#include "shader/lower/emulate.hpp"
#include "shader/lower/filtering.hpp"
#include "shader/lower/lower.hpp"
#include "shader/lower/rounding.hpp"
#include "steps/parallel.hpp"

namespace frameloom::steps {
namespace {

Format stand_in_for(Format format, const DeviceLimits& limits) {
    if (limits.support(format).render) return format;
    if (format == Format::r16) return Format::r32f;
    if (format == Format::rg16) return Format::rg32f;
    return format == Format::rgba16 ? Format::rgba32f : format;
}

bool has_stand_in(const PlannedPass& pass) {
    return pass.spec.format.value_or(pass.shape.format) != pass.shape.format;
}

bool needs_own_filter(const CompiledPass& pass, std::size_t sampler, const ImageTable& images) {
    const Step::Read& read = pass.reads[sampler];
    return pass.shader().samplers[sampler].used && read.filter == Filter::linear && !images[read.image].can_filter;
}

bool needs_own_filter(const CompiledPass& pass, const ImageTable& images) {
    for (std::size_t sampler = 0; sampler < pass.reads.size(); ++sampler) {
        if (needs_own_filter(pass, sampler, images)) return true;
    }
    return false;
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
        pass.adapted = std::make_shared<shader::Shader>(shader::filter_in_shader(pass.shader(), marked, cache));
    } catch (const Error& error) {
        if (error.code() != ErrorCode::unsupported) throw;
        throw refusal("an image");
    }
}

}  // namespace

Plan with_stand_in_formats(Plan plan, const DeviceLimits& limits) {
    for (PlannedPass& pass : plan.passes) {
        const Format stand_in = stand_in_for(pass.shape.format, limits);
        if (stand_in == pass.shape.format || !std::holds_alternative<FragmentProgram>(pass.spec.program)) continue;
        pass.spec.format = pass.shape.format;
        pass.shape.format = plan.slots[pass.slot].shape.format = stand_in;
    }
    return plan;
}

void adapt_shaders(std::span<CompiledPass> passes, const ImageTable& images, const Compiler& compiler) {
    std::vector<CompiledPass*> in_need;
    for (CompiledPass& pass : passes) {
        if (needs_own_filter(pass, images) || has_stand_in(pass.planned)) in_need.push_back(&pass);
    }
    for_each_in_parallel(compiler.executor, in_need.size(), [&](std::size_t job) {
        CompiledPass& pass = *in_need[job];
        if (needs_own_filter(pass, images)) give_own_filter(pass, images, compiler.cache);
        if (!has_stand_in(pass.planned)) return;
        pass.adapted = std::make_shared<shader::Shader>(
            shader::round_in_shader(pass.shader(), *pass.planned.spec.format, compiler.cache));
    });
}

void emulate_rasterizers(std::span<CompiledPass> passes, const DeviceLimits& limits, const Compiler& compiler) {
    const bool has_quads = std::ranges::count(limits.features, "VK_SUBGROUP_FEATURE_QUAD_BIT") > 0 &&
                           std::ranges::count(limits.features, "VK_SUBGROUP_FEATURE_BALLOT_BIT") > 0;
    std::vector<CompiledPass*> in_need;
    for (CompiledPass& pass : passes) {
        if (pass.planned.spec.foreign && shader::why_not_lowered(pass.shader(), pass.mipped()))
            in_need.push_back(&pass);
    }
    for_each_in_parallel(compiler.executor, in_need.size(), [&](std::size_t job) {
        CompiledPass& pass = *in_need[job];
        if (auto emulated = shader::emulate_rasterizer(pass.shader(), pass.mipped(), has_quads, compiler.cache))
            pass.adapted = std::make_shared<shader::Shader>(std::move(*emulated));
    });
}

}  // namespace frameloom::steps
