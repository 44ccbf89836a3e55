#include "vulkan/submit/recorder.hpp"

#include "vulkan/submit/clears.hpp"

namespace frameloom::vulkan {

Recorder::Recorder(const BoundGraph& bound, const Renderings& renderings)
    : bound_(bound), renderings_(renderings), context_(bound.context()), vk_(context_.vk) {
    pass_context_.recorder_ = this;
    pass_context_.functions_ = &vk_;
}

Resource& Recorder::resource_of(const Recorder* recorder, const ResourceInfo& info) {
    if (!recorder)
        throw Error(ErrorCode::wrong_state, "a graph of images and buffers is executed by a vulkan::Backend");
    return recorder->bound_.resource(info.id);
}

const VkRenderingInfo& Recorder::rendering_of(const Recorder* recorder) {
    if (!recorder || !recorder->step_ || recorder->step_->attachments.count == 0) {
        throw Error(ErrorCode::wrong_state, "this pass declared no attachment, so there is nothing to render to");
    }
    return recorder->rendering_;
}

void Recorder::begin_frame(const FramePlan& plan, const FrameSlot& slot) {
    plan_ = &plan;
    slot_ = &slot;
    step_ = nullptr;
    has_pass_label_ = false;
}

void Recorder::enter(Recorded& recorded) {
    recorded_ = &recorded;
    pass_context_.commands_ = commands_ = recorded.commands;
}

void Recorder::record_bare_step(const FrameStep& step, Recorded& into) {
    enter(into);
    record_barriers(step.after);
}

// Nothing may lie between the renderings of two parts, so their labels go inside, or else are left out.
void Recorder::open_pass(const PassInfo& pass, PassPart part, Recorded& into) {
    enter(into);
    step_ = &plan_->steps[FramePlan::first_pass_step + pass.position];
    pass_context_.part_ = part;
    if (part.index == 0) record_prologue(pass);

    const bool has_attachments = step_->attachments.count > 0;
    if (has_attachments) {
        rendering_ = renderings_[step_->attachments.first]->info();
        if (part.index > 0) rendering_.flags |= VK_RENDERING_RESUMING_BIT;
        if (part.index + 1 < part.count) rendering_.flags |= VK_RENDERING_SUSPENDING_BIT;
    }
    is_rendering_ = has_attachments && !(pass.backend_flags & renders_manually);
    if (is_rendering_) begin_rendering();
    if (part.count > 1 && has_attachments && !is_rendering_) {
        end_pass_label(true);
    } else if (part.index > 0) {
        begin_pass_label(pass);
    }
}

void Recorder::close_pass(const PassInfo& pass) {
    const bool is_last = pass_context_.part_.index + 1 == pass_context_.part_.count;
    if (!is_last) end_pass_label(true);
    if (is_rendering_) vk_.vkCmdEndRendering(commands_);
    if (is_last) record_epilogue(pass);
}

void Recorder::end_scopes(Recorded& recorded) {
    enter(recorded);
    change_scope(nullptr);
}

void Recorder::record_prologue(const PassInfo& pass) {
    // Lavapipe 22 skips a barrier that opens a command buffer, though the last one may still be drawing.
    if (std::exchange(recorded_->is_empty, false) && context_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
        pass.queue == queue::graphics) {
        const VkRect2D nothing{};
        vk_.vkCmdSetScissor(commands_, 0, 1, &nothing);
    }
    begin_pass_label(pass);
    for (const SyncEvent& awaited : pass.wait_events) {
        const auto barriers = plan_->events[index_of(awaited.id)];
        if (barriers.empty()) continue;
        VkEvent event = slot_->events[index_of(awaited.id)].get();
        const VkDependencyInfo info = dependency_.describe(bound_, barriers);
        vk_.vkCmdWaitEvents2(commands_, 1, &event, &info);
        vk_.vkCmdResetEvent2(commands_, event, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    }
    if (step_->poisoned.count > 0) {
        record_barriers(step_->before_poison);
        for (const ResourceId id : std::span(plan_->poisoned).subspan(step_->poisoned.first, step_->poisoned.count)) {
            record_poison(commands_, bound_.resource(id));
        }
    }
    record_barriers(step_->before);
    slot_->timer.start(context_, commands_, pass);
}

void Recorder::record_epilogue(const PassInfo& pass) {
    slot_->timer.stop(context_, commands_, pass);
    record_barriers(step_->after);
    for (const SyncEvent& signalled : pass.signal_events) {
        const auto barriers = plan_->events[index_of(signalled.id)];
        if (barriers.empty()) continue;
        const VkDependencyInfo info = dependency_.describe(bound_, barriers);
        vk_.vkCmdSetEvent2(commands_, slot_->events[index_of(signalled.id)].get(), &info);
    }
    end_pass_label(false);
}

void Recorder::begin_pass_label(const PassInfo& pass) {
    if (!context_.labels) return;
    change_scope(pass.scope);
    begin_label(pass.name);
    has_pass_label_ = true;
}

void Recorder::end_pass_label(bool with_scopes) {
    if (std::exchange(has_pass_label_, false)) vk_.vkCmdEndDebugUtilsLabelEXT(commands_);
    if (with_scopes) change_scope(nullptr);
}

void Recorder::begin_label(std::string_view name) const {
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name.data()};
    vk_.vkCmdBeginDebugUtilsLabelEXT(commands_, &label);
}

// Ends the labels of the scopes that the wanted one is not in, and begins those that are missing.
void Recorder::change_scope(const ScopeInfo* wanted) {
    const ScopeInfo*& open = recorded_->open_scope;
    while (open != wanted) {
        const ScopeInfo* inner = wanted;
        while (inner && inner->parent != open) inner = inner->parent;
        if (inner) {
            begin_label(inner->name);
        } else {
            vk_.vkCmdEndDebugUtilsLabelEXT(commands_);
        }
        open = inner ? inner : open->parent;
    }
}

void Recorder::begin_rendering() const {
    const VkRect2D& area = rendering_.renderArea;
    const VkViewport viewport{
        .x = static_cast<float>(area.offset.x),
        .y = static_cast<float>(area.offset.y),
        .width = static_cast<float>(area.extent.width),
        .height = static_cast<float>(area.extent.height),
        .maxDepth = 1,
    };
    vk_.vkCmdBeginRendering(commands_, &rendering_);
    vk_.vkCmdSetViewport(commands_, 0, 1, &viewport);
    vk_.vkCmdSetScissor(commands_, 0, 1, &area);
}

void Recorder::record_barriers(std::span<const Barrier> barriers) {
    if (barriers.empty()) return;
    const VkDependencyInfo info = dependency_.describe(bound_, barriers);
    vk_.vkCmdPipelineBarrier2(commands_, &info);
}

}  // namespace frameloom::vulkan
