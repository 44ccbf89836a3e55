#include "graph/scheduler.hpp"

#include <algorithm>

namespace frameloom::detail {
namespace {

// Uses arrive in order, so a repeat can only be the last.
inline void append_once(FrameList<Use>& uses, const Use& use, Arena& arena) {
    if (uses.empty() || &uses.back() != &use) uses.append(use, arena);
}

// Of a queue's latest waits, one that has `earlier` behind it: the direct one if that does.
Wait& find_ordering_wait(const Declarations& frame, const Precedence& precedence, std::span<Wait* const> latest,
                         const PassInfo& earlier) {
    const auto orders = [&](const Wait* wait) {
        return wait != nullptr &&
               (wait->from == earlier.id || precedence.happens_before(earlier.id, frame[wait->from]));
    };
    Wait* direct = latest[index_of(earlier.queue)];
    return orders(direct) ? *direct : **std::find_if(latest.begin(), latest.end(), orders);
}

void cover_first_uses(Wait& wait, const ResourceInfo& resource, Arena& arena) {
    for (const Use& use : resource.uses) {
        if (use.pass != resource.uses.front().pass) break;
        wait.covers.append(use, arena);
    }
}

}  // namespace

void Scheduler::schedule(Declarations& frame, const Timelines& timelines, const Lifetimes& lifetimes,
                         const CompileOptions& options) {
    frame_ = &frame;
    timelines_ = &timelines;
    split_barriers_ = options.split_barriers;
    event_count_ = 0;
    kept_waits_.clear();
    answers_.clear();
    const bool has_many_queues = timelines.executing_queues.size() > 1;
    if (!has_many_queues && !options.split_barriers) return;

    foreign_edges_.clear();
    versions_.assign(frame.versions.size(), {});
    latest_events_.assign(frame.passes.size(), nullptr);
    listed_for_.assign(frame.uses.size(), PassId::none);
    std::fill_n(latest_waits_.begin(), timelines_->queue_count, LatestWaits::value_type{});
    for (const PassId id : timelines.order) {
        pass_ = &frame[id];
        for (const Use& use : pass_->uses) {
            if (use.consumes == VersionId::none) continue;
            order_after_history(use, lifetimes.history(use.consumes));
            if (frame.type_of(use.resource).reads_conflict != nullptr) order_among_reads(use);
            if (!has_many_queues) continue;
            const PassId producer = frame[use.consumes].producer;
            if (producer != PassId::none && frame[producer].queue != pass_->queue) acquire(use, frame[producer]);
        }
        if (foreign_edges_.size() > 0) add_waits();
    }
}

// A read follows the version's producer. A write follows its readers too.
inline void Scheduler::order_after_history(const Use& use, FrameList<Use>::Iterator history) {
    const PassId producer = (*frame_)[use.consumes].producer;
    // The history always reaches `use` itself, which ends either loop.
    if (use.is_write()) {
        for (; history->pass != use.pass; ++history) add_edge(*history, use);
    } else {
        for (; history->pass == producer; ++history) add_edge(*history, use);
    }
}

inline Scheduler::ReadRelation Scheduler::relate(const ResourceType& type, const Use& earlier, const Use& later) {
    if (type.same_access(earlier.erased_access, later.erased_access)) return ReadRelation::equal;
    return type.reads_conflict(earlier.erased_access, later.erased_access) ? ReadRelation::conflicting
                                                                           : ReadRelation::compatible;
}

bool Scheduler::reads_relate_as_before(const Declarations& frame) const {
    return std::all_of(answers_.begin(), answers_.end(), [&](const Answer& answer) {
        return relate(frame.type_of(answer.later->resource), *answer.earlier, *answer.later) == answer.relation;
    });
}

// Equal reads are kept as one group, so that many readers cost no more each than few.
void Scheduler::order_among_reads(const Use& use) {
    if (use.is_write() || use.erased_access == nullptr) return;
    const ResourceType& type = frame_->type_of(use.resource);
    const auto follow = [&](const Use* earlier) {
        if (earlier != nullptr && earlier->pass != use.pass) add_edge(*earlier, use);
    };
    ReadGroup*& groups = versions_[index_of(use.consumes)].read_groups;
    ReadGroup* own = nullptr;
    for (ReadGroup* group = groups; group != nullptr; group = group->next) {
        const ReadRelation relation = answers_.add({group->leader, &use, relate(type, *group->leader, use)}).relation;
        if (relation == ReadRelation::equal) {
            own = group;
        } else if (relation == ReadRelation::conflicting) {
            std::for_each_n(group->latest, timelines_->queue_count, follow);
            group->is_current = false;
            continue;
        }
        const Use* leader = group->leader->pass == use.pass ? group->former_leader : group->leader;
        if (leader != nullptr && (*frame_)[leader->pass].queue != pass_->queue) follow(leader);
    }
    if (own == nullptr) {
        void* latest = frame_->schedule_arena.allocate(timelines_->queue_count * sizeof(void*), alignof(void*));
        own = groups = frame_->schedule_arena.make<ReadGroup>(
            ReadGroup{.leader = &use, .latest = static_cast<const Use**>(latest), .next = groups});
        std::uninitialized_fill_n(own->latest, timelines_->queue_count, nullptr);
    }
    if (!std::exchange(own->is_current, true) && own->leader->pass != use.pass) {
        own->former_leader = std::exchange(own->leader, &use);
    }
    own->latest[index_of(pass_->queue)] = &use;
}

// The version comes from another queue. A family acquires it once, and so does each queue outside the partition.
void Scheduler::acquire(const Use& use, const PassInfo& producer) {
    const FamilyId family = timelines_->families[index_of(pass_->queue)];
    if ((*frame_)[use.resource].is_shared) return;
    if (family != FamilyId::none && family == timelines_->families[index_of(producer.queue)]) return;

    VersionState& version = versions_[index_of(use.consumes)];
    if (Transfer* own = version.latest_transfer; own != nullptr && own->to == pass_->id) {
        if (own->use->erased_access == nullptr && use.erased_access != nullptr) own->use = &use;
        return;
    }
    const std::uint32_t queue_bit = 1U << index_of(pass_->queue);
    if ((version.acquired_by & queue_bit) != 0) return;
    if (family != FamilyId::none && version.family_transfer != nullptr) {
        // The acquiring barrier is on a sibling queue, and the producer's signal does not cover it.
        add_edge(*version.family_transfer->use, use);
        return;
    }
    auto* transfer = frame_->schedule_arena.make<Transfer>(Transfer{
        .from = producer.id, .to = pass_->id, .from_queue = producer.queue, .to_queue = pass_->queue, .use = &use});
    (*frame_)[producer.id].releases.append(*transfer, frame_->schedule_arena);
    pass_->acquires.append(*transfer, frame_->schedule_arena);
    version.latest_transfer = transfer;
    version.acquired_by |= queue_bit;
    if (family != FamilyId::none) version.family_transfer = transfer;
}

inline void Scheduler::add_edge(const Use& from, const Use& to) {
    PassInfo& source = (*frame_)[from.pass];
    if (source.queue != pass_->queue) {
        foreign_edges_.add({&source, &to});
    } else if (source.signal + 1 < pass_->signal && split_barriers_) {
        add_event(source, from, to);
    }
}

void Scheduler::add_event(PassInfo& source, const Use& from, const Use& to) {
    Arena& arena = frame_->schedule_arena;
    SyncEvent*& latest = latest_events_[index_of(source.id)];
    const bool is_listed = std::exchange(listed_for_[&from - frame_->uses.begin()], to.pass) == to.pass;
    if (latest != nullptr && latest->to == to.pass) {
        if (!is_listed) latest->from_uses.append(from, arena);
        append_once(latest->to_uses, to, arena);
        return;
    }
    SyncEvent event{.id = EventId{event_count_++}, .from = from.pass, .to = to.pass};
    event.from_uses.append(from, arena);
    event.to_uses.append(to, arena);
    latest = arena.make<SyncEvent>(event);
    source.signal_events.append(*latest, arena);
    pass_->wait_events.append(*latest, arena);
}

void Scheduler::add_waits() {
    Arena& arena = frame_->schedule_arena;
    std::array<Wait*, max_queues>& latest = latest_waits_[index_of(pass_->queue)];
    std::uint32_t own_waits = 0;  // a bit for each queue
    for (const ForeignEdge& edge : foreign_edges_) {
        const std::size_t queue = index_of(edge.from->queue);
        Wait*& wait = latest[queue];
        if (wait != nullptr && wait->value >= edge.from->signal) continue;
        if ((own_waits >> queue & 1U) == 0) {
            own_waits |= 1U << queue;
            wait = arena.make<Wait>();
            pass_->waits.append(*wait, arena);
            kept_waits_.push_back({pass_, wait});
        }
        *wait = {.queue = edge.from->queue, .value = edge.from->signal, .from = edge.from->id};
    }
    // Where a wait was dropped as implied, the one that was kept must cover its uses too.
    for (const ForeignEdge& edge : foreign_edges_)
        append_once(latest[index_of(edge.from->queue)]->covers, *edge.to, arena);
    foreign_edges_.clear();
}

void Scheduler::cover_takeovers(Declarations& frame, const Lifetimes& lifetimes, const Precedence& precedence) const {
    if (kept_waits_.empty()) return;
    LatestWaits latest{};
    auto next = kept_waits_.begin();
    for (const ResourceInfo* heir : lifetimes.transients()) {
        const PassInfo& first = frame[heir->uses.front().pass];
        for (; next != kept_waits_.end() && next->pass->position <= first.position; ++next) {
            latest[index_of(next->pass->queue)][index_of(next->wait->queue)] = next->wait;
        }
        std::uint32_t covered = 0;  // a bit for each awaited queue
        for (const ResourceInfo& old : heir->takes_over) {
            for (const PassId last : lifetimes.last_passes(old.id)) {
                if (last == PassId::none || frame[last].queue == first.queue) continue;
                Wait& wait = find_ordering_wait(frame, precedence, latest[index_of(first.queue)], frame[last]);
                const std::uint32_t bit = 1U << index_of(wait.queue);
                if ((std::exchange(covered, covered | bit) & bit) == 0)
                    cover_first_uses(wait, *heir, frame.schedule_arena);
            }
        }
    }
}

}  // namespace frameloom::detail
