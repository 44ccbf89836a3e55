#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "frameloom/graph/compile_options.hpp"
#include "frameloom/graph/detail/resource_type.hpp"

namespace frameloom {

/// How an external object takes part in a frame.
struct ImportOptions {
    /// Its content is not needed after the frame, so writing it is no side effect.
    bool scratch = false;
    /// The logical queue whose family owns it now. A pass is added there to stand for the earlier work, so that a
    /// first use by another family gets its transfer. Without one, whoever uses it first must already own it.
    std::optional<QueueId> owner{};
};

/// Keeps a scope open, from `GraphCore::open_scope` until it is destroyed.
class OpenScope {
public:
    OpenScope(const OpenScope&) = delete;
    OpenScope& operator=(const OpenScope&) = delete;
    ~OpenScope();

private:
    friend class GraphCore;
    OpenScope(std::shared_ptr<detail::GraphState> state, const ScopeInfo* outer);

    std::shared_ptr<detail::GraphState> state_;
    const ScopeInfo* outer_;
    std::uint32_t frame_stamp_;
};

/// The part of a graph that does not depend on the backend's context; see `BasicGraph`.
///
/// A graph goes from declaring to compiled to executed, and `reset` starts it again. A call out of that order throws
/// `wrong_state`, as does all but `reset` once a setup callback or `compile` has thrown. A handle of another graph or
/// an earlier frame throws `foreign_handle`. For one thread at a time.
class GraphCore {
public:
    GraphCore(const GraphCore&) = delete;
    GraphCore& operator=(const GraphCore&) = delete;

    /// Forgets the frame and keeps the storage, so that a frame like the last allocates nothing.
    void reset();

    /// Whether the handle is this frame's and no write has replaced its version.
    [[nodiscard]] bool is_valid(AnyHandle handle) const noexcept;
    /// The resource behind a handle, stale or not. The reference is good until the next declaration.
    [[nodiscard]] const ResourceInfo& info(AnyHandle handle) const;
    /// The descriptor behind a handle, stale or not. Good until the next reset.
    template <class R>
    [[nodiscard]] const typename R::Descriptor& descriptor(Handle<R> handle) const {
        return *static_cast<const typename R::Descriptor*>(info(handle).erased_descriptor);
    }

    /// The passes added while the result lives are grouped under `name` in labels, timings and reports. Scopes nest,
    /// and change no schedule.
    [[nodiscard]] OpenScope open_scope(std::string_view name);

    /// Says that the resource has no single owner, so that several families may use one version of it.
    void mark_shared(AnyHandle handle);
    /// Starts an empty alias group: the caller's claim that its members may share memory.
    [[nodiscard]] AliasGroupId add_alias_group();
    /// Throws `invalid_argument` for an import, an unknown group, or a resource that is in another group.
    void join_alias_group(AliasGroupId group, AnyHandle handle);

    /// Culls, schedules and places. The result is good until the next reset. Throws `two_families`, `alias_overlap`
    /// in the mode `slots`, `invalid_argument` for bad options or requirements, and `limit_exceeded`.
    const CompiledGraph& compile(const CompileOptions& options = {});
    /// What `compile` returned.
    [[nodiscard]] const CompiledGraph& compiled() const;
    /// After compiling: throws `alias_overlap`, naming the pair and the passes, unless every use of each member of
    /// a group happens before every use of the next.
    void validate_alias_groups() const;

protected:
    GraphCore();
    GraphCore(GraphCore&&) noexcept;
    GraphCore& operator=(GraphCore&&) noexcept;
    ~GraphCore();

private:
    template <class>
    friend class BasicGraph;
    template <class>
    friend class BasicPassBuilder;
    friend struct detail::GraphState;

    // The library calls `setup`, so that it sees an error pass by even if the host is compiled without exceptions.
    void declare_pass(std::string_view name, detail::Callback (*setup)(void* closure), void* closure);
    void begin_pass(std::string_view name);
    void end_pass(detail::Callback callback);
    PassInfo& open_pass();
    void set_queue(QueueId queue);
    AnyHandle declare_transient(std::string_view name, const detail::ResourceType& type, const void* descriptor);
    AnyHandle declare_import(std::string_view name, const detail::ResourceType& type, const void* descriptor,
                             void* object, const ImportOptions& options);
    void declare_read(AnyHandle handle, const void* access);
    AnyHandle declare_write(AnyHandle handle, const void* access);
    AnyHandle declare_final(AnyHandle handle, const void* access);
    template <class Setup>
    void add_own_pass(PassKind kind, QueueId queue, const Setup& setup);
    void add_flush_point(detail::Callback callback, bool before);
    void run(PassResources& context, QueueBackend* backend, RecycleQueue* recycle);

    std::shared_ptr<detail::GraphState> state_;
    detail::Arena* arena_;
};

}  // namespace frameloom
