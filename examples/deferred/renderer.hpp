#pragma once

#include <optional>
#include <span>
#include <vector>

#include "frameloom/post/post_stack.hpp"

#include "options.hpp"
#include "passes.hpp"

namespace deferred {

// Declares the example's frames. It borrows the backend and the options.
class Renderer {
public:
    Renderer(frameloom::vulkan::Backend& backend, const Options& options);
    // Waits for the frames in flight, which use its pipelines.
    ~Renderer() { vkDeviceWaitIdle(backend_.handles().device); }

    // Adds the scene as it is at `seconds` to the backend's current frame, and returns its picture in linear light.
    [[nodiscard]] ImageHandle add_frame(frameloom::vulkan::Graph& graph, frameloom::Extent size, float seconds);

private:
    const FrameData& prepare_frame(frameloom::vulkan::Graph& graph, frameloom::Extent size, float seconds);

    frameloom::vulkan::Backend& backend_;
    const Options& options_;
    Pipelines pipelines_;
    frameloom::PostStack post_;
    frameloom::vulkan::Buffer vertices_;
    frameloom::vulkan::Buffer indices_;
    std::vector<frameloom::vulkan::Buffer> uniforms_;  // By the frame's slot.
    Scene scene_;
    std::optional<FrameData> frame_;
    std::uint64_t frames_ = 0;
};

}  // namespace deferred
