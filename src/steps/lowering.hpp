#pragma once

#include <optional>
#include <span>
#include <string>

#include "steps/fusion.hpp"

// How a pass becomes a draw or a dispatch.
namespace frameloom::steps {

// The dispatch of a compute shader, or the draw of a fragment shader that stays one. Nothing if it is to be lowered.
std::optional<Step> step_as_written(const CompiledPass& pass, const StepOptions& options, const shader::Cache& cache);

// `reason` says why it is not lowered.
Step drawn_step(const CompiledPass& pass, std::string reason);

// Of a compute shader.
Extent work_groups(const CompiledPass& pass, const ComputeProgram& program);

bool is_half_float(Format format);

// Whether the run's result depends on how the device rounds half floats.
bool forwards_halves(const Run& run);

// One kernel for the run's `members`. Throws `unsupported` if there can be none; they can still be drawn.
Step lowered_step(const Run& run, std::span<const CompiledPass> members, const StepOptions& options,
                  bool rounds_halves_to_nearest, const shader::Cache& cache);

}  // namespace frameloom::steps
