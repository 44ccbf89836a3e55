#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "frameloom/graph/schedule.hpp"

namespace frameloom {

/// How transient resources share memory.
enum class MemoryMode : std::uint8_t {
    heap,      ///< Packed as tightly as their lifetimes allow.
    slots,     ///< The members of an alias group share one slot; the groups are validated. Others share nothing.
    unshared,  ///< Laid end to end.
};

/// The order in which the surviving passes execute. Only declared uses tie passes together: a write stays after the
/// earlier uses of its resource, or of its alias group, and a read after the earlier writes.
enum class PassOrder : std::uint8_t {
    declared,
    fewest_barriers,  ///< In waves of independent passes. Those of one wave share no memory.
    least_memory,     ///< A lower peak of live bytes if one is found, else as declared.
    shuffled,         ///< At random. A result that depends on the seed shows a use that was not declared.
};

/// What a backend knows about its device. Nothing here is kept after compiling.
struct CompileOptions {
    /// By queue, after folding. A queue that is not listed is outside the partition: it gets transfers of its own.
    std::span<const FamilyId> families{};
    /// By logical queue, the queue that runs its passes. Empty if each runs its own.
    std::span<const QueueId> fold{};
    /// By logical queue. The two-families rule is checked against these too, so that a graph that passes on a device
    /// with one queue also passes on a device with many.
    std::span<const FamilyId> logical_families{};
    /// Whether to derive events.
    bool split_barriers = true;

    /// Asked once for each transient that is used, in the order of first use. Its uses are known by then and its
    /// placement is not. Without it nothing is placed.
    std::function<MemoryRequirements(const ResourceInfo&)> memory_requirements{};
    MemoryMode memory = MemoryMode::heap;
    /// As `PlacementOptions::attempts`.
    std::uint32_t placement_attempts = 1;
    /// What would end past this goes to a further heap of its class. Only one resource that is larger makes one larger.
    std::uint64_t max_heap_size = UINT64_MAX;

    PassOrder order = PassOrder::declared;
    std::uint64_t shuffle_seed = 0;
    /// Whether to compare the frame with the one that this graph compiled last, and keep the results that still hold.
    /// They equal those of compiling afresh.
    bool reuse = true;
    /// Heaps that exist and cannot grow, in the mode `heap`. They are filled first, and keep their indices. Their
    /// sizes in the result are what is used of them, which may be 0. See `MemoryRequirements::earlier`.
    std::span<const HeapInfo> kept_heaps{};
};

}  // namespace frameloom
