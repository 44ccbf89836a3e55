#include "graph/ordering.hpp"

#include <algorithm>
#include <random>

namespace frameloom::detail {

void Ordering::push(std::uint32_t& list, PassId pass) {
    links_.push_back({pass, list});
    list = static_cast<std::uint32_t>(links_.size() - 1);
}

// Leaves `order` as declared.
void Ordering::find_edges(const Declarations& frame, std::vector<PassId>& order) {
    std::ranges::sort(order);
    links_.clear();
    nodes_.assign(frame.passes.size(), {});
    holders_.assign(frame.resources.size() + frame.alias_group_count, {});
    for (const PassId id : order) {
        Node& node = nodes_[index_of(id)];
        const auto follow = [&](PassId earlier) {
            if (earlier == PassId::none || earlier == id) return;
            push(nodes_[index_of(earlier)].successors, id);
            ++node.blockers;
            node.wave = std::max(node.wave, nodes_[index_of(earlier)].wave + 1);
        };
        for (const Use& use : frame[id].uses) {
            const AliasGroupId group = frame[use.resource].alias_group;
            Holder& holder = holders_[group == AliasGroupId::none ? index_of(use.resource)
                                                                  : frame.resources.size() + index_of(group)];
            follow(holder.writer);
            if (!use.is_write()) {
                push(holder.readers, id);
                continue;
            }
            for (std::uint32_t at = holder.readers; at != end_of_list; at = links_[at].next) follow(links_[at].pass);
            holder = {.writer = id};
        }
    }
}

template <class Ready>
void Ordering::take_turn(PassId pass, const Ready& becomes_ready) {
    nodes_[index_of(pass)].is_done = true;
    for (std::uint32_t at = nodes_[index_of(pass)].successors; at != end_of_list; at = links_[at].next) {
        if (--nodes_[index_of(links_[at].pass)].blockers == 0) becomes_ready(links_[at].pass);
    }
}

// A pass's wave is the length of the longest chain of passes before it, so no order has fewer waves.
void Ordering::arrange_in_waves(const Declarations& frame, Timelines& timelines) {
    std::vector<PassId>& order = timelines.order;
    find_edges(frame, order);
    const auto wave = [&](PassId id) { return nodes_[index_of(id)].wave; };
    std::ranges::sort(order, {}, [&](PassId id) { return std::pair(wave(id), id); });
    timelines.wave_ends.resize(order.size());
    for (std::size_t at = order.size(); at-- > 0;) {
        const bool is_last = at + 1 == order.size() || wave(order[at + 1]) != wave(order[at]);
        timelines.wave_ends[at] = is_last ? static_cast<std::uint32_t>(at) : timelines.wave_ends[at + 1];
    }
}

void Ordering::shuffle(const Declarations& frame, std::vector<PassId>& order, std::uint64_t seed) {
    find_edges(frame, order);
    std::vector<PassId>& ready = passes_;
    ready.clear();
    std::ranges::copy_if(order, std::back_inserter(ready),
                         [&](PassId id) { return nodes_[index_of(id)].blockers == 0; });
    // The standard fixes this engine's numbers, but no distribution's, and a seed must mean one order everywhere.
    std::mt19937_64 random(seed);
    for (PassId& next : order) {
        std::swap(ready[random() % ready.size()], ready.back());
        next = ready.back();
        ready.pop_back();
        take_turn(next, [&](PassId id) { ready.push_back(id); });
    }
}

// Once for each resource, however often the pass uses it.
template <class Visit>
void Ordering::for_each_resource(const PassInfo& pass, const Visit& visit) {
    for (const Use& use : pass.uses) users_[index_of(use.resource)].latest = pass.id;
    for (const Use& use : pass.uses) {
        Users& users = users_[index_of(use.resource)];
        if (std::exchange(users.latest, PassId::none) == pass.id) visit(users, use.resource);
    }
}

void Ordering::count_users(const Declarations& frame, std::span<const PassId> order,
                           std::span<const MemoryRequirements> needs) {
    users_.assign(frame.resources.size(), {});
    for (const PassId id : order) {
        for_each_resource(frame[id], [&](Users& users, ResourceId resource) {
            if (frame[resource].kind == ResourceKind::transient) users.bytes = needs[index_of(resource)].size;
            ++users.count;
            users.ids ^= static_cast<std::uint32_t>(id);
        });
    }
}

std::uint64_t Ordering::peak_of(const Declarations& frame, std::span<const PassId> order,
                                std::span<const MemoryRequirements> needs) {
    count_users(frame, order, needs);
    std::uint64_t live = 0;
    std::uint64_t peak = 0;
    for (const PassId id : order) {
        std::uint64_t freed = 0;
        for_each_resource(frame[id], [&](Users& users, ResourceId) {
            if (!std::exchange(users.is_live, true)) live += users.bytes;
            if (--users.count == 0) freed += users.bytes;
        });
        peak = std::max(peak, live);
        live -= freed;
    }
    return peak;
}

// The best order is NP-hard to find. This one always runs the pass that leaves the fewest bytes alive.
void Ordering::lower_peak(const Declarations& frame, std::vector<PassId>& order,
                          std::span<const MemoryRequirements> needs) {
    find_edges(frame, order);
    count_users(frame, order, needs);
    candidates_.clear();
    const auto offer = [&](PassId id) {
        if (nodes_[index_of(id)].blockers > 0) return;
        candidates_.push_back({nodes_[index_of(id)].growth, id});
        std::ranges::push_heap(candidates_, std::greater{});
    };
    for (const PassId id : order) {
        for_each_resource(frame[id], [&](Users& users, ResourceId) {
            const bool is_first = !std::exchange(users.is_live, true);
            if (is_first && users.count > 1) nodes_[index_of(id)].growth += static_cast<std::int64_t>(users.bytes);
        });
        offer(id);
    }

    passes_.clear();
    while (!candidates_.empty()) {
        std::ranges::pop_heap(candidates_, std::greater{});
        const PassId next = candidates_.back().pass;
        candidates_.pop_back();
        // A pass is offered again whenever its growth falls.
        if (nodes_[index_of(next)].is_done) continue;
        passes_.push_back(next);
        for_each_resource(frame[next], [&](Users& users, ResourceId) {
            users.ids ^= static_cast<std::uint32_t>(next);
            if (--users.count != 1) return;
            nodes_[users.ids].growth -= static_cast<std::int64_t>(users.bytes);
            offer(PassId{users.ids});
        });
        take_turn(next, offer);
    }
    if (peak_of(frame, passes_, needs) < peak_of(frame, order, needs)) order = passes_;
}

}  // namespace frameloom::detail
