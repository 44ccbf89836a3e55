#include <algorithm>
#include <numeric>

#include "frameloom/graph/snapshot.hpp"

namespace frameloom {
namespace {

// By old id, the new one.
std::vector<std::size_t> renumber_passes(const Snapshot& snapshot) {
    std::vector<std::size_t> new_ids(snapshot.passes.size());
    std::iota(new_ids.begin(), new_ids.end(), 0);
    std::vector<std::size_t> places = new_ids;
    std::erase_if(places, [&](std::size_t id) { return snapshot.passes[id].is_culled(); });
    std::vector<std::size_t> running = places;
    std::ranges::stable_sort(running, {}, [&](std::size_t id) { return snapshot.passes[id].position; });
    for (std::size_t at = 0; at < places.size(); ++at) new_ids[running[at]] = places[at];
    return new_ids;
}

// By old index, the new one. The uses already name their passes by the new ids.
std::vector<std::size_t> renumber_uses(const Snapshot& snapshot) {
    std::vector<std::size_t> running(snapshot.uses.size());
    std::iota(running.begin(), running.end(), 0);
    std::ranges::stable_sort(running, {}, [&](std::size_t use) { return snapshot.uses[use].pass; });
    std::vector<std::size_t> new_indices(running.size());
    for (std::size_t at = 0; at < running.size(); ++at) new_indices[running[at]] = at;
    return new_indices;
}

template <class Item>
void move_to(const std::vector<std::size_t>& new_indices, std::vector<Item>& items) {
    std::vector<Item> moved(items.size());
    for (std::size_t old = 0; old < items.size(); ++old) moved[new_indices[old]] = std::move(items[old]);
    items = std::move(moved);
}

}  // namespace

Snapshot in_running_order(Snapshot snapshot) {
    const std::vector<std::size_t> new_ids = renumber_passes(snapshot);
    if (std::ranges::is_sorted(new_ids)) return snapshot;

    const auto mend_ids = [&](auto&... ids) {
        ((ids = ids == PassId::none ? ids : static_cast<PassId>(new_ids.at(index_of(ids)))), ...);
    };
    for (Snapshot::Use& use : snapshot.uses) mend_ids(use.pass);
    for (Snapshot::Resource& resource : snapshot.resources) mend_ids(resource.first_pass, resource.last_pass);
    for (Snapshot::Event& event : snapshot.events) mend_ids(event.from, event.to);
    for (Snapshot::Transfer& transfer : snapshot.transfers) mend_ids(transfer.from, transfer.to);
    for (Snapshot::Version& version : snapshot.versions) {
        mend_ids(version.producer);
        for (PassId& consumer : version.consumers) mend_ids(consumer);
    }

    const std::vector<std::size_t> new_indices = renumber_uses(snapshot);
    const auto mend_uses = [&](std::vector<std::size_t>& uses) {
        for (std::size_t& use : uses) use = new_indices.at(use);
    };
    for (Snapshot::Pass& pass : snapshot.passes) {
        mend_uses(pass.uses);
        for (Snapshot::Wait& wait : pass.waits) mend_uses(wait.covers);
    }
    for (Snapshot::Event& event : snapshot.events) {
        mend_uses(event.from_uses);
        mend_uses(event.to_uses);
    }
    move_to(new_ids, snapshot.passes);
    move_to(new_indices, snapshot.uses);
    return snapshot;
}

}  // namespace frameloom
