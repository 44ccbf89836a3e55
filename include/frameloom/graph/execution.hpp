#pragma once

#include <cstdint>

#include "frameloom/graph/recycle_queue.hpp"
#include "frameloom/graph/schedule.hpp"

namespace frameloom {

namespace detail {
class PassRunner;
class Execution;
}  // namespace detail

/// What a pass can reach of the graph while it executes. A backend derives its context from this and adds its own,
/// such as a command buffer. Every call throws `wrong_state` outside a pass.
class PassResources {
public:
    /// The object behind a handle that this pass read, wrote or got from a write. Throws `undeclared_access` for any
    /// other, and `foreign_handle`.
    template <class R>
    [[nodiscard]] R& get(Handle<R> handle) const {
        return *static_cast<R*>(info(handle).erased_object);
    }
    /// Its descriptor, under the same rule.
    template <class R>
    [[nodiscard]] const typename R::Descriptor& descriptor(Handle<R> handle) const {
        return *static_cast<const typename R::Descriptor*>(info(handle).erased_descriptor);
    }
    /// Its name, lifetime and placement, under the same rule.
    [[nodiscard]] const ResourceInfo& info(AnyHandle handle) const;
    /// The pass that is executing.
    [[nodiscard]] const PassInfo& pass() const;

private:
    friend class detail::PassRunner;
    const detail::PassRunner* runner_ = nullptr;
    const PassInfo* pass_ = nullptr;
};

/// The work of one pass. Calling it runs, in order: the acquire hooks, the read hooks, the write hooks, the
/// pre-execution points, the pass's callback, the release hooks and the post-execution points.
class PassBody {
public:
    /// Throws whatever those throw, and `wrong_state` if the pass has already run.
    void operator()() const;

private:
    friend class detail::Execution;
    explicit PassBody(detail::Execution& execution) : execution_(&execution) {}
    detail::Execution* execution_;
};

/// Turns a schedule into an API's semaphores, events and submissions. For each surviving pass the graph creates the
/// transients that start there, calls `before_pass`, `invoke` and `after_pass`, and retires those that end there.
class QueueBackend {
public:
    virtual ~QueueBackend() = default;

    /// The place for the pass's waits and awaited events.
    virtual void before_pass(const PassInfo& /*pass*/) {}
    /// Must call `body` once before it returns. The place for labels and timers.
    virtual void invoke(const PassInfo& /*pass*/, PassBody body) { body(); }
    /// The place for the pass's signal and events.
    virtual void after_pass(const PassInfo& /*pass*/) {}
    /// The value that the queue's timeline has reached. Asked of every queue below `max_queues` that has ever had
    /// work in this graph.
    [[nodiscard]] virtual std::uint64_t completed(QueueId queue) = 0;
    /// A schedule counts from 1 each frame: its signal n is `timeline_base(queue) + n` on the real timeline.
    /// Asked once for each executing queue, before the first pass.
    [[nodiscard]] virtual std::uint64_t timeline_base(QueueId /*queue*/) { return 0; }
    /// A transient has gone to the recycle queue, where acquiring `item` keeps it alive. Must not throw.
    virtual void retired(const ResourceInfo& /*resource*/, RetiredId /*item*/) {}
};

}  // namespace frameloom
