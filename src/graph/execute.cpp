#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "graph/state.hpp"

namespace frameloom {
namespace detail {

// One run through a compiled graph. Without a backend, transients are destroyed on the spot.
class Executor {
public:
    Executor(GraphState& state, PassResources& context, QueueBackend* backend, RecycleQueue* recycle)
        : state_(state), frame_(state.frame), context_(context), backend_(backend), recycle_(recycle) {}

    void run() {
        state_.require(Phase::compiled, "execute");
        state_.phase = Phase::executing;
        context_.graph_ = &state_;
        try {
            if (backend_ != nullptr) read_timeline_bases();
            for (const PassId id : state_.timelines.order) run_pass(frame_[id]);
        } catch (...) {
            leave();
            for (ResourceInfo* resource : state_.lifetimes.transients()) {
                if (resource->erased_object != nullptr) end_life(*resource);
            }
            throw;
        }
        leave();
        if (backend_ != nullptr) collect();
    }

    void run_body() {
        const PassInfo& pass = *context_.pass_;
        if (std::exchange(body_has_run_, true)) {
            throw Error(ErrorCode::wrong_state, concat("the backend invoked pass '", pass.name, "' twice"));
        }
        if (backend_ != nullptr) call_transfer_hooks(pass.acquires, &ResourceType::pre_acquire, &Transfer::from_queue);
        call_use_hooks(pass);
        for (const Callback& flush : frame_.pre_execution) call(flush);
        call(frame_.callbacks[index_of(pass.id)]);
        if (backend_ != nullptr) call_transfer_hooks(pass.releases, &ResourceType::pre_release, &Transfer::to_queue);
        for (const Callback& flush : frame_.post_execution) call(flush);
    }

private:
    void run_pass(const PassInfo& pass) {
        context_.pass_ = &pass;
        body_has_run_ = false;
        for (const Use& use : pass.uses) admit(use);
        if (backend_ == nullptr) {
            run_body();
        } else {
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

    // Lets the pass reach what it declared.
    void admit(const Use& use) {
        if (use.consumes != VersionId::none) frame_[use.consumes].admitted = use.pass;
        if (!use.is_write()) return;
        frame_[use.produces].admitted = use.pass;
        ResourceInfo& resource = frame_[use.resource];
        if (resource.erased_object == nullptr) {
            resource.erased_object = frame_.type_of(use.resource).create(resource, context_, frame_.arena);
        }
    }

    void call(const Callback& callback) { callback.run(callback.closure, context_); }

    void call_use_hooks(const PassInfo& pass) {
        if (!frame_.has_use_hooks) return;
        for (const bool writes : {false, true}) {
            for (const Use& use : pass.uses) {
                if (use.is_write() != writes || use.erased_access == nullptr) continue;
                const ResourceType& type = frame_.type_of(use.resource);
                if (const auto hook = writes ? type.pre_write : type.pre_read)
                    hook(frame_[use.resource], use, context_);
            }
        }
    }

    void call_transfer_hooks(const FrameList<Transfer>& transfers, ResourceType::TransferHook ResourceType::*which,
                             QueueId Transfer::*peer) {
        for (const Transfer& transfer : transfers) {
            const Use& use = *transfer.use;
            const auto hook = frame_.type_of(use.resource).*which;
            if (hook != nullptr && use.erased_access != nullptr)
                hook(frame_[use.resource], use, transfer.*peer, context_);
        }
    }

    void end_life(ResourceInfo& resource) {
        const ResourceType& type = frame_.type_of(resource.id);
        if (backend_ == nullptr) {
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
        context_.graph_ = nullptr;
        context_.pass_ = nullptr;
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

}  // namespace detail

void GraphCore::run(PassResources& context, QueueBackend* backend, RecycleQueue* recycle) {
    detail::Executor(*state_, context, backend, recycle).run();
}

void PassBody::operator()() const {
    executor_->run_body();
}

const PassInfo& PassResources::pass() const {
    if (pass_ == nullptr) throw Error(ErrorCode::wrong_state, "a pass's context was used while no pass is executing");
    return *pass_;
}

const ResourceInfo& PassResources::info(AnyHandle handle) const {
    const PassInfo& user = pass();
    if (!graph_->owns(handle)) detail::GraphState::throw_foreign_handle(handle, &user);
    const detail::Version& version = graph_->frame[handle.version()];
    const ResourceInfo& resource = graph_->frame[version.resource];
    if (version.admitted != user.id) {
        throw Error(ErrorCode::undeclared_access,
                    concat("pass '", user.name, "' reaches for a version of '", resource.name,
                           "' that it did not declare; read or write that handle in the pass's setup"));
    }
    return resource;
}

}  // namespace frameloom
