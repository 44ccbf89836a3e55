#include "vulkan/submit/frame_recorder.hpp"

#include "core/text.hpp"

namespace frameloom::vulkan {

FrameRecorder::FrameRecorder(const BoundGraph& bound, Frames& frames)
    : bound_(bound), context_(bound.context()), frames_(frames) {
    jobs_.emplace_back(bound, renderings_);
}

// Creates what jobs share, so that they only read it.
void FrameRecorder::begin_frame(const FramePlan& plan) {
    plan_ = &plan;
    recorded_.clear();
    if (renderings_.size() < plan.attachments.size()) renderings_.resize(plan.attachments.size());
    for (const FrameStep& step : plan.steps) {
        if (step.attachments.count == 0) continue;
        auto& rendering = renderings_[step.attachments.first];
        if (!rendering) rendering = std::make_unique<Rendering>();
        rendering->update(bound_, plan, step);
    }

    FrameSlot& slot = frames_.open_slot();
    if (slot.events.size() < plan.events.size()) slot.events.resize(plan.events.size());
    for (std::size_t id = 0; id < plan.events.size(); ++id) {
        if (plan.events[id].empty() || slot.events[id]) continue;
        const VkEventCreateInfo info{.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO,
                                     .flags = VK_EVENT_CREATE_DEVICE_ONLY_BIT};
        slot.events[id] = Unique<VkEvent>::make(context_.device, context_.vk.vkCreateEvent, context_.vk.vkDestroyEvent,
                                                info, "create an event");
    }
    slot.timer.prepare(context_, bound_.graph());
}

std::span<const Recorded> FrameRecorder::record(Graph& graph, const FramePlan& plan, VkCommandBuffer hosts) {
    begin_frame(plan);
    Recorder& recorder = jobs_.front().recorder;
    recorder.begin_frame(plan, frames_.open_slot());
    CommandPools& pools = frames_.open_slot().commands.front();
    if (!hosts) pools.reset(context_);
    for (std::uint32_t batch = 0; batch < plan.batches.size(); ++batch) {
        const FrameStep& first = plan.steps[plan.batches[batch].first_step];
        recorded_.push_back({batch, hosts ? hosts : pools.take(context_, first.queue)});
        if (first.pass == PassId::none) recorder.record_bare_step(first, recorded_.back());
    }
    graph.execute(recorder.pass_context(), *this, retired_transients_);
    for (Recorded& one : recorded_) {
        recorder.end_scopes(one);
        if (!hosts) end_commands(context_, one.commands);
    }
    return recorded_;
}

void FrameRecorder::before_pass(const PassInfo& pass) {
    const FrameStep& step = plan_->steps[FramePlan::first_pass_step + pass.position];
    jobs_.front().recorder.open_pass(pass, {}, recorded_[step.batch]);
}

void FrameRecorder::after_pass(const PassInfo& pass) {
    jobs_.front().recorder.close_pass(pass);
}

std::uint64_t FrameRecorder::completed(QueueId queue) {
    return frames_.completed_values()[queue];
}

std::uint64_t FrameRecorder::timeline_base(QueueId queue) {
    return plan_->shift(queue, plan_->steps[index_of(queue)].value);
}

std::span<const Recorded> FrameRecorder::record(const frameloom::detail::GraphLink& graph, const FramePlan& plan,
                                                const RecordingJobs& jobs) {
    begin_frame(plan);
    const std::size_t job_count = cut_into_jobs(jobs.count);
    auto& pools = frames_.open_slot().commands;
    if (pools.size() < job_count) pools.resize(job_count);

    const auto run_jobs = [&] {
        if (job_count > 0) jobs.executor(job_count, [this, &graph](std::size_t index) { run_job(graph, index); });
        gather(job_count);
    };
    graph.execute_in_lanes(jobs_.front().recorder.pass_context(), *this, retired_transients_,
                           std::max<std::size_t>(job_count, 1), std::ref(run_jobs));
    return recorded_;
}

// Returns how many there are.
std::size_t FrameRecorder::cut_into_jobs(std::uint32_t count) {
    pieces_.clear();
    std::size_t step_count = 0;
    for (std::uint32_t index = 0; index < plan_->steps.size(); ++index) {
        const FrameStep& step = plan_->steps[index];
        if (step.batch == no_index) continue;
        ++step_count;
        const std::uint32_t parts = step.pass == PassId::none ? 1 : part_count(bound_.graph().pass(step.pass));
        for (std::uint32_t part = 0; part < parts; ++part) pieces_.push_back({index, {part, parts}});
    }

    std::size_t job_count = 0;
    std::size_t steps_seen = 0;
    std::size_t last_share = SIZE_MAX;
    for (const Piece& piece : pieces_) {
        const std::size_t share = piece.part.index > 0 ? last_share : steps_seen++ * count / step_count;
        if (std::exchange(last_share, share) != share || piece.part.index > 0) {
            if (++job_count > jobs_.size()) jobs_.emplace_back(bound_, renderings_);
            jobs_[job_count - 1].pieces = {&piece, 0};
            jobs_[job_count - 1].has_run = false;
        }
        auto& pieces = jobs_[job_count - 1].pieces;
        pieces = {pieces.data(), pieces.size() + 1};
    }
    return job_count;
}

void FrameRecorder::run_job(const frameloom::detail::GraphLink& graph, std::size_t index) try {
    Job& job = jobs_[index];
    job.has_run = true;
    job.failure = nullptr;
    job.recorded.clear();
    job.recorder.begin_frame(*plan_, frames_.open_slot());
    CommandPools& pools = frames_.open_slot().commands[index];
    pools.reset(context_);

    PerQueue<Recorded> open{};
    const auto finish = [&](Recorded& recorded) {
        if (!recorded.commands) return;
        job.recorder.end_scopes(recorded);
        end_commands(context_, recorded.commands);
        job.recorded.push_back(recorded);
    };
    for (const auto& [step_index, part] : job.pieces) {
        const FrameStep& step = plan_->steps[step_index];
        Recorded& into = open[step.queue];
        if (!into.commands || into.batch != step.batch) {
            finish(into);
            into = {step.batch, pools.take(context_, step.queue)};
        }
        if (step.pass == PassId::none) {
            job.recorder.record_bare_step(step, into);
            continue;
        }
        const PassInfo& pass = bound_.graph().pass(step.pass);
        job.recorder.open_pass(pass, part, into);
        graph.run(index, pass, job.recorder.pass_context());
        job.recorder.close_pass(pass);
    }
    for (Recorded& last : open) finish(last);
} catch (...) {
    jobs_[index].failure = std::current_exception();
}

void FrameRecorder::gather(std::size_t job_count) {
    for (std::size_t index = 0; index < job_count; ++index) {
        const Job& job = jobs_[index];
        if (!job.has_run)
            throw Error(ErrorCode::wrong_state, concat("the executor returned without running job ", index));
        if (job.failure) std::rethrow_exception(job.failure);
        for (const Recorded& one : job.recorded) {
            recorded_.insert(std::ranges::upper_bound(recorded_, one.batch, {}, &Recorded::batch), one);
        }
    }
}

}  // namespace frameloom::vulkan
