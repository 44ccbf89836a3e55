#pragma once

#include "vulkan/submit/dependency.hpp"
#include "vulkan/submit/frames.hpp"
#include "vulkan/submit/rendering.hpp"

namespace frameloom::vulkan {

// Records a plan's barriers, events, rendering, labels and timestamps around passes. What it records for a step
// depends on that step alone, so several can work on one frame, each on a thread of its own.
class detail::Recorder {
public:
    Recorder(const BoundGraph& bound, const Renderings& renderings);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    void begin_frame(const FramePlan& plan, const FrameSlot& slot);
    // A step that is no pass.
    void record_bare_step(const FrameStep& step, Recorded& into);
    // The pass's callback goes between these.
    void open_pass(const PassInfo& pass, PassPart part, Recorded& into);
    void close_pass(const PassInfo& pass);
    // Before a command buffer ends. Vulkan lets a label end in a later one, but Mesa 22 crashes on that.
    void end_scopes(Recorded& recorded);

    [[nodiscard]] PassContext& pass_context() { return pass_context_; }

    // What a pass context asks of its recorder, which it lacks if the graph is executed without a backend.
    static Resource& resource_of(const Recorder* recorder, const ResourceInfo& info);
    static const VkRenderingInfo& rendering_of(const Recorder* recorder);

private:
    void enter(Recorded& recorded);
    void record_prologue(const PassInfo& pass);
    void record_epilogue(const PassInfo& pass);
    void begin_pass_label(const PassInfo& pass);
    void end_pass_label(bool with_scopes);
    void begin_label(std::string_view name) const;
    void change_scope(const ScopeInfo* wanted);
    void begin_rendering() const;
    void record_barriers(std::span<const Barrier> barriers);

    const BoundGraph& bound_;
    const Renderings& renderings_;
    const DeviceContext& context_;
    const Functions& vk_;
    PassContext pass_context_;
    VkRenderingInfo rendering_{};
    Dependency dependency_;

    const FramePlan* plan_ = nullptr;
    const FrameSlot* slot_ = nullptr;
    const FrameStep* step_ = nullptr;
    Recorded* recorded_ = nullptr;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    bool has_pass_label_ = false;
    bool is_rendering_ = false;
};

using detail::Recorder;

}  // namespace frameloom::vulkan
