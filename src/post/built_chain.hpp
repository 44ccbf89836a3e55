#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "post/kept_images.hpp"
#include "post/step_recorder.hpp"

namespace frameloom::post {

// Persistent targets by the names of their passes.
using PersistentPairs = std::map<std::string, std::shared_ptr<PersistentPair>, std::less<>>;

// What a new chain may take over from the one that it replaces.
struct Inheritance {
    Library<shader::Shader> shaders;
    Library<Pipeline> pipelines;
    std::map<std::string, std::shared_ptr<Texture>> textures;
};

struct BuildOptions {
    Stage stage = Stage::fragment;
    bool fuse = true;
    std::function<shader::HalfRounding()> half_rounding;
};

// A plan with everything that running it takes. Making one changes nothing else, so that a failure loses nothing.
class BuiltChain {
public:
    BuiltChain(vulkan::Backend& backend, Plan plan, Feed feed, const BuildOptions& options, const Inheritance& earlier,
               const shader::Cache& cache);
    BuiltChain(const BuiltChain&) = delete;
    BuiltChain& operator=(const BuiltChain&) = delete;

    // Takes new live values. If it throws, the old ones stay.
    void update_settings(const Recipe& recipe, const Values& settings);

    // `pairs` has one for each persistent pass. This must live until the graph is executed.
    Handle<vulkan::Image> declare(vulkan::Graph& graph, const PostInputs& inputs, const FrameValues& values,
                                  const PersistentPairs& pairs);

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Feed& feed() const { return feed_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    [[nodiscard]] std::vector<PassStatus> status() const;
    [[nodiscard]] Inheritance inheritance() const { return {shaders_.library, pipelines_.library, textures_}; }

private:
    // Where its passes lie in a frame's graph, in which others may have the same names.
    struct RecordedPasses {
        std::uint64_t frame = 0;
        PassId first = PassId::none;
        PassId last = PassId::none;
    };

    void fill_values();
    void import_images(vulkan::Graph& graph, const PostInputs& inputs, const PersistentPairs& pairs);
    void declare_step(vulkan::Graph& graph, std::size_t step);
    void declare_accesses(vulkan::PassBuilder& pass, const Step& step);
    void finish_target(vulkan::Graph& graph, std::size_t pass, const PostInputs& inputs, const PersistentPairs& pairs);
    void note_recorded(PassId pass);
    void group_slots(vulkan::Graph& graph);
    Handle<vulkan::Image>& handle(ImageId image) { return frame_.images[index_of(image)]; }

    vulkan::Backend& backend_;
    Plan plan_;
    Feed feed_;
    ImageTable images_;
    std::vector<bool> tapped_;  // By pass.
    PlanShaders shaders_;
    std::vector<Step> steps_;
    std::vector<std::vector<std::size_t>> slots_;  // Empty unless memory is shared by slots.
    StepPipelines pipelines_;
    std::optional<StepRecorder> recorder_;
    std::map<std::string, std::shared_ptr<Texture>> textures_;
    std::vector<std::string> warnings_;

    FrameState frame_;
    std::vector<RecordedPasses> recorded_;  // A ring that reaches back to the latest finished frame.
};

}  // namespace frameloom::post
