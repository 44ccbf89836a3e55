#include "steps/steps.hpp"

#include <algorithm>

#include "steps/device_checks.hpp"
#include "steps/fallbacks.hpp"
#include "steps/fusion.hpp"
#include "steps/lowering.hpp"
#include "steps/matrix_runs.hpp"
#include "steps/parallel.hpp"

namespace frameloom::steps {
namespace {

// Each step stands at the index of its first pass.
using StepsByPass = std::vector<std::optional<Step>>;

// Marks the passes that it takes. It gives the reason for each other one.
std::vector<std::string> take_layers(const Plan& plan, const ImageTable& images, std::span<CompiledPass> passes,
                                     const StepOptions& options, const Compiler& compiler, StepsByPass& steps) {
    std::vector<std::string> obstacles(passes.size());
    if (!may_have_layers(passes, options)) return obstacles;
    std::vector<shader::matrix::Recognition> layers = find_layers(passes, images, options, compiler);
    std::vector<MatrixRun> runs = find_matrix_runs(plan, images, passes, layers, options);
    choose_planes(runs, images, passes);
    for (MatrixRun& run : runs) {
        if (forwards_halves(run) && options.rounds_halves_to_nearest())
            run.spec.half_rounding = shader::HalfRounding::nearest;
        for (CompiledPass& pass : passes.subspan(run.first, run.spec.members.size())) pass.on_matrices = true;
    }
    for_each_in_parallel(compiler.executor, runs.size(), [&](std::size_t number) {
        steps[runs[number].first] = matrix_step(runs[number], passes, options.limits, compiler.cache);
    });
    // In a chain with no layer at all they would be noise, unless the cores were asked for.
    if (options.matrix_cores == MatrixCores::on ||
        std::ranges::any_of(layers, [](const auto& one) { return one.layer.has_value(); }))
        std::ranges::transform(layers, obstacles.begin(), &shader::matrix::Recognition::obstacle);
    return obstacles;
}

// Marks the other passes as lowered.
void keep_as_written(std::span<CompiledPass> passes, const StepOptions& options, const shader::Cache& cache,
                     StepsByPass& steps) {
    for (CompiledPass& pass : passes) {
        if (pass.on_matrices) continue;
        const bool must_draw = options.draws_output && &pass == &passes.back();
        steps[pass.index] = must_draw ? drawn_step(pass, "the host's target is no storage image")
                                      : step_as_written(pass, options, cache);
        pass.lowered = !steps[pass.index];
    }
}

void lower_runs(std::span<const Run> runs, std::span<const CompiledPass> passes, const StepOptions& options,
                const Compiler& compiler, StepsByPass& steps) {
    const bool to_nearest = std::ranges::any_of(runs, [](const Run& run) { return forwards_halves(run); }) &&
                            options.rounds_halves_to_nearest();
    for_each_in_parallel(compiler.executor, runs.size(), [&](std::size_t number) {
        const Run& run = runs[number];
        const auto members = passes.subspan(run.first, run.passes.size());
        try {
            steps[run.first] = lowered_step(run, members, options, to_nearest, compiler.cache);
        } catch (const Error& error) {
            if (error.code() != ErrorCode::unsupported) throw;
            for (const CompiledPass& member : members) steps[member.index] = drawn_step(member, error.what());
        }
    });
}

std::vector<Step> in_order(StepsByPass by_pass) {
    std::vector<Step> steps;
    for (std::optional<Step>& step : by_pass) {
        if (step) steps.push_back(std::move(*step));
    }
    return steps;
}

// All that a step writes is alive from its first pass on, and so beside all that it reads.
std::vector<std::vector<std::size_t>> share_slots(std::span<const Step> steps, std::span<const CompiledPass> passes) {
    std::vector<TargetSpan> spans;
    std::vector<std::size_t> owners;
    for (const Step& step : steps) {
        for (const Step::Target& target : step.targets) {
            const CompiledPass& pass = passes[target.pass];
            if (!step.runs || pass.planned.spec.persistent) continue;
            const std::size_t last = std::max(pass.life.last_reader, static_cast<int>(pass.index));
            spans.push_back({pass.planned.shape, step.passes.front(), last});
            owners.push_back(pass.index);
        }
    }
    const std::vector<std::size_t> assigned = assign_slots(spans);
    std::vector<std::vector<std::size_t>> slots;
    for (std::size_t target = 0; target < owners.size(); ++target) {
        if (assigned[target] == slots.size()) slots.emplace_back();
        slots[assigned[target]].push_back(owners[target]);
    }
    return slots;
}

}  // namespace

Steps make_steps(const Plan& plan, const PlanShaders& shaders, const ImageTable& images, const Taps& taps,
                 const StepOptions& options, const Compiler& compiler) {
    check_shaders(plan, shaders, options.limits);
    std::vector<CompiledPass> passes = describe_passes(plan, shaders, images, taps);
    adapt_shaders(passes, images, compiler);
    StepsByPass by_pass(passes.size());
    std::vector<std::string> off_matrices = take_layers(plan, images, passes, options, compiler, by_pass);
    if (options.stage == Stage::compute) emulate_rasterizers(passes, options.limits, compiler);
    keep_as_written(passes, options, compiler.cache, by_pass);
    lower_runs(find_runs(plan, images, passes, options), passes, options, compiler, by_pass);

    Steps made{.steps = in_order(std::move(by_pass)), .off_matrices = std::move(off_matrices)};
    check_draws(plan, shaders, made.steps, options.limits);
    made.slots = share_slots(made.steps, passes);
    return made;
}

}  // namespace frameloom::steps
