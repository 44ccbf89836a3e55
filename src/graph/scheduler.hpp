#pragma once

#include <array>
#include <vector>

#include "frameloom/graph/compile_options.hpp"

#include "graph/declarations.hpp"
#include "graph/lifetimes.hpp"
#include "graph/precedence.hpp"

namespace frameloom::detail {

// Turns the dependencies between uses into waits, events and transfers.
class Scheduler {
public:
    void schedule(Declarations& frame, const Timelines& timelines, const Lifetimes& lifetimes,
                  const CompileOptions& options);
    // Waits are scoped to stages, so the one that orders a change of memory must also hold back the new owner.
    void cover_takeovers(Declarations& frame, const Lifetimes& lifetimes, const Precedence& precedence) const;

    // For a frame of the last one's shape: whether its accesses would lead to the same schedule.
    [[nodiscard]] bool reads_relate_as_before(const Declarations& frame) const;

    [[nodiscard]] std::uint32_t event_count() const { return event_count_; }

private:
    enum class ReadRelation : std::uint8_t { equal, compatible, conflicting };
    // All that a schedule learns of accesses. They are of the host's types, so they cannot be kept and compared.
    struct Answer {
        const Use* earlier;
        const Use* later;
        ReadRelation relation;
    };
    // The reads of one version that have equal accesses.
    struct ReadGroup {
        const Use* leader = nullptr;         // may have changed the resource's state
        const Use* former_leader = nullptr;  // which the other uses of the leader's own pass still follow
        bool is_current = true;              // no conflicting read has come since the leader
        const Use** latest = nullptr;        // by queue
        ReadGroup* next = nullptr;
    };
    struct VersionState {
        ReadGroup* read_groups = nullptr;
        Transfer* latest_transfer = nullptr;
        const Transfer* family_transfer = nullptr;
        std::uint32_t acquired_by = 0;  // a bit for each queue
    };
    struct ForeignEdge {
        const PassInfo* from;
        const Use* to;
    };
    struct KeptWait {
        const PassInfo* pass;
        Wait* wait;
    };
    // By waiting queue and by awaited queue, the latest wait. Its value is the watermark.
    using LatestWaits = std::array<std::array<Wait*, max_queues>, max_queues>;

    static ReadRelation relate(const ResourceType& type, const Use& earlier, const Use& later);
    void order_after_history(const Use& use, FrameList<Use>::Iterator history);
    void order_among_reads(const Use& use);
    void acquire(const Use& use, const PassInfo& producer);
    void add_edge(const Use& from, const Use& to);
    void add_event(PassInfo& source, const Use& from, const Use& to);
    void add_waits();

    Declarations* frame_ = nullptr;
    const Timelines* timelines_ = nullptr;
    PassInfo* pass_ = nullptr;  // being scheduled
    bool split_barriers_ = true;
    std::uint32_t event_count_ = 0;
    std::vector<VersionState> versions_;
    std::vector<SyncEvent*> latest_events_;  // by the pass that sets it
    std::vector<PassId> listed_for_;         // by use: the latest pass whose event has it as a source
    Table<ForeignEdge> foreign_edges_;       // into `pass_`
    std::vector<KeptWait> kept_waits_;
    Table<Answer> answers_;
    LatestWaits latest_waits_{};
};

}  // namespace frameloom::detail
