#pragma once

#include <span>
#include <vector>

#include "vulkan/submit/frames.hpp"
#include "vulkan/submit/rendering.hpp"

namespace frameloom::vulkan {

// Executes a graph, and records a plan's barriers, events, rendering, labels and timestamps around its passes.
class detail::Recorder : private QueueBackend {
public:
    Recorder(const DeviceContext& context, const BoundGraph& bound, Frames& frames);

    // `buffers` are by batch.
    void record(Graph& graph, const FramePlan& plan, std::span<const VkCommandBuffer> buffers);

    // What a pass context asks of its recorder, which it lacks if the graph is executed without a backend.
    static Resource& resource_of(const Recorder* recorder, const ResourceInfo& transient);
    static const VkRenderingInfo& rendering_of(const Recorder* recorder);

private:
    void before_pass(const PassInfo& pass) override;
    void invoke(const PassInfo& pass, PassBody body) override;
    void after_pass(const PassInfo& pass) override;
    std::uint64_t completed(QueueId queue) override;
    std::uint64_t timeline_base(QueueId queue) override;

    void enter_step(std::uint32_t index);
    void begin_label(VkCommandBuffer commands, std::string_view name) const;
    void enter_scope(std::size_t batch, const ScopeInfo* scope);
    void begin_rendering() const;
    void record_barriers(std::span<const Barrier> barriers);
    [[nodiscard]] VkEvent event(EventId id);
    // Good until the next call.
    [[nodiscard]] VkDependencyInfo dependency(std::span<const Barrier> barriers);

    const DeviceContext& context_;
    const Functions& vk_;
    const BoundGraph& bound_;
    Frames& frames_;
    RecycleQueue retired_transients_;
    PassContext pass_context_;
    Rendering rendering_;

    const FramePlan* plan_ = nullptr;
    std::span<const VkCommandBuffer> buffers_;
    std::vector<const ScopeInfo*> open_scopes_;  // By batch, the innermost whose label is open.
    std::uint32_t next_step_ = 0;
    const FrameStep* step_ = nullptr;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;

    VkMemoryBarrier2 memory_barrier_{};
    std::vector<VkImageMemoryBarrier2> image_barriers_;
    std::vector<VkBufferMemoryBarrier2> buffer_barriers_;
};

using detail::Recorder;

}  // namespace frameloom::vulkan
