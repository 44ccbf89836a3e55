#pragma once

#include <span>
#include <vector>

#include "post/kept_resource.hpp"
#include "steps/steps.hpp"

namespace frameloom::post {

// The graph's handle of each image and buffer of a chain, as the steps declared so far have left it.
class ChainHandles {
public:
    // It borrows the plan and the table.
    ChainHandles(const Plan& plan, const steps::ImageTable& images, std::span<const steps::Step> steps,
                 const steps::DeviceLimits& limits);

    // What must outlive a frame.
    [[nodiscard]] const std::vector<KeptSpec>& kept_specs() const { return kept_specs_; }

    // Starts a frame with what the host supplies and what is kept. `kept` has an entry for each of `kept_specs`.
    void import_all(vulkan::Graph& graph, const PostInputs& inputs, const KeptResources& kept);

    // Storage that lasts one frame is made when it is first asked for, so that it takes no memory before.
    ImageOrBuffer& resource(vulkan::Graph& graph, std::size_t index);

    Handle<vulkan::Image>& image(steps::ImageId id) { return at(id).image; }

    // Tells persistent storage what the frame has left in it.
    void finish(const KeptResources& kept);

private:
    ImageOrBuffer& at(steps::ImageId id) { return handles_[static_cast<std::size_t>(id)]; }
    void import_resource(vulkan::Graph& graph, std::size_t index, const KeptResources& kept);

    const Plan& plan_;
    const steps::ImageTable& images_;
    std::vector<bool> is_written_;  // By resource. The plan has to assume it of all storage, but shaders tell.
    std::vector<KeptSpec> kept_specs_;
    std::vector<ImageOrBuffer> handles_;  // By `ImageId`.
    std::vector<ImageOrBuffer> starts_;   // By resource: the data that transient storage starts a frame as.
};

}  // namespace frameloom::post
