#include "post/fusion.hpp"

#include <algorithm>
#include <optional>

#include "post/kernel_shape.hpp"

namespace frameloom::post {
namespace {

constexpr std::size_t max_fused_passes = 8;

bool same_input(const Step::Read& a, const Step::Read& b) {
    return a.image == b.image && a.filter == b.filter && a.wrap == b.wrap;
}

std::uint64_t transient_bytes(const PlannedPass& pass) {
    return pass.spec.persistent ? 0 : pass.shape.bytes();
}

// How long each target is needed, by the reads that shaders really make.
class Lifetimes {
public:
    Lifetimes(const Plan& plan, const ImageTable& images, std::span<const Subject> subjects,
              const std::vector<bool>& tapped)
        : needed_until_(subjects.size()), alive_before_(subjects.size()) {
        for (std::size_t pass = subjects.size(); pass-- > 0;) {
            if (pass + 1 == subjects.size() || tapped[pass] || plan.passes[pass].spec.persistent)
                needed_until_[pass] = subjects.size();
            if (is_culled(pass)) continue;
            const Subject& reader = subjects[pass];
            for (std::size_t sampler = 0; sampler < reader.reads.size(); ++sampler) {
                const std::optional<std::size_t> writer = images.writer_of(reader.reads[sampler].image);
                if (writer && reader.shader.samplers[sampler].used)
                    needed_until_[*writer] = std::max(needed_until_[*writer], pass);
            }
        }
        add_up_bytes(plan);
    }

    [[nodiscard]] bool is_culled(std::size_t pass) const { return needed_until_[pass] == 0; }
    [[nodiscard]] bool outlives(std::size_t pass, std::size_t last) const { return needed_until_[pass] > last; }
    [[nodiscard]] std::uint64_t alive_before(std::size_t pass) const { return alive_before_[pass]; }

private:
    void add_up_bytes(const Plan& plan) {
        std::uint64_t alive = 0;
        for (const PlannedPass* pass : plan.persistent_passes()) alive += 2 * pass->shape.bytes();
        std::vector<std::uint64_t> freed_after(plan.passes.size() + 1);
        for (std::size_t pass = 0; pass < plan.passes.size(); ++pass) {
            alive_before_[pass] = alive;
            const std::uint64_t bytes = is_culled(pass) ? 0 : transient_bytes(plan.passes[pass]);
            freed_after[needed_until_[pass]] += bytes;
            alive = alive + bytes - freed_after[pass];
        }
    }

    std::vector<std::size_t> needed_until_;  // Its last reader; 0 if it has none, and the pass count if it is kept.
    std::vector<std::uint64_t> alive_before_;
};

class RunFinder {
public:
    RunFinder(const Plan& plan, const ImageTable& images, std::span<const Subject> subjects, const StepOptions& options)
        : plan_(plan),
          images_(images),
          subjects_(subjects),
          options_(options),
          lifetimes_(plan, images, subjects, options.tapped) {}

    // A longer run may fit where a shorter one does not, since it may store less.
    [[nodiscard]] Run longest_from(std::size_t first) const {
        Run run{.first = first};
        append(run);
        Run best = run;
        while (can_grow(run)) {
            append(run);
            for (std::size_t member = 0; member < run.passes.size(); ++member) {
                run.passes[member].stored = lifetimes_.outlives(first + member, first + run.passes.size() - 1);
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
        if (!options_.fuse || run.passes.size() == max_fused_passes || next == subjects_.size()) return false;
        const Subject& subject = subjects_[next];
        // A pass that nobody reads keeps a step of its own, for the graph to cull.
        if (!subject.lowered || lifetimes_.is_culled(run.first) || lifetimes_.is_culled(next)) return false;
        if (subject.pass.shape.extent != plan_.passes[run.first].shape.extent) return false;

        bool saves_a_read = false;
        for (std::size_t sampler = 0; sampler < subject.reads.size(); ++sampler) {
            if (!subject.shader.samplers[sampler].used) continue;
            const ImageId image = subject.reads[sampler].image;
            if (const auto member = member_that_writes(run, image)) {
                const Shape& shape = plan_.passes[run.first + *member].shape;
                if (!subject.shader.samplers[sampler].own_texel_only || shape.mips > 1 ||
                    !shader::can_forward(shape.format))
                    return false;
                saves_a_read = true;
            }
            saves_a_read |= std::ranges::count(run.inputs, image, &Step::Read::image) > 0;
        }
        return saves_a_read;
    }

    void append(Run& run) const {
        const Subject& subject = subjects_[run.first + run.passes.size()];
        shader::KernelPass pass{.fragment = &subject.shader, .format = subject.pass.shape.format};
        for (std::size_t sampler = 0; sampler < subject.reads.size(); ++sampler) {
            pass.reads.push_back(subject.shader.samplers[sampler].used ? source_of(run, subject.reads[sampler])
                                                                       : shader::KernelRead{});
        }
        run.passes.push_back(std::move(pass));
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
            uniform_blocks += std::ranges::count(shader.uniform_blocks, true, &shader::Block::used);
            targets += pass.stored;
        }
        const DispatchLimits& limits = options_.limits;
        return push_bytes <= limits.push_bytes && run.inputs.size() <= limits.samplers &&
               uniform_blocks <= limits.uniform_blocks && targets <= limits.storage_images;
    }

    [[nodiscard]] bool fits_memory(const Run& run) const {
        std::uint64_t alive = lifetimes_.alive_before(run.first);
        for (std::size_t member = 0; member < run.passes.size(); ++member) {
            if (run.passes[member].stored) alive += transient_bytes(plan_.passes[run.first + member]);
        }
        return alive <= plan_.bytes.peak_live;
    }

    const Plan& plan_;
    const ImageTable& images_;
    std::span<const Subject> subjects_;
    const StepOptions& options_;
    Lifetimes lifetimes_;
};

}  // namespace

std::vector<Run> find_runs(const Plan& plan, const ImageTable& images, std::span<const Subject> subjects,
                           const StepOptions& options) {
    const RunFinder finder(plan, images, subjects, options);
    std::vector<Run> runs;
    for (std::size_t pass = 0; pass < subjects.size();) {
        pass += subjects[pass].lowered ? runs.emplace_back(finder.longest_from(pass)).passes.size() : 1;
    }
    return runs;
}

std::vector<std::vector<std::size_t>> pack_slots(const Plan& plan, std::span<const Step> steps) {
    std::vector<std::vector<std::size_t>> slots;
    for (const Step& step : steps) {
        for (const Step::Target& target : step.targets) {
            const PlannedPass& pass = plan.passes[target.pass];
            if (pass.spec.persistent) continue;
            const auto free = std::ranges::find_if(slots, [&](const std::vector<std::size_t>& slot) {
                const PlannedPass& occupant = plan.passes[slot.back()];
                const int busy_until = std::max(occupant.last_consumer, static_cast<int>(slot.back()));
                return occupant.shape == pass.shape && busy_until < static_cast<int>(step.passes.front());
            });
            (free == slots.end() ? slots.emplace_back() : *free).push_back(target.pass);
        }
    }
    return slots;
}

}  // namespace frameloom::post
