#include "steps/layers.hpp"

#include <algorithm>

#include "steps/block_values.hpp"
#include "steps/lowering.hpp"
#include "steps/parallel.hpp"

namespace frameloom::steps {
namespace {

namespace matrix = shader::matrix;

matrix::Surroundings surroundings_of(const CompiledPass& pass, const ImageTable& images) {
    constexpr std::array outsides{matrix::Outside::clamp, matrix::Outside::repeat, matrix::Outside::mirror,
                                  matrix::Outside::zero};
    const auto* program = std::get_if<ComputeProgram>(&pass.planned.spec.program);
    const Extent extent = pass.planned.shape.extent;
    matrix::Surroundings surroundings{extent, program != nullptr ? work_groups(pass, *program) : extent};
    for (const Step::Read& read : pass.reads) {
        const SampledImage& image = images[read.image];
        surroundings.sources.push_back({image.extent, image.format ? format_info(*image.format).channels : 4,
                                        read.levels, read.filter == Filter::linear,
                                        outsides.at(static_cast<std::size_t>(read.wrap))});
    }
    const auto add_sizes = [&](const shader::Block& block, std::optional<std::uint32_t> binding) {
        if (!block.used) return;
        for (const auto& [offset, bits] : size_words(block, pass.planned))
            surroundings.fixed.push_back({binding, offset, bits});
    };
    for (const shader::Block& block : pass.shader().uniform_blocks) add_sizes(block, block.binding);
    if (pass.shader().push_constants) add_sizes(*pass.shader().push_constants, std::nullopt);
    return surroundings;
}

std::string why_not_tried(const CompiledPass& pass, bool is_last, const StepOptions& options) {
    const shader::Shader& shader = pass.shader();
    const Format format = pass.planned.shape.format;
    if (!pass.life.runs) return "nothing reads it";
    if (options.sizes_vary) return "its size varies";
    if (!pass.fitted.storage.empty() || !pass.fitted.writes_target()) return "it has storage";
    if (!options.limits.support(format).store || (is_last && options.draws_output))
        return "no dispatch can write its target";
    if (!shader.draw_only.empty()) return shader.draw_only;
    return shader.covers_target ? "" : "its quad does not cover its target";
}

// Sums are taken of halves, which have neither the range nor the precision that such a format was chosen for.
bool weighs_wide_floats(const matrix::Layer& layer, const CompiledPass& pass, const ImageTable& images) {
    const std::vector<bool> weighted = layer.weighted_reads();
    for (std::size_t read = 0; read < weighted.size(); ++read) {
        const std::optional<Format> format = images[pass.reads[layer.reads[read].sampler].image].format;
        if (weighted[read] && (!format || format_info(*format).bytes == 4 * format_info(*format).channels)) return true;
    }
    return false;
}

}  // namespace

// A layer that is large enough for the automatic choice has many weights written out in one of its passes.
bool may_have_layers(std::span<const CompiledPass> passes, const StepOptions& options) {
    if (options.matrix_cores == MatrixCores::off || options.limits.cores.shapes.empty()) return false;
    const auto has_weights = [](const CompiledPass& pass) { return pass.shader().constants >= 96; };
    return options.matrix_cores == MatrixCores::on || std::ranges::any_of(passes, has_weights);
}

std::vector<matrix::Recognition> find_layers(std::span<const CompiledPass> passes, const ImageTable& images,
                                             const StepOptions& options, const Compiler& compiler) {
    std::vector<matrix::Recognition> found(passes.size());
    for_each_in_parallel(compiler.executor, passes.size(), [&](std::size_t index) {
        const CompiledPass& pass = passes[index];
        matrix::Recognition& result = found[index];
        result.obstacle = why_not_tried(pass, index + 1 == passes.size(), options);
        if (!result.obstacle.empty()) return;
        result = matrix::recognise(pass.shader(), surroundings_of(pass, images), compiler.cache);
        if (result.layer && weighs_wide_floats(*result.layer, pass, images))
            result = {.obstacle = "it weighs an image that may not fit half floats"};
    });
    return found;
}

}  // namespace frameloom::steps
