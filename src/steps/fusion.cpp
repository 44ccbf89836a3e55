#include "steps/fusion.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "steps/kernel_shape.hpp"

namespace frameloom::steps {
namespace {

constexpr std::size_t max_fused_passes = 8;

bool same_input(const Step::Read& a, const Step::Read& b) {
    return a.image == b.image && a.filter == b.filter && a.wrap == b.wrap && a.levels == b.levels &&
           a.blend_mips == b.blend_mips;
}

std::uint64_t transient_bytes(const PlannedPass& pass) {
    return pass.spec.persistent ? 0 : pass.shape.bytes();
}

// By pass: the bytes of what is alive when it starts, its own target left out.
std::vector<std::uint64_t> bytes_alive_before(const Plan& plan, std::span<const CompiledPass> passes) {
    // As changes from one pass to the next. They wrap around, but their sums do not.
    std::vector<std::uint64_t> alive(passes.size() + 2);
    const auto add = [&alive](std::size_t first, std::size_t last, std::uint64_t bytes) {
        alive[first] += bytes;
        alive[last + 1] -= bytes;
    };
    for (const CompiledPass& pass : passes) {
        if (pass.planned.spec.persistent) {
            add(0, passes.size(), plan.slots[pass.planned.slot].bytes());
        } else if (pass.life.last_reader >= 0) {
            add(pass.index + 1, pass.life.last_reader, pass.planned.shape.bytes());
        }
    }
    for (const PlannedResource& resource : plan.resources) {
        if (resource.is_texture) continue;
        const bool lasts = resource.spec.persistent;
        add(lasts ? 0 : resource.first_user, lasts ? passes.size() : resource.last_user,
            resource.bytes * (resource.frames_kept + 1));
    }
    std::partial_sum(alive.begin(), alive.end(), alive.begin());
    return alive;
}

// A pass that nobody needs keeps a step of its own, for the graph to cull. So does one with storage: its invocations
// see each other's writes only across a barrier.
bool can_share(const CompiledPass& pass) {
    return pass.lowered && pass.life.runs && pass.fitted.storage.empty();
}

class RunFinder {
public:
    RunFinder(const Plan& plan, const ImageTable& images, std::span<const CompiledPass> passes,
              const StepOptions& options)
        : plan_(plan),
          images_(images),
          passes_(passes),
          options_(options),
          alive_before_(bytes_alive_before(plan, passes)) {}

    // A longer run may fit where a shorter one does not, since it may store less.
    [[nodiscard]] Run longest_from(std::size_t first) const {
        Run run{.first = first};
        append(run);
        Run best = run;
        while (can_grow(run)) {
            append(run);
            for (std::size_t member = 0; member < run.passes.size(); ++member) {
                run.passes[member].stored =
                    passes_[first + member].life.last_reader >= static_cast<int>(first + run.passes.size());
            }
            if (is_worth_fusing(run.passes) && fits_device(run) && fits_memory(run)) best = run;
        }
        return best;
    }

private:
    [[nodiscard]] std::optional<std::uint32_t> member_that_writes(const Run& run, ImageId image) const {
        const std::optional<std::size_t> writer = images_.writer_of(image);
        if (!writer || *writer < run.first) return std::nullopt;
        return static_cast<std::uint32_t>(*writer - run.first);
    }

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
            if (const auto member = member_that_writes(run, image)) {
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
        shader::KernelPass member{.fragment = &pass.shader(), .format = pass.planned.shape.format};
        for (std::size_t sampler = 0; sampler < pass.reads.size(); ++sampler) {
            member.reads.push_back(pass.shader().samplers[sampler].used ? source_of(run, pass.reads[sampler])
                                                                        : shader::KernelRead{});
        }
        run.passes.push_back(std::move(member));
    }

    shader::KernelRead source_of(Run& run, Step::Read read) const {
        if (const auto member = member_that_writes(run, read.image)) return {.forwarded = true, .index = *member};
        const auto known =
            std::ranges::find_if(run.inputs, [&](const Step::Read& input) { return same_input(input, read); });
        read.binding = static_cast<std::uint32_t>(known - run.inputs.begin());
        if (known == run.inputs.end()) run.inputs.push_back(read);
        return {.index = read.binding};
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

    [[nodiscard]] bool fits_memory(const Run& run) const {
        std::uint64_t alive = alive_before_[run.first];
        for (std::size_t member = 0; member < run.passes.size(); ++member) {
            if (run.passes[member].stored) alive += transient_bytes(plan_.passes[run.first + member]);
        }
        return alive <= plan_.bytes.peak_live;
    }

    const Plan& plan_;
    const ImageTable& images_;
    std::span<const CompiledPass> passes_;
    const StepOptions& options_;
    std::vector<std::uint64_t> alive_before_;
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
