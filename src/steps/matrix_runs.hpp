#pragma once

#include <span>
#include <vector>

#include "shader/matrix/kernel/kernel.hpp"
#include "steps/layers.hpp"

// Which layers share a dispatch on the matrix cores.
namespace frameloom::steps {

// Consecutive passes as one kernel.
struct MatrixRun {
    std::size_t first = 0;
    shader::matrix::Spec spec;
    std::vector<Step::Read> inputs;  // Each once, at the binding of its index.
};

// A run begins with the passes that weigh the same images, and may go on with some that read only their own texel.
// The runs point into `layers`. A layer that is left out gains an obstacle.
std::vector<MatrixRun> find_matrix_runs(const Plan& plan, const ImageTable& images,
                                        std::span<const CompiledPass> passes,
                                        std::span<shader::matrix::Recognition> layers, const StepOptions& options);

// Where only the runs see a target whose cells have several texels, it is stored as planes.
void choose_planes(std::span<MatrixRun> runs, const ImageTable& images, std::span<const CompiledPass> passes);

// Whether the run's result depends on how the device rounds half floats.
bool forwards_halves(const MatrixRun& run);

Step matrix_step(const MatrixRun& run, std::span<const CompiledPass> passes, const DeviceLimits& limits,
                 const shader::Cache& cache);

}  // namespace frameloom::steps
