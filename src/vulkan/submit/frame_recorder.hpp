#pragma once

#include <deque>
#include <exception>

#include "frameloom/graph/detail/graph_link.hpp"

#include "vulkan/submit/recorder.hpp"

namespace frameloom::vulkan {

// Executes a graph into command buffers, pass after pass or in jobs. Its results are good until the next call.
class FrameRecorder : private QueueBackend {
public:
    FrameRecorder(const BoundGraph& bound, Frames& frames);

    // Into the host's command buffer, or else into one for each batch, which it ends.
    std::span<const Recorded> record(Graph& graph, const FramePlan& plan, VkCommandBuffer hosts = VK_NULL_HANDLE);
    // The buffers are ended, and sorted by batch.
    std::span<const Recorded> record(const frameloom::detail::GraphLink& graph, const FramePlan& plan,
                                     const RecordingJobs& jobs);

private:
    // A step, or one part of it.
    struct Piece {
        std::uint32_t step;
        PassPart part;
    };
    struct Job {
        Job(const BoundGraph& bound, const Renderings& renderings) : recorder(bound, renderings) {}

        Recorder recorder;
        std::span<const Piece> pieces;
        std::vector<Recorded> recorded;
        std::exception_ptr failure;
        bool has_run = false;
    };

    void before_pass(const PassInfo& pass) override;
    void after_pass(const PassInfo& pass) override;
    std::uint64_t completed(QueueId queue) override;
    std::uint64_t timeline_base(QueueId queue) override;

    void begin_frame(const FramePlan& plan);
    std::size_t cut_into_jobs(std::uint32_t count);
    void run_job(const frameloom::detail::GraphLink& graph, std::size_t index);
    void gather(std::size_t job_count);

    const BoundGraph& bound_;
    const DeviceContext& context_;
    Frames& frames_;
    RecycleQueue retired_transients_;
    const FramePlan* plan_ = nullptr;
    Renderings renderings_;
    std::deque<Job> jobs_;  // The first also serves a frame without jobs.
    std::vector<Piece> pieces_;
    std::vector<Recorded> recorded_;
};

}  // namespace frameloom::vulkan
