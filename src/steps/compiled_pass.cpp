#include "steps/compiled_pass.hpp"

namespace frameloom::steps {
namespace {

std::vector<Step::Read> reads_of(const PlannedPass& pass, const PassShader& fitted, const ImageTable& images) {
    std::vector<Step::Read> reads;
    for (std::size_t number = 0; number < fitted.inputs.size(); ++number) {
        const shader::Sampler& sampler = fitted.shader->samplers[number];
        const PlannedInput& input = pass.inputs[fitted.inputs[number]];
        const ImageId image = images.read_by(input);
        const std::uint32_t levels = input.pass || input.resource ? input.levels : images[image].mips;
        // At a texel's centre the filters differ only by the rounding of the UV, which would keep a copy from being
        // exact and let a NaN leak into its neighbours.
        const bool at_centres = sampler.own_texel_only && images[image].extent == pass.shape.extent && levels == 1;
        reads.push_back({sampler.binding, image, at_centres ? Filter::nearest : input.filter, input.wrap, levels,
                         input.blend_mips || levels == 1});
    }
    return reads;
}

std::vector<PassUse> uses_of(const Plan& plan, std::span<const CompiledPass> passes, const ImageTable& images,
                             const Taps& taps) {
    std::vector<PassUse> uses(passes.size());
    std::vector<std::optional<std::size_t>> last_writers(plan.resources.size());
    for (const CompiledPass& pass : passes) {
        PassUse& use = uses[pass.index];
        use.is_kept = pass.index + 1 == passes.size() || taps.passes[pass.index] || pass.planned.spec.persistent;
        const auto follow_writer = [&](std::optional<std::size_t> resource) {
            if (resource && last_writers[*resource]) use.needs.push_back(*last_writers[*resource]);
        };
        for (std::size_t sampler = 0; sampler < pass.reads.size(); ++sampler) {
            if (!pass.shader().samplers[sampler].used) continue;
            if (const auto writer = images.writer_of(pass.reads[sampler].image)) use.reads.push_back(*writer);
            follow_writer(images.resource_of(pass.reads[sampler].image));
        }
        for (const StorageUse& storage : pass.fitted.storage) {
            follow_writer(storage.resource);
            if (!storage.written) continue;
            last_writers[storage.resource] = pass.index;
            use.must_run |= plan.resources[storage.resource].spec.persistent || taps.resources[storage.resource];
        }
    }
    return uses;
}

}  // namespace

std::vector<bool> CompiledPass::mipped() const {
    std::vector<bool> flags;
    flags.reserve(reads.size());
    for (const Step::Read& read : reads) flags.push_back(read.levels > 1);
    return flags;
}

std::vector<CompiledPass> describe_passes(const Plan& plan, const PlanShaders& shaders, const ImageTable& images,
                                          const Taps& taps) {
    std::vector<CompiledPass> passes;
    passes.reserve(plan.passes.size());
    for (const PlannedPass& planned : plan.passes) {
        const PassShader& fitted = shaders.passes[passes.size()];
        passes.push_back({passes.size(), planned, fitted, reads_of(planned, fitted, images)});
    }
    const std::vector<PassLife> lives = find_liveness(uses_of(plan, passes, images, taps));
    for (CompiledPass& pass : passes) pass.life = lives[pass.index];
    return passes;
}

}  // namespace frameloom::steps
