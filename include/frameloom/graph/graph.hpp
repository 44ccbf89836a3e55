#pragma once

#include <concepts>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "frameloom/core/error.hpp"
#include "frameloom/graph/graph_core.hpp"

namespace frameloom {

/// Declares what one pass uses. It is good only inside that pass's setup callback. Names, descriptors and accesses
/// are copied. `read` and `write` throw `stale_handle` and `foreign_handle`.
template <class Context>
class BasicPassBuilder {
public:
    BasicPassBuilder(const BasicPassBuilder&) = delete;
    BasicPassBuilder& operator=(const BasicPassBuilder&) = delete;

    /// A transient resource, which has no content until it is written.
    template <GraphResource<Context> R>
    [[nodiscard]] Handle<R> create(std::string_view name, const typename R::Descriptor& descriptor) {
        return Handle<R>(graph_.declare_transient(name, detail::resource_type<R, Context>, keep(descriptor)));
    }

    /// Returns `handle`. Throws `unwritten_read` if nothing has written the resource.
    template <class R>
    Handle<R> read(Handle<R> handle, const typename R::Access& access) {
        graph_.declare_read(handle, keep(access));
        return handle;
    }
    /// A read with no access: it orders passes and calls no hook.
    template <class R>
    Handle<R> read(Handle<R> handle) {
        graph_.declare_read(handle, nullptr);
        return handle;
    }

    /// Returns the handle of the written version. Unless this pass created or already wrote the resource, that is
    /// a new one: the pass reads the old version, and `handle` is stale from now on.
    template <class R>
    [[nodiscard]] Handle<R> write(Handle<R> handle, const typename R::Access& access) {
        return Handle<R>(graph_.declare_write(handle, keep(access)));
    }
    /// A write with no access: it orders passes and calls no hook.
    template <class R>
    [[nodiscard]] Handle<R> write(Handle<R> handle) {
        return Handle<R>(graph_.declare_write(handle, nullptr));
    }

    /// The pass is never culled, and keeps what it reads alive.
    void set_side_effect() { graph_.open_pass().has_side_effect = true; }
    /// The logical queue to run on. Throws `limit_exceeded` unless it is below `max_queues`.
    void set_queue(QueueId queue) { graph_.set_queue(queue); }
    /// Sets bits that mean nothing to the graph, and keeps those set before. The backend finds them in `PassInfo`.
    void add_backend_flags(std::uint32_t flags) { graph_.open_pass().backend_flags |= flags; }

    /// As `GraphCore::descriptor`.
    template <class R>
    [[nodiscard]] const typename R::Descriptor& descriptor(Handle<R> handle) const {
        return graph_.descriptor(handle);
    }
    /// As `GraphCore::mark_shared`.
    void mark_shared(AnyHandle handle) { graph_.mark_shared(handle); }

private:
    template <class>
    friend class BasicGraph;
    explicit BasicPassBuilder(GraphCore& graph) : graph_(graph) {}

    template <class T>
    const T* keep(const T& value) {
        return graph_.arena_->template make<T>(value);
    }

    GraphCore& graph_;
};

/// The passes and resources of one frame: declare, compile, execute, reset.
/// `Context` is what the passes' callbacks get: `PassResources`, or a backend's class derived from it.
template <class Context = PassResources>
class BasicGraph : public GraphCore {
public:
    using Builder = BasicPassBuilder<Context>;

    BasicGraph() = default;

    /// Calls `setup(builder)` now and returns its result. If the pass survives, executing the graph calls
    /// `execute(result, context)` with a copy of that result, or `execute(context)`. `execute` is kept until the
    /// next reset. Passes execute in the order in which they are added, unless `compile` is asked for another.
    template <class Setup, class Execute>
    auto add_pass(std::string_view name, Setup&& setup, Execute&& execute) {
        using Result = std::decay_t<std::invoke_result_t<Setup&, Builder&>>;
        Builder builder(*this);
        if constexpr (std::is_void_v<Result>) {
            declare_with(name, [&] {
                setup(builder);
                return keep_callback(std::forward<Execute>(execute));
            });
        } else {
            std::optional<Result> result;
            declare_with(name,
                         [&] { return bind_result(result.emplace(setup(builder)), std::forward<Execute>(execute)); });
            return Result(std::move(*result));
        }
    }

    /// A transient resource, which has no content until a pass writes it.
    template <GraphResource<Context> R>
    [[nodiscard]] Handle<R> create(std::string_view name, const typename R::Descriptor& descriptor) {
        return Handle<R>(declare_transient(name, detail::resource_type<R, Context>,
                                           arena_->make<typename R::Descriptor>(descriptor)));
    }

    /// Brings in an object that outlives the graph. The graph keeps `object` until the next reset and never calls
    /// its `destroy`. An import with an owner cannot be declared inside a setup callback.
    template <GraphResource<Context> R>
    [[nodiscard]] Handle<R> import_resource(std::string_view name, const typename R::Descriptor& descriptor, R object,
                                            const ImportOptions& options = {}) {
        R* kept = arena_->make<R>(std::move(object));
        const Handle<R> handle(declare_import(name, detail::resource_type<R, Context>,
                                              arena_->make<typename R::Descriptor>(descriptor), kept, options));
        if constexpr (requires { kept->is_shared(); }) {
            if (kept->is_shared()) mark_shared(handle);
        }
        return handle;
    }

    /// Adds a side-effect pass, on the last writer's queue, that brings the resource to the state `access` after all
    /// of its readers. It counts as a write, so `handle` is stale from now on and the new one is returned.
    /// Throws `stale_handle` and `unwritten_read`.
    template <class R>
    Handle<R> finalize(Handle<R> handle, const typename R::Access& access) {
        return Handle<R>(declare_final(handle, arena_->make<typename R::Access>(access)));
    }

    /// This frame, calls `flush(context)` just before each pass's callback, to issue what the hooks have gathered.
    template <class Flush>
    void add_pre_execution(Flush&& flush) {
        add_flush_point(keep_callback(std::forward<Flush>(flush)), true);
    }
    /// This frame, calls `flush(context)` after each pass's callback and release hooks.
    template <class Flush>
    void add_post_execution(Flush&& flush) {
        add_flush_point(keep_callback(std::forward<Flush>(flush)), false);
    }

    /// Runs the passes as one in-order queue: no transfer hooks, and each transient is destroyed right after its last
    /// pass. If a callback throws, the transients still alive are destroyed and the exception goes on.
    void execute(Context& context) { run(context, nullptr, nullptr); }
    /// Runs the schedule through `backend`. Transients are retired to `recycle`, which is collected at the end. If a
    /// callback throws, those still alive are retired behind the passes that were finished.
    void execute(Context& context, QueueBackend& backend, RecycleQueue& recycle) { run(context, &backend, &recycle); }

private:
    template <class Function>
    void declare_with(std::string_view name, Function setup) {
        const auto call = [](void* closure) { return (*static_cast<Function*>(closure))(); };
        declare_pass(name, call, &setup);
    }

    template <class Function>
    detail::Callback keep_callback(Function&& function) {
        using Kept = std::decay_t<Function>;
        static_assert(std::derived_from<Context, PassResources>, "a graph's context must derive from PassResources");
        static_assert(std::invocable<Kept&, Context&>,
                      "the callback must take (setup's result, Context&) or (Context&)");
        const auto call = [](void* closure, PassResources& context) {
            (*static_cast<Kept*>(closure))(static_cast<Context&>(context));
        };
        return {call, arena_->make<Kept>(std::forward<Function>(function))};
    }

    template <class Result, class Execute>
    detail::Callback bind_result(const Result& result, Execute&& execute) {
        if constexpr (std::invocable<std::decay_t<Execute>&, Result&, Context&>) {
            return keep_callback([copy = result, kept = std::forward<Execute>(execute)](Context& context) mutable {
                kept(copy, context);
            });
        } else {
            return keep_callback(std::forward<Execute>(execute));
        }
    }
};

}  // namespace frameloom
