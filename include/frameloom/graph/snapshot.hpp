#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frameloom/graph/schedule.hpp"

namespace frameloom {

class GraphCore;

/// A compiled graph as plain data that owns its text and outlives the graph. Ids index the lists of their kind;
/// uses are named by their index in `uses`. The members mean what those of the same name in schedule.hpp do.
struct Snapshot {
    struct Use {
        PassId pass = PassId::none;
        ResourceId resource = ResourceId::none;
        VersionId consumes = VersionId::none;
        VersionId produces = VersionId::none;
        bool has_access = false;
        std::string access;  ///< From the resource's `describe_access`, if it has one.
        /// Of a read, if the resource has `reads_conflict`: equal accesses of one resource have one number.
        std::optional<std::size_t> read_kind;

        [[nodiscard]] bool is_write() const { return produces != VersionId::none; }
    };

    struct Wait {
        QueueId queue{};
        std::uint32_t value = 0;
        std::vector<std::size_t> covers;
    };

    struct Event {
        PassId from = PassId::none;
        PassId to = PassId::none;
        std::vector<std::size_t> from_uses;
        std::vector<std::size_t> to_uses;
    };

    struct Transfer {
        VersionId version = VersionId::none;
        PassId from = PassId::none;
        PassId to = PassId::none;
    };

    struct Pass {
        std::string name;
        PassKind kind = PassKind::ordinary;
        QueueId logical_queue{};
        QueueId queue{};
        bool has_side_effect = false;
        std::uint32_t signal = 0;
        std::string cull_reason;  ///< A sentence for people; empty if the pass survives.
        std::vector<std::size_t> uses;
        std::vector<Wait> waits;
        std::uint32_t position = 0;
        std::string scope{};  ///< Its path.

        [[nodiscard]] bool is_culled() const { return signal == 0; }
    };

    struct Version {
        ResourceId resource = ResourceId::none;
        std::uint32_t number = 0;  ///< From 0 within its resource.
        PassId producer = PassId::none;
        std::vector<PassId> consumers;  ///< Its readers and the writer that replaces it, culled ones included.
    };

    struct Resource {
        std::string name;
        std::string description;  ///< From the resource's `describe`, if it has one.
        ResourceKind kind = ResourceKind::transient;
        bool is_shared = false;
        AliasGroupId alias_group = AliasGroupId::none;
        PassId first_pass = PassId::none;  ///< `none` if no surviving pass uses it.
        PassId last_pass = PassId::none;
        std::vector<std::uint32_t> last_signals;  ///< By queue; a transient is retired behind these.
        Placement placement;
        std::vector<ResourceId> takes_over;
        /// The pairs of `Use::read_kind` that conflict, the smaller first.
        std::vector<std::pair<std::size_t, std::size_t>> conflicting_reads;
    };

    std::vector<Pass> passes;
    std::vector<Use> uses;
    std::vector<Version> versions;
    std::vector<Resource> resources;
    std::vector<Event> events;
    std::vector<Transfer> transfers;
    std::vector<FamilyId> families;  ///< By queue, up to the last that executes.
    std::vector<HeapInfo> heaps;
    std::uint64_t unshared_bytes = 0;
    std::uint64_t peak_live_bytes = 0;
};

/// Copies a graph, at any time between compiling and the next reset. Throws `wrong_state` otherwise.
[[nodiscard]] Snapshot take_snapshot(const GraphCore& graph);

/// The same with its passes and uses renumbered, so that ids follow the positions. Culled passes keep their ids.
[[nodiscard]] Snapshot in_running_order(Snapshot snapshot);

}  // namespace frameloom
