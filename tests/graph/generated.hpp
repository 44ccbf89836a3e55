#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <gtest/gtest.h>

#include "frameloom/graph/graph.hpp"
#include "frameloom/graph/snapshot.hpp"

// Graphs as data, so that they can be enumerated and drawn at random.

namespace frameloom::test {

// The least that a resource can be, with reads that conflict when their layouts differ.
struct Cells {
    using Descriptor = MemoryRequirements;
    struct Access {
        int layout = 0;
        int stage = 0;
        bool operator==(const Access&) const = default;
    };

    static Cells create(const Descriptor&, const ResourceInfo&, PassResources&) { return {}; }
    void destroy() {}
    static bool reads_conflict(const Access& a, const Access& b) { return a.layout != b.layout; }
};

enum class Operation : std::uint8_t { read, read_otherwise, write, read_at_other_stage, read_without_access };

struct UseSpec {
    std::size_t resource = 0;
    Operation operation = Operation::read;
};

struct PassShape {
    QueueId queue{};
    bool side_effect = false;
    std::vector<UseSpec> uses;
};

struct ResourceSpec {
    ResourceKind kind = ResourceKind::transient;
    std::optional<QueueId> owner;
    bool shared = false;
    bool finalized = false;
    MemoryRequirements memory{.size = 1};
};

struct GraphSpec {
    std::vector<ResourceSpec> resources;
    std::vector<PassShape> passes;
    std::vector<FamilyId> families;
    std::uint32_t placement_attempts = 1;
    PassOrder order = PassOrder::declared;
    std::uint64_t shuffle_seed = 0;
    bool reuse = true;
};

using SpecGraph = BasicGraph<>;

// Resets the graph and declares passes "p0", "p1"... on resources "r0", "r1"...
void declare(SpecGraph& graph, const GraphSpec& spec);
const CompiledGraph& compile(SpecGraph& graph, const GraphSpec& spec);

Snapshot snapshot_of(SpecGraph& graph, const GraphSpec& spec);
testing::AssertionResult is_sound(const Snapshot& snapshot);

// A graph that compiles, the same on every platform for one seed.
GraphSpec random_graph(std::uint32_t seed, std::size_t most_passes = 30);

// Visits every graph of that many passes on three queues and two resources, the first of them a transient, in which
// no transient is read before it is written.
void for_every_graph(std::size_t pass_count, const ResourceSpec& second, const std::vector<FamilyId>& families,
                     const std::function<void(const GraphSpec&)>& visit);

}  // namespace frameloom::test
