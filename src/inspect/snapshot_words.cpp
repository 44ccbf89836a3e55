#include "inspect/snapshot_words.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "inspect/wording.hpp"

namespace frameloom {

std::string SnapshotWords::queue(QueueId id) const {
    const std::size_t index = index_of(id);
    const bool has_name = index < options.queue_names.size() && !options.queue_names[index].empty();
    return has_name ? options.queue_names[index] : concat("queue ", index);
}

std::string SnapshotWords::timeline(QueueId id, std::uint32_t value) const {
    return concat(queue(id), " = ", value);
}

std::string SnapshotWords::version(VersionId id) const {
    const Snapshot::Version& version = snapshot.versions[index_of(id)];
    const std::string& name = resource(version.resource).name;
    return version.number == 0 ? name : concat(name, " v", version.number);
}

std::string SnapshotWords::use(std::size_t index) const {
    const Snapshot::Use& use = snapshot.uses[index];
    const VersionId id = use.is_write() ? use.produces : use.consumes;
    const std::string name = id == VersionId::none ? resource(use.resource).name : version(id);
    return use.access.empty() ? name : concat(name, " (", use.access, ")");
}

std::string SnapshotWords::uses(const std::vector<std::size_t>& indices) const {
    std::vector<std::string> parts;
    parts.reserve(indices.size());
    for (const std::size_t index : indices)
        parts.push_back(concat(use(index), " in ", pass(snapshot.uses[index].pass).name));
    return joined(parts);
}

std::string SnapshotWords::placement(const Snapshot::Resource& resource) const {
    const Placement& place = resource.placement;
    if (place.size == 0) return "";
    return concat(bytes_text(place.size), " at ", bytes_text(place.offset),
                  snapshot.heaps.size() > 1 ? concat(" of heap ", place.heap) : "");
}

std::string SnapshotWords::retirement(const Snapshot::Resource& resource) const {
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < resource.last_signals.size(); ++index) {
        if (resource.kind != ResourceKind::transient || resource.last_signals[index] == 0) continue;
        parts.push_back(timeline(static_cast<QueueId>(index), resource.last_signals[index]));
    }
    return joined(parts, " and ");
}

std::string SnapshotWords::summary() const {
    std::size_t passes = 0;
    std::size_t queues = 0;
    for (const std::vector<PassId>& on_queue : passes_by_signal(snapshot)) {
        passes += on_queue.size();
        queues += on_queue.empty() ? 0 : 1;
    }
    const std::size_t culled = snapshot.passes.size() - passes;
    return concat(count_of(passes, "pass", "passes"), " on ", count_of(queues, "queue", "queues"),
                  culled > 0 ? concat(", ", culled, " culled") : "");
}

std::string kind_name(ResourceKind kind) {
    return kind == ResourceKind::transient ? "transient" : kind == ResourceKind::imported ? "imported" : "scratch";
}

std::uint64_t heap_bytes(const Snapshot& snapshot) {
    std::uint64_t total = 0;
    for (const HeapInfo& heap : snapshot.heaps) total += heap.size;
    return total;
}

std::vector<std::vector<PassId>> passes_by_signal(const Snapshot& snapshot) {
    std::vector<std::vector<PassId>> queues(snapshot.families.size());
    for (std::size_t index = 0; index < snapshot.passes.size(); ++index) {
        const Snapshot::Pass& pass = snapshot.passes[index];
        if (!pass.is_culled()) queues[index_of(pass.queue)].push_back(static_cast<PassId>(index));
    }
    for (std::vector<PassId>& passes : queues)
        std::ranges::stable_sort(passes, {}, [&](PassId id) { return snapshot.passes[index_of(id)].signal; });
    return queues;
}

}  // namespace frameloom
