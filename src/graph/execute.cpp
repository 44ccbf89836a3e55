#include <algorithm>

#include "frameloom/core/error.hpp"
#include "frameloom/graph/detail/graph_link.hpp"

#include "core/text.hpp"
#include "graph/state.hpp"

namespace frameloom {
namespace detail {

// One run through a compiled graph. Without a backend, transients are destroyed on the spot.
class Execution {
public:
    Execution(GraphState& state, PassResources& context, QueueBackend* backend, RecycleQueue* recycle)
        : state_(state), frame_(state.frame), context_(context), backend_(backend), recycle_(recycle) {}

    void run_in_turn() {
        run(1, [&] {
            for (const PassId id : state_.timelines.order) run_pass(frame_[id]);
        });
    }

    void run_in_lanes(std::size_t lane_count, const std::function<void()>& run_passes) {
        run(lane_count, [&] {
            for (ResourceInfo* resource : state_.lifetimes.transients()) {
                state_.lanes[0].enter(frame_[resource->uses.front().pass], context_);
                begin_life(*resource);
            }
            run_passes();
            finished_ = state_.timelines.final_signals;
            end_remaining_lives();
        });
    }

    void run_body() {
        if (std::exchange(body_has_run_, true)) {
            throw Error(ErrorCode::wrong_state, concat("the backend invoked pass '", context_.pass().name, "' twice"));
        }
        state_.lanes[0].run(context_);
    }

private:
    template <class Passes>
    void run(std::size_t lane_count, const Passes& passes) {
        state_.require(Phase::compiled, "execute");
        if (state_.lanes.size() < lane_count) state_.lanes.resize(lane_count);
        for (std::size_t lane = 0; lane < lane_count; ++lane)
            state_.lanes[lane].begin_frame(state_, backend_ != nullptr);
        state_.phase = Phase::executing;
        try {
            if (backend_ != nullptr) read_timeline_bases();
            passes();
        } catch (...) {
            leave();
            end_remaining_lives();
            throw;
        }
        leave();
        if (backend_ != nullptr) collect();
    }

    void run_pass(const PassInfo& pass) {
        state_.lanes[0].enter(pass, context_);
        for (const Use& use : pass.uses) {
            if (use.is_write() && frame_[use.resource].erased_object == nullptr) begin_life(frame_[use.resource]);
        }
        if (backend_ == nullptr) {
            state_.lanes[0].run(context_);
        } else {
            body_has_run_ = false;
            backend_->before_pass(pass);
            backend_->invoke(pass, PassBody(*this));
            if (!body_has_run_) {
                throw Error(ErrorCode::wrong_state, concat("the backend did not invoke pass '", pass.name, "'"));
            }
            backend_->after_pass(pass);
            finished_[index_of(pass.queue)] = pass.signal;
        }
        for (const Use& use : pass.uses) {
            ResourceInfo& resource = frame_[use.resource];
            if (&resource.uses.back() == &use && resource.kind == ResourceKind::transient) end_life(resource);
        }
    }

    void begin_life(ResourceInfo& resource) {
        resource.erased_object = frame_.type_of(resource.id).create(resource, context_, frame_.arena);
    }

    void end_remaining_lives() {
        for (ResourceInfo* resource : state_.lifetimes.transients()) {
            if (resource->erased_object != nullptr) end_life(*resource);
        }
    }

    void end_life(ResourceInfo& resource) {
        const ResourceType& type = frame_.type_of(resource.id);
        if (backend_ == nullptr || type.retire == nullptr) {
            type.destroy(std::exchange(resource.erased_object, nullptr));
            return;
        }
        TimelineValues after{};
        for (std::size_t queue = 0; queue < resource.last_signals.size(); ++queue) {
            // After an exception the planned signals may never come.
            const std::uint32_t signal = std::min(resource.last_signals[queue], finished_[queue]);
            if (signal > 0) after[queue] = bases_[queue] + signal;
        }
        const RetiredId item = type.retire(resource.erased_object, after, *recycle_);
        resource.erased_object = nullptr;
        backend_->retired(resource, item);
    }

    void read_timeline_bases() {
        for (const QueueId queue : state_.timelines.executing_queues) {
            bases_[index_of(queue)] = backend_->timeline_base(queue);
            state_.has_had_work[index_of(queue)] = true;
        }
    }

    void collect() {
        TimelineValues completed{};
        for (std::size_t queue = 0; queue < max_queues; ++queue) {
            if (state_.has_had_work[queue]) completed[queue] = backend_->completed(static_cast<QueueId>(queue));
        }
        recycle_->collect(completed);
    }

    void leave() {
        PassRunner::leave(context_);
        state_.phase = Phase::executed;
    }

    GraphState& state_;
    Declarations& frame_;
    PassResources& context_;
    QueueBackend* backend_;
    RecycleQueue* recycle_;
    TimelineValues bases_{};
    std::array<std::uint32_t, max_queues> finished_{};
    bool body_has_run_ = false;
};

GraphLink::GraphLink(GraphCore& graph)
    : owner_(GraphState::share(graph)), state_(GraphState::share(graph).get()), frame_stamp_(state_->frame_stamp) {}

bool GraphLink::is_alive() const {
    return !owner_.expired() && state_->frame_stamp == frame_stamp_;
}

void GraphLink::execute_in_lanes(PassResources& context, QueueBackend& backend, RecycleQueue& recycle,
                                 std::size_t lane_count, const std::function<void()>& run_passes) const {
    Execution(*state_, context, &backend, &recycle).run_in_lanes(lane_count, run_passes);
}

void GraphLink::run(std::size_t lane, const PassInfo& pass, PassResources& context) const {
    PassRunner& runner = state_->lanes[lane];
    runner.enter(pass, context);
    try {
        runner.run(context);
    } catch (...) {
        PassRunner::leave(context);
        throw;
    }
    PassRunner::leave(context);
}

}  // namespace detail

void GraphCore::run(PassResources& context, QueueBackend* backend, RecycleQueue* recycle) {
    detail::Execution(*state_, context, backend, recycle).run_in_turn();
}

void PassBody::operator()() const {
    execution_->run_body();
}

}  // namespace frameloom
