#include "graph/pass_runner.hpp"

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "graph/state.hpp"

namespace frameloom {
namespace detail {

void PassRunner::begin_frame(const GraphState& state, bool with_transfers) {
    state_ = &state;
    with_transfers_ = with_transfers;
    admitted_.assign(state.frame.versions.size(), PassId::none);
}

void PassRunner::enter(const PassInfo& pass, PassResources& context) {
    context.runner_ = this;
    context.pass_ = &pass;
    for (const Use& use : pass.uses) {
        if (use.consumes != VersionId::none) admitted_[index_of(use.consumes)] = use.pass;
        if (use.is_write()) admitted_[index_of(use.produces)] = use.pass;
    }
}

void PassRunner::leave(PassResources& context) {
    context.runner_ = nullptr;
    context.pass_ = nullptr;
}

void PassRunner::run(PassResources& context) const {
    const Declarations& frame = state_->frame;
    const PassInfo& pass = *context.pass_;
    const auto call = [&context](const Callback& callback) { callback.run(callback.closure, context); };
    if (with_transfers_ && !pass.acquires.empty())
        call_transfer_hooks(pass.acquires, &ResourceType::pre_acquire, &Transfer::from_queue, context);
    if (frame.has_use_hooks) call_use_hooks(pass, context);
    for (const Callback& flush : frame.pre_execution) call(flush);
    call(frame.callbacks[index_of(pass.id)]);
    if (with_transfers_ && !pass.releases.empty())
        call_transfer_hooks(pass.releases, &ResourceType::pre_release, &Transfer::to_queue, context);
    for (const Callback& flush : frame.post_execution) call(flush);
}

void PassRunner::call_use_hooks(const PassInfo& pass, PassResources& context) const {
    const Declarations& frame = state_->frame;
    for (const bool writes : {false, true}) {
        for (const Use& use : pass.uses) {
            if (use.is_write() != writes || use.erased_access == nullptr) continue;
            const ResourceType& type = frame.type_of(use.resource);
            if (const auto hook = writes ? type.pre_write : type.pre_read) hook(frame[use.resource], use, context);
        }
    }
}

void PassRunner::call_transfer_hooks(const FrameList<Transfer>& transfers,
                                     ResourceType::TransferHook ResourceType::*which, QueueId Transfer::*peer,
                                     PassResources& context) const {
    const Declarations& frame = state_->frame;
    for (const Transfer& transfer : transfers) {
        const Use& use = *transfer.use;
        const auto hook = frame.type_of(use.resource).*which;
        if (hook != nullptr && use.erased_access != nullptr) hook(frame[use.resource], use, transfer.*peer, context);
    }
}

const ResourceInfo& PassRunner::admitted(AnyHandle handle, const PassInfo& user) const {
    if (!state_->owns(handle)) GraphState::throw_foreign_handle(handle, &user);
    const ResourceInfo& resource = state_->frame[state_->frame[handle.version()].resource];
    if (admitted_[index_of(handle.version())] != user.id) {
        throw Error(ErrorCode::undeclared_access,
                    concat("pass '", user.name, "' reaches for a version of '", resource.name,
                           "' that it did not declare; read or write that handle in the pass's setup"));
    }
    return resource;
}

}  // namespace detail

const PassInfo& PassResources::pass() const {
    if (pass_ == nullptr) throw Error(ErrorCode::wrong_state, "a pass's context was used while no pass is executing");
    return *pass_;
}

const ResourceInfo& PassResources::info(AnyHandle handle) const {
    const PassInfo& user = pass();
    return runner_->admitted(handle, user);
}

}  // namespace frameloom
