#pragma once

#include <functional>
#include <string>
#include <vector>

#include "post/image_table.hpp"
#include "post/pass_shaders.hpp"
#include "shader/lower/lower.hpp"

namespace frameloom::post {

// One draw or dispatch, and so one pass of the graph: plain data, made with no device.
struct Step {
    struct Read {
        std::uint32_t binding = 0;
        ImageId image{};
        Filter filter = Filter::linear;
        Wrap wrap = Wrap::clamp;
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

    std::string name;
    std::vector<std::size_t> passes;  // Those of the plan that it runs.
    Stage stage = Stage::fragment;
    std::string note;
    shader::Spirv code;
    Extent groups;  // Of a dispatch.

    std::vector<Read> reads;
    std::vector<Target> targets;
    std::vector<UniformBlock> uniform_blocks;
    std::vector<PushBlock> push_blocks;
    std::uint32_t push_bytes = 0;
};

// The most that one dispatch may bind.
struct DispatchLimits {
    std::uint32_t push_bytes = 0;
    std::uint32_t samplers = 0;
    std::uint32_t storage_images = 0;
    std::uint32_t uniform_blocks = 0;
    std::uint32_t invocations = 0;  // In a work group.
};

struct StepOptions {
    Stage stage = Stage::fragment;
    bool fuse = true;
    std::vector<bool> tapped;                     // By pass.
    std::function<bool(const Shape&)> can_store;  // Whether a dispatch can write such a target.
    DispatchLimits limits;
    std::function<shader::HalfRounding()> half_rounding;  // Asked only if a half-float target is skipped.
};

// Decides how each pass runs, and fuses and lowers those that become dispatches, on all cores.
std::vector<Step> make_steps(const Plan& plan, const ImageTable& images, const PlanShaders& shaders,
                             const StepOptions& options, const shader::Cache& cache);

}  // namespace frameloom::post
