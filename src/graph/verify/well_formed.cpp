#include "graph/verify/well_formed.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom::verifier {
namespace {

template <class Id, class Item>
bool names_one(Id id, const std::vector<Item>& items) {
    return static_cast<std::size_t>(id) < items.size();
}

template <class Id, class Item>
bool names_one_or_none(Id id, const std::vector<Item>& items) {
    return id == Id::none || names_one(id, items);
}

template <class Id, class Item>
bool each_names_one(const std::vector<Id>& ids, const std::vector<Item>& items) {
    return std::all_of(ids.begin(), ids.end(), [&](Id id) { return names_one(id, items); });
}

bool fits(const Snapshot& all, const Snapshot::Use& use) {
    const auto is_own = [&](VersionId id) {
        return id == VersionId::none ||
               (names_one(id, all.versions) && all.versions[index_of(id)].resource == use.resource);
    };
    return names_one(use.pass, all.passes) && names_one(use.resource, all.resources) && is_own(use.consumes) &&
           is_own(use.produces);
}

bool fits(const Snapshot& all, const Snapshot::Pass& pass) {
    return each_names_one(pass.uses, all.uses) &&
           (pass.is_culled() ? pass.waits.empty() : names_one(pass.queue, all.families)) &&
           std::all_of(pass.waits.begin(), pass.waits.end(),
                       [&](const Snapshot::Wait& wait) { return each_names_one(wait.covers, all.uses); });
}

bool fits(const Snapshot& all, const Snapshot::Version& version) {
    return names_one(version.resource, all.resources) && names_one_or_none(version.producer, all.passes) &&
           each_names_one(version.consumers, all.passes);
}

bool fits(const Snapshot& all, const Snapshot::Resource& resource) {
    return names_one_or_none(resource.first_pass, all.passes) && names_one_or_none(resource.last_pass, all.passes) &&
           each_names_one(resource.takes_over, all.resources) &&
           (resource.placement.size == 0 || names_one(resource.placement.heap, all.heaps));
}

bool survives(const Snapshot& all, PassId pass) {
    return names_one(pass, all.passes) && !all.passes[index_of(pass)].is_culled();
}

bool fits(const Snapshot& all, const Snapshot::Event& event) {
    return survives(all, event.from) && survives(all, event.to) && each_names_one(event.from_uses, all.uses) &&
           each_names_one(event.to_uses, all.uses);
}

bool fits(const Snapshot& all, const Snapshot::Transfer& transfer) {
    return names_one(transfer.version, all.versions) && survives(all, transfer.from) && survives(all, transfer.to);
}

}  // namespace

std::optional<std::string> find_malformed(const Snapshot& snapshot) {
    std::optional<std::string> fault;
    const auto check_each = [&](const char* kind, const auto& items) {
        for (std::size_t index = 0; index < items.size() && !fault; ++index) {
            if (!fits(snapshot, items[index]))
                fault = concat(kind, " ", index, " refers to something absent or culled");
        }
    };
    check_each("use", snapshot.uses);
    check_each("pass", snapshot.passes);
    check_each("version", snapshot.versions);
    check_each("resource", snapshot.resources);
    check_each("event", snapshot.events);
    check_each("transfer", snapshot.transfers);
    return fault;
}

std::optional<std::string> find_misplaced_signal(const Snapshot& snapshot) {
    std::vector<std::uint32_t> counts(snapshot.families.size());
    for (const Snapshot::Pass& pass : snapshot.passes) {
        if (!pass.is_culled() && pass.signal != ++counts[index_of(pass.queue)]) {
            return concat("pass '", pass.name, "' signals ", pass.signal, ", which is not its place on its queue");
        }
    }
    return std::nullopt;
}

}  // namespace frameloom::verifier
