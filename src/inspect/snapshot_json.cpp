#include <nlohmann/json.hpp>

#include "inspect/snapshot_words.hpp"

namespace frameloom {
namespace {

using SnapshotJson = nlohmann::ordered_json;

template <class Id>
SnapshotJson id_or_null(Id id) {
    return id == Id::none ? SnapshotJson() : SnapshotJson(index_of(id));
}

template <class Item, class Convert>
SnapshotJson array_of(const std::vector<Item>& items, const Convert& convert) {
    SnapshotJson array = SnapshotJson::array();
    for (const Item& item : items) array.push_back(convert(item));
    return array;
}

SnapshotJson wait_json(const Snapshot::Wait& wait) {
    return {{"queue", wait.queue}, {"value", wait.value}, {"covers", wait.covers}};
}

SnapshotJson pass_json(const Snapshot::Pass& pass) {
    const char* kind = pass.kind == PassKind::ordinary ? "ordinary"
                       : pass.kind == PassKind::owner  ? "owner"
                                                       : "finalize";
    return {{"name", pass.name},
            {"kind", kind},
            {"logical_queue", pass.logical_queue},
            {"queue", pass.queue},
            {"side_effect", pass.has_side_effect},
            {"culled", pass.is_culled()},
            {"cull_reason", pass.cull_reason},
            {"signal", pass.signal},
            {"uses", pass.uses},
            {"waits", array_of(pass.waits, wait_json)},
            {"position", pass.is_culled() ? SnapshotJson() : SnapshotJson(pass.position)},
            {"scope", pass.scope}};
}

SnapshotJson use_json(const Snapshot::Use& use) {
    return {{"pass", use.pass},
            {"resource", use.resource},
            {"consumes", id_or_null(use.consumes)},
            {"produces", id_or_null(use.produces)},
            {"access", use.has_access ? SnapshotJson(use.access) : SnapshotJson()},
            {"read_kind", use.read_kind ? SnapshotJson(*use.read_kind) : SnapshotJson()}};
}

SnapshotJson version_json(const Snapshot::Version& version) {
    return {{"resource", version.resource},
            {"number", version.number},
            {"producer", id_or_null(version.producer)},
            {"consumers", version.consumers}};
}

SnapshotJson resource_json(const Snapshot::Resource& resource) {
    const Placement& place = resource.placement;
    const SnapshotJson placement{{"heap", place.heap}, {"offset", place.offset}, {"size", place.size}};
    return {{"name", resource.name},
            {"description", resource.description},
            {"kind", kind_name(resource.kind)},
            {"shared", resource.is_shared},
            {"alias_group", id_or_null(resource.alias_group)},
            {"first_pass", id_or_null(resource.first_pass)},
            {"last_pass", id_or_null(resource.last_pass)},
            {"last_signals", resource.last_signals},
            {"placement", place.size > 0 ? placement : SnapshotJson()},
            {"takes_over", resource.takes_over},
            {"conflicting_reads", resource.conflicting_reads}};
}

SnapshotJson event_json(const Snapshot::Event& event) {
    return {{"from", event.from}, {"to", event.to}, {"from_uses", event.from_uses}, {"to_uses", event.to_uses}};
}

SnapshotJson transfer_json(const Snapshot::Transfer& transfer) {
    return {{"version", transfer.version}, {"from", transfer.from}, {"to", transfer.to}};
}

SnapshotJson heap_json(const HeapInfo& heap) {
    return {{"memory_class", heap.memory_class}, {"size", heap.size}, {"alignment", heap.alignment}};
}

}  // namespace

std::string to_json(const Snapshot& snapshot) {
    const SnapshotJson json{{"version", 1},
                            {"passes", array_of(snapshot.passes, pass_json)},
                            {"uses", array_of(snapshot.uses, use_json)},
                            {"versions", array_of(snapshot.versions, version_json)},
                            {"resources", array_of(snapshot.resources, resource_json)},
                            {"events", array_of(snapshot.events, event_json)},
                            {"transfers", array_of(snapshot.transfers, transfer_json)},
                            {"families", array_of(snapshot.families, id_or_null<FamilyId>)},
                            {"heaps", array_of(snapshot.heaps, heap_json)},
                            {"bytes",
                             {{"unshared", snapshot.unshared_bytes},
                              {"heap", heap_bytes(snapshot)},
                              {"peak_live", snapshot.peak_live_bytes}}}};
    return json.dump(2, ' ', false, SnapshotJson::error_handler_t::replace) + "\n";
}

}  // namespace frameloom
