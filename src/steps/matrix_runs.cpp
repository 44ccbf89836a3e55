#include "steps/matrix_runs.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "steps/kernel_reads.hpp"
#include "steps/live_bytes.hpp"
#include "steps/lowering.hpp"

namespace frameloom::steps {
namespace {

namespace matrix = shader::matrix;

constexpr std::size_t most_columns = 64;
constexpr std::uint32_t most_plain_multiplies = 2048;

bool is_own_texel(const matrix::Read& read, Extent extent) {
    const auto is_own = [](const matrix::Line& line, std::uint32_t side) {
        return line.slope == 1 && line.offset == 0 && line.low <= 0 && line.high >= side - 1;
    };
    return read.place == matrix::Read::Place::texel && is_own(read.lines[0], extent.width) &&
           is_own(read.lines[1], extent.height);
}

bool has_no_offsets(const matrix::Layer& layer) {
    return std::ranges::all_of(layer.sums, [](const matrix::Sum& sum) {
        return std::ranges::all_of(sum, [](const matrix::Term& term) { return term.dx == 0 && term.dy == 0; });
    });
}

std::uint32_t count_multiplies(const matrix::Spec& spec, bool of_followers) {
    std::uint32_t count = 0;
    for (const matrix::Member& member : spec.members)
        count += member.follows == of_followers ? member.layer->multiplies() : 0;
    return count;
}

std::size_t count_columns(const matrix::Spec& spec) {
    std::size_t count = 0;
    for (const matrix::Member& member : spec.members) count += member.follows ? 0 : member.layer->sums.size();
    return count;
}

class MatrixRunFinder {
public:
    MatrixRunFinder(const Plan& plan, const ImageTable& images, std::span<const CompiledPass> passes,
                    std::span<const matrix::Recognition> layers, const StepOptions& options)
        : images_(images), passes_(passes), layers_(layers), options_(options), live_(plan, passes) {}

    // A longer run may fit where a shorter one does not, since it may store less.
    [[nodiscard]] std::optional<MatrixRun> longest_from(std::size_t first) const {
        MatrixRun run{first, {.cells = cells_of(first)}};
        append(run, false);
        if (!fits_device(run) || !fits_cores(run)) return std::nullopt;
        MatrixRun best = run;
        for (std::size_t next = first + 1; options_.fuse && next < passes_.size(); ++next) {
            if (!layers_[next].layer || cells_of(next) != run.spec.cells) break;
            const bool leads = can_lead(run, next);
            if (!leads && !can_follow(run, next)) break;
            append(run, !leads);
            if (leads ? !fits_cores(run) : count_multiplies(run.spec, true) > most_plain_multiplies) break;
            if (fits_device(run) && live_.can_share_dispatch(first, run.spec.members.size())) best = run;
        }
        return best;
    }

private:
    [[nodiscard]] Extent cells_of(std::size_t pass) const {
        const Extent texels = passes_[pass].planned.shape.extent, cell = layers_[pass].layer->cell;
        return {texels.width / cell.width, texels.height / cell.height};
    }

    [[nodiscard]] std::set<ImageId> weighted_images(std::size_t pass) const {
        const matrix::Layer& layer = *layers_[pass].layer;
        const std::vector<bool> weighted = layer.weighted_reads();
        std::set<ImageId> images;
        for (std::size_t read = 0; read < weighted.size(); ++read) {
            if (weighted[read]) images.insert(passes_[pass].reads[layer.reads[read].sampler].image);
        }
        return images;
    }

    [[nodiscard]] bool reads_run(const MatrixRun& run, std::size_t pass) const {
        std::vector<Step::Read> inputs;
        return std::ranges::any_of(kernel_reads(passes_[pass], images_, run.first, inputs),
                                   &shader::KernelRead::forwarded);
    }

    // Training may leave a pass with no weight at all for one of the layer's images.
    [[nodiscard]] bool can_lead(const MatrixRun& run, std::size_t pass) const {
        if (run.spec.members.back().follows || reads_run(run, pass)) return false;
        const std::set<ImageId> first = weighted_images(run.first), own = weighted_images(pass);
        const std::size_t shared = std::ranges::count_if(own, [&](ImageId image) { return first.contains(image); });
        return 2 * shared > std::max(first.size(), own.size());
    }

    [[nodiscard]] bool can_follow(const MatrixRun& run, std::size_t pass) const {
        const matrix::Layer& layer = *layers_[pass].layer;
        if (!reads_run(run, pass) || !has_no_offsets(layer)) return false;
        return std::ranges::all_of(layer.reads, [&](const matrix::Read& read) {
            const auto member = member_that_writes(images_, run.first, passes_[pass].reads[read.sampler].image);
            if (!member) return true;
            const Shape& shape = passes_[run.first + *member].planned.shape;
            return shape.extent == run.spec.cells && shader::can_forward(shape.format) &&
                   is_own_texel(read, shape.extent);
        });
    }

    void append(MatrixRun& run, bool follows) const {
        std::vector<matrix::Member>& members = run.spec.members;
        const CompiledPass& pass = passes_[run.first + members.size()];
        members.push_back({.layer = &*layers_[pass.index].layer,
                           .reads = kernel_reads(pass, images_, run.first, run.inputs),
                           .format = pass.planned.shape.format,
                           .follows = follows});
        for (std::size_t member = 0; member < members.size(); ++member)
            members[member].stored = live_.is_stored(run.first + member, run.first, members.size());
        while (run.spec.inputs.size() < run.inputs.size())
            run.spec.inputs.push_back({images_[run.inputs[run.spec.inputs.size()].image].extent});
    }

    [[nodiscard]] bool fits_device(const MatrixRun& run) const {
        const std::size_t targets = std::ranges::count(run.spec.members, true, &matrix::Member::stored);
        return run.inputs.size() <= options_.limits.samplers && targets <= options_.limits.storage_images;
    }

    [[nodiscard]] bool fits_cores(const MatrixRun& run) const {
        return (run.spec.members.size() == 1 || count_columns(run.spec) <= most_columns) &&
               matrix::has_kernel(run.spec, options_.limits.cores);
    }

    const ImageTable& images_;
    std::span<const CompiledPass> passes_;
    std::span<const matrix::Recognition> layers_;
    const StepOptions& options_;
    LiveBytes live_;
};

// Below these bounds a layer waits for memory either way. One that packs its cells gains from planes too.
bool wins(const MatrixRun& run, const StepOptions& options) {
    if (options.matrix_cores == MatrixCores::on) return true;
    const matrix::Layer& first = *run.spec.members.front().layer;
    if (count_multiplies(run.spec, false) < (first.cell == Extent{1, 1} ? 512 : 128)) return false;
    if (has_no_offsets(first) && count_columns(run.spec) < 32) return false;
    // A tie goes to the shader as its author wrote it.
    return options.matrix_speed() > 110;
}

}  // namespace

std::vector<MatrixRun> find_matrix_runs(const Plan& plan, const ImageTable& images,
                                        std::span<const CompiledPass> passes, std::span<matrix::Recognition> layers,
                                        const StepOptions& options) {
    const MatrixRunFinder finder(plan, images, passes, layers, options);
    std::vector<MatrixRun> runs;
    for (std::size_t first = 0, count = 1; first < passes.size(); first += count, count = 1) {
        if (!layers[first].layer) continue;
        std::optional<MatrixRun> run = finder.longest_from(first);
        if (run) count = run->spec.members.size();
        if (run && wins(*run, options)) {
            runs.push_back(std::move(*run));
            continue;
        }
        for (matrix::Recognition& layer : layers.subspan(first, count))
            layer.obstacle = run ? "it would not be faster there" : "it is too large for this device's";
    }
    return runs;
}

void choose_planes(std::span<MatrixRun> runs, const ImageTable& images, std::span<const CompiledPass> passes) {
    std::vector<Extent> cells(passes.size(), {1, 1});
    std::vector<const matrix::Layer*> layers(passes.size());
    for (const MatrixRun& run : runs) {
        for (std::size_t member = 0; member < run.spec.members.size(); ++member)
            layers[run.first + member] = run.spec.members[member].layer;
    }
    for (const CompiledPass& pass : passes) {
        const bool is_kept = pass.life.last_reader == static_cast<int>(passes.size());
        if (layers[pass.index] != nullptr && !is_kept) cells[pass.index] = layers[pass.index]->cell;
        const auto keep_as_written = [&](std::size_t sampler) {
            if (const auto writer = images.writer_of(pass.reads[sampler].image)) cells[*writer] = {1, 1};
        };
        if (layers[pass.index] != nullptr) {
            for (const matrix::Read& read : layers[pass.index]->reads) {
                if (read.place == matrix::Read::Place::between) keep_as_written(read.sampler);
            }
        } else if (pass.life.runs) {
            for (std::size_t sampler = 0; sampler < pass.reads.size(); ++sampler) {
                if (pass.shader().samplers[sampler].used) keep_as_written(sampler);
            }
        }
    }
    for (MatrixRun& run : runs) {
        for (std::size_t member = 0; member < run.spec.members.size(); ++member)
            run.spec.members[member].as_planes = cells[run.first + member] != Extent{1, 1};
        for (const Step::Read& input : run.inputs) {
            if (const auto writer = images.writer_of(input.image))
                run.spec.inputs[input.binding].planes = cells[*writer];
        }
    }
}

bool forwards_halves(const MatrixRun& run) {
    return run.spec.members.back().follows &&
           std::ranges::any_of(run.spec.members, is_half_float, &matrix::Member::format);
}

Step matrix_step(const MatrixRun& run, std::span<const CompiledPass> passes, const DeviceLimits& limits,
                 const shader::Cache& cache) {
    matrix::Dispatch dispatch = matrix::make_dispatch(run.spec, limits.cores, cache);
    const std::size_t count = run.spec.members.size();
    auto binding = static_cast<std::uint32_t>(run.inputs.size());
    Step step{.name = passes[run.first].planned.spec.name,
              .stage = Stage::compute,
              .note = "on the matrix cores",
              .code = std::move(dispatch.spirv),
              .groups = dispatch.groups,
              .reads = run.inputs};
    const std::string name = concat("weights ", shader::digest({bytes_of(dispatch.weights)}));
    step.weights = {binding, name, std::make_shared<const std::vector<std::byte>>(std::move(dispatch.weights))};
    for (std::size_t member = 0; member < count; ++member) {
        step.passes.push_back(run.first + member);
        if (run.spec.members[member].stored) step.targets.push_back({++binding, run.first + member});
    }
    if (count > 1) {
        step.note += concat(": ", count, " passes from '", step.name, "' on share a dispatch");
        step.name = concat(step.name, " and ", count - 1, " more");
    }
    return step;
}

}  // namespace frameloom::steps
