// The verifier sees only a snapshot and tests every pair that a rule is about. It must not use the compiler's
// headers: a mistake that both shared would go unseen.

#include "frameloom/graph/verify.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "graph/verify/reachability.hpp"
#include "graph/verify/well_formed.hpp"

namespace frameloom {
namespace verifier {
namespace {

template <class T>
bool contains(const std::vector<T>& items, const T& item) {
    return std::find(items.begin(), items.end(), item) != items.end();
}

class Rules {
public:
    Rules(const Snapshot& snapshot, const Reachability& order)
        : all_(snapshot),
          order_(order),
          uses_of_(snapshot.resources.size()),
          covering_(snapshot.uses.size()),
          transfers_of_(snapshot.versions.size()) {
        for (std::size_t use = 0; use < all_.uses.size(); ++use) {
            if (!pass_of(use).is_culled()) uses_of_[index_of(all_.uses[use].resource)].push_back(use);
        }
        for (std::size_t waiter = 0; waiter < all_.passes.size(); ++waiter) {
            for (const Snapshot::Wait& wait : all_.passes[waiter].waits) {
                for (const std::size_t use : wait.covers) {
                    // A wait holds back only what comes at or after it on its own queue.
                    if (all_.passes[waiter].queue != pass_of(use).queue || waiter > index_of(all_.uses[use].pass))
                        continue;
                    covering_[use].push_back(order_.signaller(wait));
                }
            }
        }
        for (const Snapshot::Transfer& transfer : all_.transfers) {
            transfers_of_[index_of(transfer.version)].push_back(transfer);
        }
    }

    std::vector<Violation> check() && {
        check_culling();
        check_events();
        for (std::size_t resource = 0; resource < all_.resources.size(); ++resource) {
            check_conflicts(resource);
            check_ownership(resource);
            check_retirement(resource);
            check_memory(resource);
        }
        return std::move(violations_);
    }

private:
    [[nodiscard]] const Snapshot::Pass& pass(PassId id) const { return all_.passes[index_of(id)]; }
    [[nodiscard]] const Snapshot::Pass& pass_of(std::size_t use) const { return pass(all_.uses[use].pass); }
    [[nodiscard]] FamilyId family(PassId id) const { return all_.families[index_of(pass(id).queue)]; }
    [[nodiscard]] std::string describe(std::size_t use) const {
        return concat(all_.uses[use].is_write() ? "the write of '" : "the read of '",
                      all_.resources[index_of(all_.uses[use].resource)].name, "' by pass '", pass_of(use).name, "'");
    }

    template <class... Parts>
    void report(ViolationKind kind, const Parts&... parts) {
        constexpr std::size_t most_reported = 100;
        if (violations_.size() < most_reported) violations_.push_back({kind, concat(parts...)});
    }

    // Whether a wait on the use's queue both has `earlier` behind it and holds the use back.
    [[nodiscard]] bool is_held_back(PassId earlier, std::size_t use) const {
        return pass(earlier).queue == pass_of(use).queue ||
               std::any_of(covering_[use].begin(), covering_[use].end(),
                           [&](PassId signaller) { return order_.is_or_happens_before(earlier, signaller); });
    }

    void check_culling() {
        for (const Snapshot::Pass& each : all_.passes) {
            if (each.is_culled() && each.has_side_effect) {
                report(ViolationKind::culled_work, "pass '", each.name, "' has a side effect and is culled");
            }
        }
        for (std::size_t use = 0; use < all_.uses.size(); ++use) {
            if (pass_of(use).is_culled() || all_.uses[use].consumes == VersionId::none) continue;
            const PassId producer = all_.versions[index_of(all_.uses[use].consumes)].producer;
            if (producer != PassId::none && pass(producer).is_culled()) {
                report(ViolationKind::culled_work, describe(use), " needs pass '", pass(producer).name,
                       "', which is culled");
            }
        }
    }

    void check_events() {
        for (const Snapshot::Event& event : all_.events) {
            if (pass(event.from).queue != pass(event.to).queue || event.from >= event.to) {
                report(ViolationKind::deadlock, "pass '", pass(event.to).name, "' awaits an event of pass '",
                       pass(event.from).name, "', which is not before it on its queue");
            }
        }
    }

    // Whether `later` must wait for `earlier`, of the same resource and another pass.
    [[nodiscard]] bool conflict(std::size_t earlier, std::size_t later, bool earlier_changes_state) const {
        const Snapshot::Use& a = all_.uses[earlier];
        const Snapshot::Use& b = all_.uses[later];
        if (a.is_write() || b.is_write()) return true;
        if (!a.read_kind || !b.read_kind) return false;
        const std::pair<std::size_t, std::size_t> kinds = std::minmax(*a.read_kind, *b.read_kind);
        return earlier_changes_state || contains(all_.resources[index_of(a.resource)].conflicting_reads, kinds);
    }

    // A read may change the state unless an equal one of its version came before, with no conflicting one since.
    [[nodiscard]] bool may_change_state(const std::vector<std::size_t>& uses, std::size_t at) const {
        const Snapshot::Use& read = all_.uses[uses[at]];
        for (std::size_t before = at; before-- > 0;) {
            const Snapshot::Use& other = all_.uses[uses[before]];
            if (other.is_write() || other.consumes != read.consumes) continue;
            if (other.read_kind == read.read_kind) return false;
            if (conflict(uses[before], uses[at], false)) return true;
        }
        return true;
    }

    void check_conflicts(std::size_t resource) {
        const std::vector<std::size_t>& uses = uses_of_[resource];
        for (std::size_t first = 0; first < uses.size(); ++first) {
            const bool changes_state = may_change_state(uses, first);
            const PassId earlier = all_.uses[uses[first]].pass;
            for (std::size_t second = first + 1; second < uses.size(); ++second) {
                const PassId later = all_.uses[uses[second]].pass;
                if (later == earlier || !conflict(uses[first], uses[second], changes_state)) continue;
                if (!order_.happens_before(earlier, later)) {
                    report(ViolationKind::unordered, "nothing orders ", describe(uses[second]), " after ",
                           describe(uses[first]));
                } else if (!is_held_back(earlier, uses[second]) && !is_relayed(uses, first, second)) {
                    report(ViolationKind::uncovered, "no wait holds back ", describe(uses[second]), " until ",
                           describe(uses[first]), " is done");
                }
            }
        }
    }

    // Whether a use in between conflicts with both. Those two shorter links are checked in their own turn.
    [[nodiscard]] bool is_relayed(const std::vector<std::size_t>& uses, std::size_t first, std::size_t second) const {
        const bool first_changes_state = may_change_state(uses, first);
        for (std::size_t middle = second - 1; middle > first; --middle) {
            const PassId between = all_.uses[uses[middle]].pass;
            if (between == all_.uses[uses[first]].pass || between == all_.uses[uses[second]].pass) continue;
            if (conflict(uses[first], uses[middle], first_changes_state) &&
                conflict(uses[middle], uses[second], may_change_state(uses, middle))) {
                return true;
            }
        }
        return false;
    }

    // A family owns as one. Outside the partition, each queue is its own.
    [[nodiscard]] bool same_owner(PassId a, PassId b) const {
        return family(a) == FamilyId::none ? pass(a).queue == pass(b).queue : family(a) == family(b);
    }

    [[nodiscard]] bool owns(std::size_t use, PassId first_owner) const {
        const PassId user = all_.uses[use].pass;
        bool is_acquired = false;
        bool is_given_away = false;
        for (const Snapshot::Transfer& transfer : transfers_of_[index_of(all_.uses[use].consumes)]) {
            const bool is_released = transfer.from == first_owner && order_.happens_before(transfer.from, transfer.to);
            const bool has_arrived = order_.is_or_happens_before(transfer.to, user) && is_held_back(transfer.to, use);
            if (same_owner(transfer.to, user)) {
                is_acquired = is_acquired || (is_released && has_arrived);
            } else if (family(transfer.to) != FamilyId::none && family(user) != FamilyId::none) {
                is_given_away = true;
            }
        }
        return (is_acquired || same_owner(first_owner, user)) && !is_given_away;
    }

    void check_ownership(std::size_t resource) {
        if (all_.resources[resource].is_shared) return;
        PassId first_user = PassId::none;  // of what an import brings, within the partition
        for (const std::size_t use : uses_of_[resource]) {
            if (all_.uses[use].consumes == VersionId::none) continue;
            PassId owner = all_.versions[index_of(all_.uses[use].consumes)].producer;
            if (owner == PassId::none) {
                if (family(all_.uses[use].pass) == FamilyId::none) continue;
                owner = first_user = std::min(first_user, all_.uses[use].pass);
            }
            if (!pass(owner).is_culled() && !owns(use, owner)) {
                report(ViolationKind::wrong_owner, describe(use), " is on a queue that does not own it");
            }
        }
    }

    void check_retirement(std::size_t resource) {
        const std::vector<std::uint32_t>& signals = all_.resources[resource].last_signals;
        for (const std::size_t use : uses_of_[resource]) {
            const std::size_t queue = index_of(pass_of(use).queue);
            if (queue >= signals.size() || signals[queue] < pass_of(use).signal) {
                report(ViolationKind::early_retire, describe(use),
                       " is not among the signals that it is retired behind");
            }
        }
    }

    [[nodiscard]] bool overlap(std::size_t a, std::size_t b) const {
        const Placement& one = all_.resources[a].placement;
        const Placement& other = all_.resources[b].placement;
        return one.size > 0 && other.size > 0 && one.heap == other.heap && one.offset < other.offset + other.size &&
               other.offset < one.offset + one.size;
    }

    [[nodiscard]] bool ends_before(std::size_t old, std::size_t heir) const {
        for (const std::size_t earlier : uses_of_[old]) {
            for (const std::size_t later : uses_of_[heir]) {
                if (!order_.happens_before(all_.uses[earlier].pass, all_.uses[later].pass)) return false;
            }
        }
        return true;
    }

    void check_memory(std::size_t heir) {
        const Snapshot::Resource& resource = all_.resources[heir];
        if (resource.placement.size == 0 || uses_of_[heir].empty()) return;
        const std::uint64_t heap_size = all_.heaps[resource.placement.heap].size;
        if (resource.placement.size > heap_size || resource.placement.offset > heap_size - resource.placement.size) {
            report(ViolationKind::memory_overlap, "'", resource.name, "' lies outside its heap");
        }
        std::vector<std::size_t> earlier_holders;
        for (std::size_t old = 0; old < all_.resources.size(); ++old) {
            if (!overlap(old, heir) || uses_of_[old].empty() || uses_of_[old][0] >= uses_of_[heir][0]) continue;
            if (ends_before(old, heir)) {
                earlier_holders.push_back(old);
            } else {
                report(ViolationKind::memory_overlap, "'", all_.resources[old].name, "' and '", resource.name,
                       "' overlap in memory and may be in use at once");
            }
        }
        check_takeovers(heir, std::move(earlier_holders));
    }

    // Whoever last held any of the heir's bytes must be announced, and awaited by the heir's first uses.
    void check_takeovers(std::size_t heir, std::vector<std::size_t> holders) {
        const Snapshot::Resource& resource = all_.resources[heir];
        std::sort(holders.begin(), holders.end(), [&](auto a, auto b) { return uses_of_[a][0] > uses_of_[b][0]; });
        std::vector<std::uint64_t> cuts{resource.placement.offset};
        for (const std::size_t old : holders) {
            const Placement& place = all_.resources[old].placement;
            cuts.insert(cuts.end(), {place.offset, place.offset + place.size});
        }
        const auto holds = [&](std::size_t holder, std::uint64_t byte) {
            return byte - all_.resources[holder].placement.offset < all_.resources[holder].placement.size;
        };
        std::vector<std::size_t> checked;
        for (const std::uint64_t byte : cuts) {
            const auto last = std::find_if(holders.begin(), holders.end(), [&](auto old) { return holds(old, byte); });
            if (!holds(heir, byte) || last == holders.end() || contains(checked, *last)) continue;
            checked.push_back(*last);
            check_takeover(*last, heir);
        }
    }

    void check_takeover(std::size_t old, std::size_t heir) {
        if (!contains(all_.resources[heir].takes_over, static_cast<ResourceId>(old))) {
            report(ViolationKind::uncovered, "'", all_.resources[heir].name, "' takes over memory of '",
                   all_.resources[old].name, "' and does not say so");
        }
        for (const std::size_t later : uses_of_[heir]) {
            if (all_.uses[later].pass != all_.uses[uses_of_[heir][0]].pass) break;
            for (const std::size_t earlier : uses_of_[old]) {
                if (is_held_back(all_.uses[earlier].pass, later)) continue;
                report(ViolationKind::uncovered, "no wait holds back ", describe(later), " until ", describe(earlier),
                       ", in the same memory, is done");
            }
        }
    }

    const Snapshot& all_;
    const Reachability& order_;
    std::vector<std::vector<std::size_t>> uses_of_;              // by resource, of surviving passes
    std::vector<std::vector<PassId>> covering_;                  // by use: who ends the waits that hold it back
    std::vector<std::vector<Snapshot::Transfer>> transfers_of_;  // by version
    std::vector<Violation> violations_;
};

// The other rules take the running order for what is meant, so it must keep what the declared order says.
std::optional<std::string> find_overtaking(const Snapshot& declared) {
    struct Latest {
        const Snapshot::Pass* writer = nullptr;
        const Snapshot::Pass* user = nullptr;
    };
    std::vector<Latest> by_resource(declared.resources.size());
    for (const Snapshot::Use& use : declared.uses) {
        const Snapshot::Pass& pass = declared.passes[index_of(use.pass)];
        if (pass.is_culled()) continue;
        Latest& latest = by_resource[index_of(use.resource)];
        const Snapshot::Pass* earlier = use.is_write() ? latest.user : latest.writer;
        if (earlier != nullptr && earlier->position > pass.position) {
            return concat("pass '", pass.name, "' runs before pass '", earlier->name, "', whose use of '",
                          declared.resources[index_of(use.resource)].name, "' it must follow");
        }
        if (use.is_write()) latest.writer = &pass;
        if (latest.user == nullptr || latest.user->position < pass.position) latest.user = &pass;
    }
    return std::nullopt;
}

}  // namespace
}  // namespace verifier

std::vector<Violation> verify(const Snapshot& snapshot) {
    if (auto fault = verifier::find_malformed(snapshot)) return {{ViolationKind::malformed, std::move(*fault)}};
    if (auto fault = verifier::find_overtaking(snapshot)) return {{ViolationKind::unordered, std::move(*fault)}};
    const Snapshot running = in_running_order(snapshot);
    if (auto fault = verifier::find_misplaced_signal(running)) return {{ViolationKind::malformed, std::move(*fault)}};
    const verifier::Reachability order(running);
    if (const auto stuck = order.stuck_pass()) {
        return {{ViolationKind::deadlock, concat("pass '", running.passes[*stuck].name, "' waits for ever")}};
    }
    return verifier::Rules(running, order).check();
}

}  // namespace frameloom
