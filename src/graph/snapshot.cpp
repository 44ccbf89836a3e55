#include "frameloom/graph/snapshot.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "graph/state.hpp"

namespace frameloom {
namespace {

std::vector<std::size_t> indices_of(const detail::Declarations& frame, const FrameList<Use>& uses) {
    std::vector<std::size_t> indices;
    for (const Use& use : uses) indices.push_back(static_cast<std::size_t>(&use - frame.uses.begin()));
    return indices;
}

void copy_resources(const detail::Declarations& frame, Snapshot& snapshot) {
    for (const ResourceInfo& resource : frame.resources) {
        const auto describe = frame.type_of(resource.id).describe;
        snapshot.resources.push_back({.name = std::string(resource.name),
                                      .description = describe != nullptr ? describe(resource.erased_descriptor) : "",
                                      .kind = resource.kind,
                                      .is_shared = resource.is_shared,
                                      .alias_group = resource.alias_group,
                                      .first_pass = resource.is_used() ? resource.uses.front().pass : PassId::none,
                                      .last_pass = resource.is_used() ? resource.uses.back().pass : PassId::none,
                                      .last_signals = {resource.last_signals.begin(), resource.last_signals.end()},
                                      .placement = resource.placement});
        for (const ResourceInfo& old : resource.takes_over) snapshot.resources.back().takes_over.push_back(old.id);
    }
}

void copy_versions(const detail::Declarations& frame, Snapshot& snapshot) {
    std::vector<std::uint32_t> counts(frame.resources.size());
    for (const detail::Version& version : frame.versions) {
        snapshot.versions.push_back({.resource = version.resource,
                                     .number = counts[index_of(version.resource)]++,
                                     .producer = version.producer});
    }
    for (const Use& use : frame.uses) {
        if (use.consumes == VersionId::none) continue;
        std::vector<PassId>& consumers = snapshot.versions[index_of(use.consumes)].consumers;
        if (consumers.empty() || consumers.back() != use.pass) consumers.push_back(use.pass);
    }
}

// Asks the resource itself which reads conflict, so that a verifier need not trust the scheduler's answer.
std::size_t find_read_kind(const detail::ResourceType& type, const void* access, std::vector<const void*>& kinds,
                           Snapshot::Resource& resource) {
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if (type.same_access(kinds[kind], access)) return kind;
    }
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if (type.reads_conflict(kinds[kind], access)) resource.conflicting_reads.emplace_back(kind, kinds.size());
    }
    kinds.push_back(access);
    return kinds.size() - 1;
}

void copy_uses(const detail::Declarations& frame, Snapshot& snapshot) {
    std::vector<std::vector<const void*>> read_kinds(frame.resources.size());
    for (const Use& use : frame.uses) {
        snapshot.passes[index_of(use.pass)].uses.push_back(snapshot.uses.size());
        snapshot.uses.push_back({.pass = use.pass,
                                 .resource = use.resource,
                                 .consumes = use.consumes,
                                 .produces = use.produces,
                                 .has_access = use.erased_access != nullptr});
        if (use.erased_access == nullptr) continue;
        const detail::ResourceType& type = frame.type_of(use.resource);
        const std::size_t resource = index_of(use.resource);
        if (type.describe_access != nullptr) snapshot.uses.back().access = type.describe_access(use.erased_access);
        if (type.reads_conflict != nullptr && !use.is_write()) {
            snapshot.uses.back().read_kind =
                find_read_kind(type, use.erased_access, read_kinds[resource], snapshot.resources[resource]);
        }
    }
}

void copy_passes(const detail::GraphState& state, Snapshot& snapshot) {
    const detail::Declarations& frame = state.frame;
    snapshot.events.resize(state.compiled.event_count);
    for (const PassInfo& pass : frame.passes) {
        snapshot.passes.push_back({.name = std::string(pass.name),
                                   .kind = pass.kind,
                                   .logical_queue = pass.logical_queue,
                                   .queue = pass.queue,
                                   .has_side_effect = pass.has_side_effect,
                                   .signal = pass.signal,
                                   .position = pass.position,
                                   .scope = std::string(pass.scope != nullptr ? pass.scope->path : "")});
        for (const Wait& wait : pass.waits) {
            snapshot.passes.back().waits.push_back({wait.queue, wait.value, indices_of(frame, wait.covers)});
        }
        for (const SyncEvent& event : pass.wait_events) {
            snapshot.events[index_of(event.id)] = {event.from, event.to, indices_of(frame, event.from_uses),
                                                   indices_of(frame, event.to_uses)};
        }
        for (const Transfer& transfer : pass.acquires) {
            snapshot.transfers.push_back({transfer.use->consumes, transfer.from, transfer.to});
        }
    }
}

std::string explain_unneeded(const Snapshot& snapshot, const Snapshot::Version& version) {
    const std::string& name = snapshot.resources[index_of(version.resource)].name;
    if (version.consumers.empty()) return concat("nothing reads '", name, "'");
    const std::string& first = snapshot.passes[index_of(version.consumers.front())].name;
    const std::size_t others = version.consumers.size() - 1;
    if (others == 0) return concat("'", name, "' is needed only by '", first, "', which is culled");
    return concat("'", name, "' is needed only by '", first, "' and ", others, " more, which are culled");
}

std::string explain_culling(const Snapshot& snapshot, const Snapshot::Pass& pass) {
    std::vector<VersionId> written;
    for (const std::size_t use : pass.uses) {
        if (snapshot.uses[use].is_write()) written.push_back(snapshot.uses[use].produces);
    }
    std::sort(written.begin(), written.end());
    written.erase(std::unique(written.begin(), written.end()), written.end());
    std::string reason = "it has no side effect";
    for (const VersionId version : written) {
        reason += concat(", and ", explain_unneeded(snapshot, snapshot.versions[index_of(version)]));
    }
    return written.empty() ? reason + ", and writes nothing" : reason;
}

}  // namespace

Snapshot take_snapshot(const GraphCore& graph) {
    const detail::GraphState& state = detail::GraphState::of(graph);
    state.require_compiled("take a snapshot");
    const auto families = std::span(state.timelines.families).first(state.timelines.queue_count);
    Snapshot snapshot{.families = {families.begin(), families.end()},
                      .heaps = {state.compiled.heaps.begin(), state.compiled.heaps.end()},
                      .unshared_bytes = state.compiled.unshared_bytes,
                      .peak_live_bytes = state.compiled.peak_live_bytes};
    copy_resources(state.frame, snapshot);
    copy_versions(state.frame, snapshot);
    copy_passes(state, snapshot);
    copy_uses(state.frame, snapshot);
    for (Snapshot::Pass& pass : snapshot.passes) {
        if (pass.is_culled()) pass.cull_reason = explain_culling(snapshot, pass);
    }
    return snapshot;
}

}  // namespace frameloom
