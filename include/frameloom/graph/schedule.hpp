#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "frameloom/graph/detail/type_tag.hpp"
#include "frameloom/graph/frame_list.hpp"
#include "frameloom/graph/handle.hpp"

// What compiling a graph yields. All of it is the graph's, and good until the graph is reset.

namespace frameloom {

/// One `read` or `write` that a pass declared. A pass may have several for one resource.
struct Use {
    PassId pass = PassId::none;
    ResourceId resource = ResourceId::none;
    /// The version whose content it needs; `none` where the content starts with this pass. For a write, the old one.
    VersionId consumes = VersionId::none;
    /// The version that it writes; `none` for a read.
    VersionId produces = VersionId::none;
    const void* erased_access = nullptr;  ///< See `access`.
    const void* type = nullptr;           ///< See `is`.

    [[nodiscard]] bool is_write() const { return produces != VersionId::none; }
    /// Whether the resource is an `R`.
    template <class R>
    [[nodiscard]] bool is() const {
        return detail::is_tag_of<R>(type);
    }
    /// The declared access. Null if none was declared, or if the resource is no `R`.
    template <class R>
    [[nodiscard]] const typename R::Access* access() const {
        return is<R>() ? static_cast<const typename R::Access*>(erased_access) : nullptr;
    }
};

/// Before a pass, its queue waits until the timeline of `queue` has reached `value`.
struct Wait {
    QueueId queue{};
    std::uint32_t value = 0;
    PassId from = PassId::none;  ///< The pass that signals it.
    /// The uses to hold back: the pass's own, and those of later passes that rely on this wait.
    FrameList<Use> covers;
};

/// A split barrier between two passes of one queue with others in between: set after `from`, awaited before `to`.
struct SyncEvent {
    EventId id{};
    PassId from = PassId::none;
    PassId to = PassId::none;
    FrameList<Use> from_uses;
    FrameList<Use> to_uses;
};

/// A change of owner: released after the pass `from`, acquired before the pass `to`.
struct Transfer {
    PassId from = PassId::none;
    PassId to = PassId::none;
    QueueId from_queue{};
    QueueId to_queue{};
    const Use* use = nullptr;  ///< Of `to`: its first use of the resource that has an access, or else its first.
};

/// Who added a pass.
enum class PassKind : std::uint8_t {
    ordinary,
    owner,     ///< Stands for earlier work on an owned import: one write with no access, and no callback.
    finalize,  ///< Brings a resource to its final state: one write with that access, and no callback.
};

/// A named group of passes, from `GraphCore::open_scope`.
struct ScopeInfo {
    std::string_view name;  ///< Followed by a NUL.
    std::string_view path;  ///< The names from the outermost scope to this one, joined by slashes.
    const ScopeInfo* parent = nullptr;
};

/// A pass and its synchronization. A culled pass has none.
struct PassInfo {
    std::string_view name;  ///< Followed by a NUL.
    PassId id = PassId::none;
    PassKind kind = PassKind::ordinary;
    QueueId logical_queue{};  ///< As declared.
    QueueId queue{};          ///< After folding.
    bool has_side_effect = false;
    std::uint32_t backend_flags = 0;  ///< From `add_backend_flags`.
    std::uint32_t signal = 0;   ///< The value that its queue's timeline takes when it is done, from 1; 0 if culled.
    std::span<const Use> uses;  ///< In the order declared.
    FrameList<Wait> waits;      ///< At most one for each other queue.
    FrameList<SyncEvent> wait_events;
    FrameList<SyncEvent> signal_events;
    FrameList<Transfer> acquires;
    FrameList<Transfer> releases;
    std::uint32_t position = 0;        ///< Its index in `CompiledGraph::order`, unless it is culled.
    const ScopeInfo* scope = nullptr;  ///< The innermost that was open when it was added.

    [[nodiscard]] bool is_culled() const { return signal == 0; }
};

/// Who owns a resource.
enum class ResourceKind : std::uint8_t {
    transient,  ///< Created and destroyed by the graph.
    imported,   ///< Outlives the graph; writing it is a side effect.
    scratch,    ///< Outlives the graph, but its writers can be culled.
};

/// Where a transient resource lies.
struct Placement {
    std::uint32_t heap = 0;  ///< An index into `CompiledGraph::heaps`.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;  ///< 0 if it is not placed.

    bool operator==(const Placement&) const = default;
};

/// What a transient resource needs of a heap.
struct MemoryRequirements {
    std::uint64_t size = 0;          ///< 0 if the graph is not to place it.
    std::uint64_t alignment = 1;     ///< A power of two.
    std::uint32_t memory_class = 0;  ///< Any number. Classes share no heap.
    /// Its place so far in one of `CompileOptions::kept_heaps`, if it has this size. It stays there unless another
    /// that stays is alive in the same bytes, or more are alive together than the placement can compare in pairs.
    Placement earlier{};

    bool operator==(const MemoryRequirements&) const = default;
};

/// A resource, its lifetime and its memory. Only surviving passes count.
struct ResourceInfo {
    std::string_view name;  ///< Followed by a NUL.
    ResourceId id = ResourceId::none;
    ResourceKind kind = ResourceKind::transient;
    bool is_shared = false;  ///< It has no single owner, so it is never transferred.
    AliasGroupId alias_group = AliasGroupId::none;
    FrameList<Use> uses;  ///< In the order of execution; the ends give its first and last pass.
    /// By queue, the signal of its last pass there, or 0. It can be reclaimed once every timeline has got that far.
    std::span<const std::uint32_t> last_signals;
    Placement placement;
    /// Those that last held any of its bytes this frame. Their uses on other queues are ordered before its first
    /// pass by waits; on that pass's own queue the backend must set a barrier.
    FrameList<ResourceInfo> takes_over;
    const void* erased_descriptor = nullptr;  ///< See `descriptor`.
    void* erased_object = nullptr;            ///< See `object`.
    const void* type = nullptr;               ///< See `is`.

    /// Whether a surviving pass uses it. If not, it is never created.
    [[nodiscard]] bool is_used() const { return !uses.empty(); }
    /// Whether it is an `R`.
    template <class R>
    [[nodiscard]] bool is() const {
        return detail::is_tag_of<R>(type);
    }
    /// Null if it is no `R`.
    template <class R>
    [[nodiscard]] const typename R::Descriptor* descriptor() const {
        return is<R>() ? static_cast<const typename R::Descriptor*>(erased_descriptor) : nullptr;
    }
    /// Null if it is no `R`, or a transient that is not alive.
    template <class R>
    [[nodiscard]] R* object() const {
        return is<R>() ? static_cast<R*>(erased_object) : nullptr;
    }
};

/// Memory of one class.
struct HeapInfo {
    std::uint32_t memory_class = 0;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;  ///< The largest that a resource in it asks for.

    bool operator==(const HeapInfo&) const = default;
};

/// The schedule, lifetimes and placement of one frame.
struct CompiledGraph {
    std::span<const PassInfo> passes;         ///< By id, culled ones included.
    std::span<const PassId> order;            ///< The surviving passes, as they execute.
    std::span<const ResourceInfo> resources;  ///< By id, unused ones included.
    std::span<const HeapInfo> heaps;
    std::span<const QueueId> executing_queues;     ///< Those with a surviving pass, ascending.
    std::span<const std::uint32_t> final_signals;  ///< By queue, up to the last that executes: its number of passes.
    std::uint32_t event_count = 0;
    std::uint64_t unshared_bytes = 0;   ///< The sizes of all placed resources together.
    std::uint64_t peak_live_bytes = 0;  ///< The most of those alive in any one pass: a floor for the heaps.
    /// Stays the same exactly while the schedule and the placement are reused, and is never another graph's.
    std::uint64_t stamp = 0;

    [[nodiscard]] const PassInfo& pass(PassId id) const { return passes[index_of(id)]; }
    [[nodiscard]] const ResourceInfo& resource(ResourceId id) const { return resources[index_of(id)]; }
};

}  // namespace frameloom
