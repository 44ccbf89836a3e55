// Placement for crowded problems: an allocator with best fit, run through time.

#include <iterator>

#include "graph/arena_allocator.hpp"
#include "graph/packer.hpp"

namespace frameloom::detail {
namespace {

// The gaps below the top of a heap. Neighbouring gaps are always merged.
class FreeSpace {
public:
    FreeSpace(Arena& arena, std::uint64_t base) : by_offset_(arena), by_size_(arena), top_(base) {}

    std::uint64_t take(std::uint64_t size, std::uint64_t alignment) {
        auto gap = by_size_.lower_bound(Gap{size, 0});
        if (gap != by_size_.end() && align_up(gap->second, alignment) + size > gap->second + gap->first) {
            gap = by_size_.lower_bound(Gap{size + alignment - 1, 0});
        }
        const std::uint64_t begin = gap == by_size_.end() ? top_ : gap->second;
        const std::uint64_t offset = align_up(begin, alignment);
        if (gap == by_size_.end()) {
            top_ = offset + size;
        } else {
            add(offset + size, remove(by_offset_.find(begin)));
        }
        add(begin, offset);
        return offset;
    }

    void give_back(std::uint64_t begin, std::uint64_t end) {
        if (const auto above = by_offset_.find(end); above != by_offset_.end()) end = remove(above);
        if (const auto next = by_offset_.lower_bound(begin); next != by_offset_.begin()) {
            if (const auto below = std::prev(next); below->second == begin) {
                begin = below->first;
                remove(below);
            }
        }
        if (end == top_) {
            top_ = begin;
        } else {
            add(begin, end);
        }
    }

private:
    using Gap = std::pair<std::uint64_t, std::uint64_t>;  // size, offset
    using Ends = ArenaMap<std::uint64_t, std::uint64_t>;

    void add(std::uint64_t begin, std::uint64_t end) {
        if (begin == end) return;
        by_offset_.emplace(begin, end);
        by_size_.emplace(end - begin, begin);
    }

    // Returns the gap's end.
    std::uint64_t remove(Ends::iterator gap) {
        const auto [begin, end] = *gap;
        by_size_.erase(Gap{end - begin, begin});
        by_offset_.erase(gap);
        return end;
    }

    Ends by_offset_;
    ArenaSet<Gap> by_size_;
    std::uint64_t top_;
};

}  // namespace

// The blocks that start on one lane are in a total order, so each lane gets its own part of the heap.
std::uint64_t Packer::sweep_lane(PackingProblem& problem, std::uint32_t lane, std::uint64_t base) {
    tree_nodes_.reset();
    expiries_.clear();
    FreeSpace space(tree_nodes_, base);
    std::uint64_t heap_size = base;
    for (std::uint32_t index = 0; index < problem.blocks.size(); ++index) {
        PackedBlock& block = problem.blocks[index];
        if (block.lane != lane) continue;
        expire_before(block.first, [&](std::uint32_t gone) {
            space.give_back(problem.blocks[gone].offset, problem.blocks[gone].offset + problem.blocks[gone].size);
        });
        block.offset = space.take(block.size, block.alignment);
        expire_at(problem.until(index, lane), index);
        heap_size = std::max(heap_size, block.offset + block.size);
    }
    return heap_size;
}

}  // namespace frameloom::detail
