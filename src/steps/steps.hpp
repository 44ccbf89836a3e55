#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frameloom/steps/device_profile.hpp"

#include "steps/image_table.hpp"
#include "steps/pass_shaders.hpp"
#include "steps/taps.hpp"

namespace frameloom::steps {

// One draw or dispatch, and so one pass of the graph: plain data, made with no device.
struct Step {
    struct Read {
        std::uint32_t binding = 0;
        ImageId image{};
        Filter filter = Filter::linear;
        Wrap wrap = Wrap::clamp;
        std::uint32_t levels = 1;  // The mips that it sees.
        bool blend_mips = true;
    };
    struct Target {
        std::uint32_t binding = 0;  // Of a dispatch; a draw has one attachment instead.
        std::size_t pass = 0;
    };
    struct UniformBlock {
        std::uint32_t binding = 0;
        std::size_t pass = 0;
        std::size_t block = 0;  // Among those of the pass's shader.
    };
    struct PushBlock {
        std::uint32_t offset = 0;
        std::size_t pass = 0;
    };

    // A storage buffer that never changes.
    struct Weights {
        std::uint32_t binding = 0;
        std::string name;  // No pass or resource has it, and other weights have another.
        std::shared_ptr<const std::vector<std::byte>> bytes;
    };

    std::string name;
    std::vector<std::size_t> passes;  // Those of the plan that it runs.
    Stage stage = Stage::fragment;
    std::string note;
    bool runs = true;  // False if nothing needs it, so that the graph will cull it.
    shader::Spirv code;
    shader::Spirv vertex_code;  // Of a draw that has a vertex stage of its own, for four vertices.
    Extent groups;              // Of a dispatch.

    std::vector<Read> reads;
    std::vector<Target> targets;
    std::vector<StorageUse> storage;
    std::vector<UniformBlock> uniform_blocks;
    std::vector<PushBlock> push_blocks;
    std::uint32_t push_bytes = 0;
    std::optional<Weights> weights;  // Of a dispatch on the matrix cores.
};

struct StepOptions {
    Stage stage = Stage::fragment;
    bool fuse = true;
    DeviceLimits limits;
    // As in a `DeviceProfile`. It is asked only if fusion skips a half-float target, since it may have to measure.
    std::function<bool()> rounds_halves_to_nearest;
    bool sizes_vary = false;    // From frame to frame, so no kernel is made for one size.
    bool draws_output = false;  // The last pass's target is the host's, and no storage image.
    MatrixCores matrix_cores = MatrixCores::off;
    std::function<std::uint32_t()> matrix_speed;  // As in a `DeviceProfile`. It is asked only if a layer may win by it.
};

// A plan as a device runs it.
struct Steps {
    std::vector<Step> steps;
    // For memory that is shared by slots: the passes whose transient targets take turns in each.
    std::vector<std::vector<std::size_t>> slots;
    std::vector<std::string> off_matrices;  // By pass: why it is not on the matrix cores, if it was tried there.
};

// Decides how each pass runs, and fuses and lowers those that become dispatches. Throws `unsupported` or
// `limit_exceeded` for a shader that the device cannot run.
Steps make_steps(const Plan& plan, const PlanShaders& shaders, const ImageTable& images, const Taps& taps,
                 const StepOptions& options, const Compiler& compiler);

}  // namespace frameloom::steps
