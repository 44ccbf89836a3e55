#include "frameloom/graph/placement.hpp"

#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "graph/packer.hpp"

namespace frameloom {
namespace {

void check_blocks(std::span<const MemoryBlock> blocks) {
    std::uint64_t total = 0;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const MemoryBlock& block = blocks[index];
        if (!detail::is_power_of_two(block.alignment)) {
            throw Error(ErrorCode::invalid_argument,
                        concat("block ", index, " has the alignment ", block.alignment, ", which is no power of two"));
        }
        if (block.last < block.first) {
            throw Error(ErrorCode::invalid_argument,
                        concat("block ", index, " ends at ", block.last, ", before it starts at ", block.first));
        }
        if (!detail::add_within_limit(total, block.size, block.alignment)) {
            throw Error(ErrorCode::limit_exceeded, concat("the blocks up to ", index, " need more than 2^62 bytes"));
        }
    }
}

}  // namespace

HeapLayout place_blocks(std::span<const MemoryBlock> blocks, const PlacementOptions& options) {
    check_blocks(blocks);
    std::vector<std::size_t> by_start;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        if (blocks[index].size > 0) by_start.push_back(index);
    }
    std::stable_sort(by_start.begin(), by_start.end(),
                     [&](std::size_t a, std::size_t b) { return blocks[a].first < blocks[b].first; });

    detail::PackingProblem problem;
    for (const std::size_t index : by_start) {
        const MemoryBlock& block = blocks[index];
        problem.blocks.push_back(
            {.size = block.size, .alignment = block.alignment, .first = block.first, .last = block.last});
        problem.busy_until.push_back(block.last);
    }
    detail::Packer packer;
    HeapLayout layout{.offsets = std::vector<std::uint64_t>(blocks.size()),
                      .size = packer.pack(problem, options.attempts),
                      .peak_live_bytes = packer.peak_live(problem)};
    for (std::size_t at = 0; at < by_start.size(); ++at) layout.offsets[by_start[at]] = problem.blocks[at].offset;
    return layout;
}

}  // namespace frameloom
