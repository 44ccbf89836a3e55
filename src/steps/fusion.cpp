#include "steps/fusion.hpp"

#include <algorithm>
#include <optional>

#include "steps/kernel_reads.hpp"
#include "steps/kernel_shape.hpp"
#include "steps/live_bytes.hpp"

namespace frameloom::steps {
namespace {

constexpr std::size_t max_fused_passes = 8;

// A pass that nobody needs keeps a step of its own, for the graph to cull. So does one with storage: its invocations
// see each other's writes only across a barrier.
bool can_share(const CompiledPass& pass) {
    return pass.lowered && pass.life.runs && pass.fitted.storage.empty();
}

class RunFinder {
public:
    RunFinder(const Plan& plan, const ImageTable& images, std::span<const CompiledPass> passes,
              const StepOptions& options)
        : plan_(plan), images_(images), passes_(passes), options_(options), live_(plan, passes) {}

    // A longer run may fit where a shorter one does not, since it may store less.
    [[nodiscard]] Run longest_from(std::size_t first) const {
        Run run{.first = first};
        append(run);
        Run best = run;
        while (can_grow(run)) {
            append(run);
            for (std::size_t member = 0; member < run.passes.size(); ++member) {
                run.passes[member].stored = live_.is_stored(first + member, first, run.passes.size());
            }
            if (is_worth_fusing(run.passes) && fits_device(run) && live_.can_share_dispatch(first, run.passes.size()))
                best = run;
        }
        return best;
    }

private:
    [[nodiscard]] bool can_grow(const Run& run) const {
        const std::size_t next = run.first + run.passes.size();
        if (!options_.fuse || run.passes.size() == max_fused_passes || next == passes_.size()) return false;
        const CompiledPass& pass = passes_[next];
        if (!can_share(passes_[run.first]) || !can_share(pass)) return false;
        // Past the edge, a quad would see what the pass before makes there, and not what its target gives.
        if (pass.shader().needs_quads) return false;
        if (pass.planned.shape.extent != plan_.passes[run.first].shape.extent) return false;

        bool saves_a_read = false;
        for (std::size_t sampler = 0; sampler < pass.reads.size(); ++sampler) {
            if (!pass.shader().samplers[sampler].used) continue;
            const ImageId image = pass.reads[sampler].image;
            if (const auto member = member_that_writes(images_, run.first, image)) {
                const Shape& shape = plan_.passes[run.first + *member].shape;
                if (shape.mips > 1 || !shader::can_forward(shape.format, pass.shader().samplers[sampler])) return false;
                saves_a_read = true;
            }
            saves_a_read |= std::ranges::count(run.inputs, image, &Step::Read::image) > 0;
        }
        return saves_a_read;
    }

    void append(Run& run) const {
        const CompiledPass& pass = passes_[run.first + run.passes.size()];
        run.passes.push_back(
            {&pass.shader(), kernel_reads(pass, images_, run.first, run.inputs), pass.planned.shape.format});
    }

    [[nodiscard]] bool fits_device(const Run& run) const {
        std::uint32_t push_bytes = 0, uniform_blocks = 0, targets = 0;
        for (const shader::KernelPass& pass : run.passes) {
            const shader::Shader& shader = *pass.fragment;
            if (shader.push_constants && shader.push_constants->used) {
                push_bytes =
                    shader::push_offset_after(push_bytes, *shader.push_constants) + shader.push_constants->bytes;
            }
            uniform_blocks += count_used(shader.uniform_blocks);
            targets += pass.stored;
        }
        const DeviceLimits& limits = options_.limits;
        return push_bytes <= limits.push_bytes && run.inputs.size() <= limits.samplers &&
               uniform_blocks <= limits.uniform_blocks && targets <= limits.storage_images;
    }

    const Plan& plan_;
    const ImageTable& images_;
    std::span<const CompiledPass> passes_;
    const StepOptions& options_;
    LiveBytes live_;
};

}  // namespace

std::vector<Run> find_runs(const Plan& plan, const ImageTable& images, std::span<const CompiledPass> passes,
                           const StepOptions& options) {
    const RunFinder finder(plan, images, passes, options);
    std::vector<Run> runs;
    for (std::size_t first = 0; first < passes.size();) {
        first += passes[first].lowered ? runs.emplace_back(finder.longest_from(first)).passes.size() : 1;
    }
    return runs;
}

}  // namespace frameloom::steps
