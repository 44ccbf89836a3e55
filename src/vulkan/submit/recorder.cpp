#include "vulkan/submit/recorder.hpp"

#include "vulkan/device/formats.hpp"
#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {
namespace {

template <class VulkanBarrier>
VulkanBarrier with_scopes_and_families(VkStructureType type, const Barrier& barrier) {
    return {
        .sType = type,
        .srcStageMask = barrier.source.stages,
        .srcAccessMask = barrier.source.access,
        .dstStageMask = barrier.target.stages,
        .dstAccessMask = barrier.target.access,
        .srcQueueFamilyIndex = barrier.source_family,
        .dstQueueFamilyIndex = barrier.target_family,
    };
}

VkImageMemoryBarrier2 image_barrier(const Barrier& barrier, const Resource& resource) {
    auto result = with_scopes_and_families<VkImageMemoryBarrier2>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, barrier);
    result.oldLayout = barrier.old_layout;
    result.newLayout = barrier.new_layout;
    result.image = resource.image();
    result.subresourceRange = {aspects_of(resource.blueprint().image.format.vk), barrier.mips.first, barrier.mips.count,
                               barrier.layers.first, barrier.layers.count};
    return result;
}

VkBufferMemoryBarrier2 buffer_barrier(const Barrier& barrier, const Resource& resource) {
    auto result = with_scopes_and_families<VkBufferMemoryBarrier2>(VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2, barrier);
    result.buffer = resource.buffer();
    result.size = VK_WHOLE_SIZE;
    return result;
}

}  // namespace

const VkRenderingInfo& PassContext::rendering_info() const {
    return Recorder::rendering_of(recorder_);
}

Recorder::Recorder(const DeviceContext& context, const BoundGraph& bound, Frames& frames)
    : context_(context), vk_(context.vk), bound_(bound), frames_(frames) {
    pass_context_.recorder_ = this;
    pass_context_.functions_ = &vk_;
}

Resource& Recorder::resource_of(const Recorder* recorder, const ResourceInfo& transient) {
    if (!recorder)
        throw Error(ErrorCode::wrong_state, "a graph of images and buffers is executed by a vulkan::Backend");
    return recorder->bound_.resource(transient.id);
}

const VkRenderingInfo& Recorder::rendering_of(const Recorder* recorder) {
    if (!recorder || !recorder->step_ || recorder->step_->attachments.count == 0) {
        throw Error(ErrorCode::wrong_state, "this pass declared no attachment, so there is nothing to render to");
    }
    return recorder->rendering_.info();
}

void Recorder::record(Graph& graph, const FramePlan& plan, std::span<const VkCommandBuffer> buffers) {
    plan_ = &plan;
    buffers_ = buffers;
    open_scopes_.assign(plan.batches.size(), nullptr);
    for (next_step_ = 0; next_step_ < FramePlan::first_pass_step; ++next_step_) {
        if (plan.steps[next_step_].after.empty()) continue;
        enter_step(next_step_);
        record_barriers(step_->after);
    }

    PassTimer& timer = frames_.open_slot().timer;
    timer.prepare(context_, bound_.graph().order.size());
    try {
        graph.execute(pass_context_, *this, retired_transients_);
    } catch (...) {
        timer.forget();
        throw;
    }
    for (std::size_t batch = 0; batch < open_scopes_.size(); ++batch) enter_scope(batch, nullptr);
}

void Recorder::begin_label(VkCommandBuffer commands, std::string_view name) const {
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name.data()};
    vk_.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

// Ends the labels of the scopes that this one is not in, and begins those that are missing.
void Recorder::enter_scope(std::size_t batch, const ScopeInfo* scope) {
    const ScopeInfo*& open = open_scopes_[batch];
    while (open != scope) {
        const ScopeInfo* inner = scope;
        while (inner && inner->parent != open) inner = inner->parent;
        if (inner) {
            begin_label(buffers_[batch], inner->name);
        } else {
            vk_.vkCmdEndDebugUtilsLabelEXT(buffers_[batch]);
        }
        open = inner ? inner : open->parent;
    }
}

void Recorder::enter_step(std::uint32_t index) {
    step_ = &plan_->steps[index];
    pass_context_.commands_ = commands_ = buffers_[step_->batch];
}

void Recorder::before_pass(const PassInfo& pass) {
    enter_step(next_step_++);
    // Lavapipe 22 skips a barrier that opens a command buffer, though the last submission may still be drawing.
    if (context_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && pass.queue == queue::graphics &&
        plan_->batches[step_->batch].first_step + 1 == next_step_) {
        const VkRect2D nothing{};
        vk_.vkCmdSetScissor(commands_, 0, 1, &nothing);
    }
    if (context_.labels) {
        enter_scope(step_->batch, pass.scope);
        begin_label(commands_, pass.name);
    }
    for (const SyncEvent& awaited : pass.wait_events) {
        const auto barriers = plan_->events[index_of(awaited.id)];
        if (barriers.empty()) continue;
        VkEvent handle = event(awaited.id);
        const VkDependencyInfo info = dependency(barriers);
        vk_.vkCmdWaitEvents2(commands_, 1, &handle, &info);
        vk_.vkCmdResetEvent2(commands_, handle, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    }
    record_barriers(step_->before);
}

void Recorder::invoke(const PassInfo& pass, PassBody body) {
    const auto attachments = std::span(plan_->attachments).subspan(step_->attachments.first, step_->attachments.count);
    if (!attachments.empty()) rendering_.describe(bound_, pass, attachments);
    const bool renders = !attachments.empty() && !(pass.backend_flags & renders_manually);

    PassTimer& timer = frames_.open_slot().timer;
    const bool is_timed = timer.start(context_, commands_, pass);
    if (renders) begin_rendering();
    body();
    if (renders) vk_.vkCmdEndRendering(commands_);
    if (is_timed) timer.stop(context_, commands_);
}

void Recorder::after_pass(const PassInfo& pass) {
    record_barriers(step_->after);
    for (const SyncEvent& signalled : pass.signal_events) {
        const auto barriers = plan_->events[index_of(signalled.id)];
        if (barriers.empty()) continue;
        const VkDependencyInfo info = dependency(barriers);
        vk_.vkCmdSetEvent2(commands_, event(signalled.id), &info);
    }
    if (context_.labels) vk_.vkCmdEndDebugUtilsLabelEXT(commands_);
}

std::uint64_t Recorder::completed(QueueId queue) {
    return frames_.completed_values()[queue];
}

std::uint64_t Recorder::timeline_base(QueueId queue) {
    return plan_->steps[index_of(queue)].value;
}

void Recorder::begin_rendering() const {
    const VkRect2D& area = rendering_.info().renderArea;
    const VkViewport viewport{
        .width = static_cast<float>(area.extent.width),
        .height = static_cast<float>(area.extent.height),
        .maxDepth = 1,
    };
    vk_.vkCmdBeginRendering(commands_, &rendering_.info());
    vk_.vkCmdSetViewport(commands_, 0, 1, &viewport);
    vk_.vkCmdSetScissor(commands_, 0, 1, &area);
}

void Recorder::record_barriers(std::span<const Barrier> barriers) {
    if (barriers.empty()) return;
    const VkDependencyInfo info = dependency(barriers);
    vk_.vkCmdPipelineBarrier2(commands_, &info);
}

VkEvent Recorder::event(EventId id) {
    auto& events = frames_.open_slot().events;
    if (events.size() <= index_of(id)) events.resize(index_of(id) + 1);
    Unique<VkEvent>& wanted = events[index_of(id)];
    if (!wanted) {
        const VkEventCreateInfo info{.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO,
                                     .flags = VK_EVENT_CREATE_DEVICE_ONLY_BIT};
        wanted = Unique<VkEvent>::make(context_.device, vk_.vkCreateEvent, vk_.vkDestroyEvent, info, "create an event");
    }
    return wanted.get();
}

VkDependencyInfo Recorder::dependency(std::span<const Barrier> barriers) {
    image_barriers_.clear();
    buffer_barriers_.clear();
    Scope source;
    Scope target;
    for (const Barrier& barrier : barriers) {
        const Resource& resource = bound_.resource(barrier.resource);
        if (resource.image()) {
            image_barriers_.push_back(image_barrier(barrier, resource));
        } else {
            buffer_barriers_.push_back(buffer_barrier(barrier, resource));
        }
        if (!barrier.covers_all_memory) continue;
        source |= barrier.source;
        target |= barrier.target;
    }
    memory_barrier_ = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, source.stages, source.access, target.stages, target.access};
    return {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = source.stages ? 1U : 0U,
        .pMemoryBarriers = &memory_barrier_,
        .bufferMemoryBarrierCount = static_cast<std::uint32_t>(buffer_barriers_.size()),
        .pBufferMemoryBarriers = buffer_barriers_.data(),
        .imageMemoryBarrierCount = static_cast<std::uint32_t>(image_barriers_.size()),
        .pImageMemoryBarriers = image_barriers_.data(),
    };
}

}  // namespace frameloom::vulkan
