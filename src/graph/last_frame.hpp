#pragma once

#include <tuple>
#include <vector>

#include "frameloom/graph/compile_options.hpp"

#include "graph/declarations.hpp"

namespace frameloom::detail {

// The frame that was compiled last. A frame of its shape puts each row where that frame had it, so the lists that
// were compiled then still point at the right rows, and only what the rows themselves held must be put back.
class LastFrame {
public:
    // Whether the passes, uses, resources and options are the same, whatever their names, descriptors and accesses.
    // The kept frame is good for this compilation only, unless `keep` or `keep_again` follows.
    [[nodiscard]] bool take_if_same_shape(const Declarations& frame, const CompileOptions& options);

    // Queues, signals, positions and lifetimes.
    void restore_order(Declarations& frame) const;
    // Waits, events, transfers and memory.
    void restore_schedule(Declarations& frame) const;

    void keep(const Declarations& frame, const CompileOptions& options);
    void keep_again() { is_kept_ = true; }

private:
    // What tells a row's shape, and what compiling wrote into it.
    struct KeptUse {
        std::array<std::uint32_t, 4> ids;
        bool has_access;
    };
    struct KeptPass {
        PassKind kind;
        QueueId logical_queue;
        QueueId queue;
        bool has_side_effect;
        std::uint32_t signal;
        std::uint32_t position;
        FrameList<Wait> waits;
        FrameList<SyncEvent> wait_events;
        FrameList<SyncEvent> signal_events;
        FrameList<Transfer> acquires;
        FrameList<Transfer> releases;
    };
    struct KeptResource {
        ResourceKind kind;
        bool is_shared;
        AliasGroupId alias_group;
        FrameList<Use> uses;
        std::span<const std::uint32_t> last_signals;
        Placement placement;
        FrameList<ResourceInfo> takes_over;
        const void* type;
    };

    using PlainOptions = std::tuple<bool, MemoryMode, std::uint32_t, std::uint64_t, PassOrder, std::uint64_t>;

    bool update_uses(const Declarations& frame);
    [[nodiscard]] bool has_same_options(const CompileOptions& options) const;
    [[nodiscard]] bool has_same_rows(const Declarations& frame) const;

    bool is_kept_ = false;
    std::array<const void*, 3> addresses_{};
    std::vector<KeptPass> passes_;
    std::vector<KeptUse> uses_;
    std::vector<KeptResource> resources_;
    std::vector<FamilyId> families_;
    std::vector<QueueId> fold_;
    std::vector<FamilyId> logical_families_;
    PlainOptions options_;
};

}  // namespace frameloom::detail
