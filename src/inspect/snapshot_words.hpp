#pragma once

#include <string>

#include "frameloom/inspect/report.hpp"

namespace frameloom {

// The phrases that the text, DOT and HTML forms of a snapshot have in common.
struct SnapshotWords {
    const Snapshot& snapshot;
    const ReportOptions& options;

    [[nodiscard]] const Snapshot::Pass& pass(PassId id) const { return snapshot.passes[index_of(id)]; }
    [[nodiscard]] const Snapshot::Resource& resource(ResourceId id) const { return snapshot.resources[index_of(id)]; }

    [[nodiscard]] std::string queue(QueueId id) const;
    // As "compute = 3".
    [[nodiscard]] std::string timeline(QueueId id, std::uint32_t value) const;
    // As "hdr v1", or the bare name of a resource's first version.
    [[nodiscard]] std::string version(VersionId id) const;
    // The version that it reads or makes, with its access.
    [[nodiscard]] std::string use(std::size_t index) const;
    // Each as "hdr in light".
    [[nodiscard]] std::string uses(const std::vector<std::size_t>& indices) const;
    [[nodiscard]] std::string placement(const Snapshot::Resource& resource) const;
    [[nodiscard]] std::string retirement(const Snapshot::Resource& resource) const;
    // As "7 passes on 2 queues, 1 culled".
    [[nodiscard]] std::string summary() const;
};

std::string kind_name(ResourceKind kind);
std::uint64_t heap_bytes(const Snapshot& snapshot);

// By queue, the surviving passes in order: signal n is at n - 1.
std::vector<std::vector<PassId>> passes_by_signal(const Snapshot& snapshot);

}  // namespace frameloom
