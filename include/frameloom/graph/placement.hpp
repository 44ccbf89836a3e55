#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace frameloom {

/// Memory that is needed from position `first` to position `last`, both included.
struct MemoryBlock {
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;  ///< A power of two.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
};

/// How hard placement tries.
struct PlacementOptions {
    /// The most orders to try, each at the cost of the first. A heap as small as the peak of live bytes ends the
    /// search.
    std::uint32_t attempts = 32;
};

/// Where blocks lie in one heap.
struct HeapLayout {
    std::vector<std::uint64_t> offsets;  ///< One for each block, in the order given.
    std::uint64_t size = 0;
    std::uint64_t peak_live_bytes = 0;  ///< The most needed at any one position; no heap can be smaller.
};

/// Places blocks so that no two that are needed at once overlap, by the algorithm that a graph uses. The cost grows
/// as n log n. Throws `invalid_argument` if an alignment is no power of two or `last` is before `first`, and
/// `limit_exceeded` if the blocks add up to more than 2^62 bytes.
[[nodiscard]] HeapLayout place_blocks(std::span<const MemoryBlock> blocks, const PlacementOptions& options = {});

}  // namespace frameloom
