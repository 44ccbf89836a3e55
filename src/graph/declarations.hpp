#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "frameloom/graph/detail/resource_type.hpp"

#include "graph/table.hpp"

namespace frameloom::detail {

struct Version {
    ResourceId resource = ResourceId::none;
    PassId producer = PassId::none;        // none for what an import brings, and until a transient is written
    VersionId previous = VersionId::none;  // whose content the producer started from
    PassId replaced_by = PassId::none;
    PassId last_reader = PassId::none;
    bool has_content = false;
    bool is_needed = false;  // by a surviving pass
};

struct ResourceDetail {
    const ResourceType* type = nullptr;
    PassId creator = PassId::none;
};

// What was declared in one frame. Compiling fills in the rest of `passes` and `resources`.
struct Declarations {
    Arena arena;
    // The lists that compiling makes outlast a reset, for the next frame to reuse.
    Arena lifetime_arena;
    Arena schedule_arena;
    Table<PassInfo> passes;
    Table<Callback> callbacks;      // by pass
    Table<std::uint32_t> use_ends;  // by pass, into `uses`
    Table<Use> uses;
    Table<ResourceInfo> resources;
    Table<ResourceDetail> details;  // by resource
    Table<Version> versions;
    std::vector<Callback> pre_execution;
    std::vector<Callback> post_execution;
    const ScopeInfo* open_scope = nullptr;
    std::uint32_t alias_group_count = 0;
    bool has_use_hooks = false;

    PassInfo& operator[](PassId id) { return passes[index_of(id)]; }
    ResourceInfo& operator[](ResourceId id) { return resources[index_of(id)]; }
    Version& operator[](VersionId id) { return versions[index_of(id)]; }
    const PassInfo& operator[](PassId id) const { return passes[index_of(id)]; }
    const ResourceInfo& operator[](ResourceId id) const { return resources[index_of(id)]; }
    const Version& operator[](VersionId id) const { return versions[index_of(id)]; }
    [[nodiscard]] const ResourceType& type_of(ResourceId id) const { return *details[index_of(id)].type; }

    void clear() {
        arena.reset();
        passes.clear();
        callbacks.clear();
        use_ends.clear();
        uses.clear();
        resources.clear();
        details.clear();
        versions.clear();
        pre_execution.clear();
        post_execution.clear();
        open_scope = nullptr;
        alias_group_count = 0;
        has_use_hooks = false;
    }
};

// The surviving passes, and the queues that they run on.
struct Timelines {
    std::vector<PassId> order;
    std::vector<std::uint32_t> wave_ends;  // by position, the last position of its wave; empty if there are no waves
    std::vector<QueueId> executing_queues;
    std::array<std::uint32_t, max_queues> final_signals{};
    std::size_t queue_count = 0;  // one past the last queue that executes
    std::array<FamilyId, max_queues> families{};
};

}  // namespace frameloom::detail
