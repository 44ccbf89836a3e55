#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "frameloom/graph/detail/arena.hpp"

namespace frameloom::detail {

// Sums of sizes stay below this, so that no arithmetic on offsets overflows.
inline constexpr std::uint64_t max_heap_bytes = std::uint64_t{1} << 62;

constexpr std::uint64_t align_up(std::uint64_t offset, std::uint64_t alignment) {
    return (offset + alignment - 1) & ~(alignment - 1);
}

constexpr bool is_power_of_two(std::uint64_t number) {
    return number != 0 && (number & (number - 1)) == 0;
}

// Adds a block to `total`, which is the size of a heap where nothing shares. Returns false past the limit.
constexpr bool add_within_limit(std::uint64_t& total, std::uint64_t size, std::uint64_t alignment) {
    if (size > max_heap_bytes || alignment > max_heap_bytes) return false;
    total += size + (alignment - 1);
    return total <= max_heap_bytes;
}

inline constexpr std::uint64_t no_pin = UINT64_MAX;

struct PackedBlock {
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    std::uint64_t offset = 0;  // the result
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t lane = 0;      // the queue of its first use
    std::uint64_t pin = no_pin;  // where it stays if no other pinned block is in the way
};

// Blocks in the order of their first positions. A block is in the way of a later one that starts on some lane at or
// before its `busy_until` for that lane.
struct PackingProblem {
    std::size_t lane_count = 1;
    std::vector<PackedBlock> blocks;
    std::vector<std::uint32_t> busy_until;  // by block and lane

    [[nodiscard]] std::uint32_t until(std::size_t block, std::size_t lane) const {
        return busy_until[block * lane_count + lane];
    }
};

// Places blocks in one heap: the largest first, each at the lowest offset that is free for its whole life. That costs
// as much as there are pairs alive together, so a crowded problem is placed in one sweep through time instead.
class Packer {
public:
    // Sets the offsets and returns the heap's size.
    std::uint64_t pack(PackingProblem& problem, std::uint32_t attempts);
    std::uint64_t peak_live(const PackingProblem& problem);

private:
    struct Range {
        std::uint64_t begin;
        std::uint64_t end;
    };
    // An entry of a linked list: the range of a placed block that starts later than the list's own.
    struct RangeLink {
        const Range* range;
        const RangeLink* next;
    };
    struct BlockState {
        Range range{};  // empty until the block is placed
        const RangeLink* later = nullptr;
    };
    struct Expiry {
        std::uint32_t position;
        std::uint32_t block;
        bool operator<(const Expiry& other) const { return position > other.position; }
    };

    bool find_conflicts(const PackingProblem& problem);
    void put_pins_first(std::span<PackedBlock> blocks);
    std::span<Range> gather_taken(std::uint32_t block);
    static std::uint64_t lowest_free_offset(const PackedBlock& block, std::span<Range> taken);
    std::uint64_t place_in_turn(std::span<PackedBlock> blocks);
    std::uint64_t improve(PackingProblem& problem, std::uint64_t size, std::uint32_t attempts);
    std::uint64_t sweep_lane(PackingProblem& problem, std::uint32_t lane, std::uint64_t base);

    void expire_at(std::uint32_t position, std::uint32_t block) {
        expiries_.push_back({position, block});
        std::push_heap(expiries_.begin(), expiries_.end());
    }
    template <class Visit>
    void expire_before(std::uint32_t position, const Visit& visit) {
        for (; !expiries_.empty() && expiries_.front().position < position; expiries_.pop_back()) {
            visit(expiries_.front().block);
            std::pop_heap(expiries_.begin(), expiries_.end());
        }
    }

    std::vector<std::uint32_t> conflicts_;      // for each block, the earlier ones that are in its way
    std::vector<std::uint32_t> conflict_ends_;  // from 0, then by block
    std::vector<std::uint32_t> lane_latest_;
    std::vector<std::uint64_t> priorities_;  // by block; the highest goes first
    std::vector<BlockState> states_;         // by block
    std::vector<RangeLink> links_;
    std::uint32_t link_count_ = 0;
    std::vector<Range> taken_;
    std::vector<std::uint64_t> best_offsets_;
    std::vector<Expiry> expiries_;
    Arena tree_nodes_;
};

}  // namespace frameloom::detail
