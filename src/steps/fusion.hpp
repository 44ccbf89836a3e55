#pragma once

#include <span>
#include <vector>

#include "shader/lower/lower.hpp"
#include "steps/compiled_pass.hpp"

// Which lowered passes share a dispatch.
namespace frameloom::steps {

// Consecutive passes as one kernel.
struct Run {
    std::size_t first = 0;
    std::vector<shader::KernelPass> passes;
    std::vector<Step::Read> inputs;  // Each once, at the binding of its index.
};

// Puts every lowered pass into one run. A pass joins the run before it if it has the same size, and reads one of the
// run's inputs or the own texel of one of its results. No run keeps more bytes alive than the plan's peak.
std::vector<Run> find_runs(const Plan& plan, const ImageTable& images, std::span<const CompiledPass> passes,
                           const StepOptions& options);

}  // namespace frameloom::steps
