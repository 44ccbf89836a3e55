#pragma once

#include <optional>
#include <string>
#include <vector>

#include "post/chain_handles.hpp"
#include "post/input_layout.hpp"
#include "post/step_recorder.hpp"

namespace frameloom::post {

// What a new chain need not make again.
struct Reusable {
    steps::ByDigest<shader::Shader> shaders;
    steps::ByDigest<Pipeline> pipelines;
    vulkan::Buffer uniforms;
};

// A plan with everything that running it takes. Making one changes nothing else, so that a failure loses nothing.
class BuiltChain {
public:
    BuiltChain(vulkan::Backend& backend, Plan plan, InputLayout layout, const steps::StepOptions& options,
               const Reusable& earlier, const steps::Compiler& compiler);
    BuiltChain(const BuiltChain&) = delete;
    BuiltChain& operator=(const BuiltChain&) = delete;

    // Takes new live values. If it throws, the old ones stay.
    void update_settings(const Recipe& recipe, const Values& settings);

    // `kept` has an entry for each of `kept_specs`. This must live until the graph is executed.
    Handle<vulkan::Image> declare(vulkan::Graph& graph, const PostInputs& inputs, const steps::FrameValues& values,
                                  const KeptResources& kept);

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const InputLayout& layout() const { return layout_; }
    [[nodiscard]] const std::vector<KeptSpec>& kept_specs() const { return handles_->kept_specs(); }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    [[nodiscard]] std::vector<PassStatus> status() const;
    [[nodiscard]] Reusable reusable() const { return {shaders_.compiled, pipelines_.made, recorder_->uniforms()}; }

private:
    // Where its passes lie in a frame's graph, in which others may have the same names.
    struct RecordedPasses {
        std::uint64_t frame = 0;
        std::vector<PassId> by_step;
    };

    void fill_values();
    void declare_step(vulkan::Graph& graph, std::size_t index, const KeptResources& kept, RecordedPasses& recorded);
    void declare_accesses(vulkan::PassBuilder& pass, const steps::Step& step, StepHandles& used, vulkan::Graph& graph);
    void finish_step(vulkan::Graph& graph, const steps::Step& step, const PostInputs& inputs,
                     const KeptResources& kept);
    void offer_resource_taps(vulkan::Graph& graph, const PostInputs& inputs);
    Handle<vulkan::Image> deliver(vulkan::Graph& graph, const PostInputs& inputs);
    void group_slots(vulkan::Graph& graph);
    Handle<vulkan::Image>& target(std::size_t pass) { return handles_->image(images_.target(pass)); }

    vulkan::Backend& backend_;
    InputLayout layout_;
    bool writes_target_;  // The last pass writes the host's target itself.
    Plan plan_;
    steps::ImageTable images_;
    steps::Taps taps_;
    steps::PlanShaders shaders_;
    steps::Steps made_;
    StepPipelines pipelines_;
    std::optional<StepRecorder> recorder_;
    std::optional<ChainHandles> handles_;
    bool lacks_matrix_cores_;  // Though they were asked for.
    std::vector<std::string> warnings_;

    FrameState frame_;
    std::vector<RecordedPasses> recorded_;  // A ring that reaches back to the latest finished frame.
};

}  // namespace frameloom::post
