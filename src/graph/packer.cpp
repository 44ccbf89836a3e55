#include "graph/packer.hpp"

#include <algorithm>
#include <ranges>

#include "frameloom/graph/frame_list.hpp"

#include "graph/arena_allocator.hpp"

namespace frameloom::detail {
namespace {

constexpr std::uint32_t no_block = UINT32_MAX;

// Enough for any 512 blocks, and for any number with about 48 alive at a time.
constexpr std::size_t conflict_budget(std::size_t block_count) {
    return 48 * block_count + 512 * 512 / 2;
}

}  // namespace

std::uint64_t Packer::pack(PackingProblem& problem, std::uint32_t attempts) {
    if (!find_conflicts(problem)) {
        std::uint64_t size = 0;
        for (std::uint32_t lane = 0; lane < problem.lane_count; ++lane) size = sweep_lane(problem, lane, size);
        return size;
    }
    priorities_.resize(problem.blocks.size());
    bool has_pins = false;
    for (std::size_t block = 0; block < priorities_.size(); ++block) {
        priorities_[block] = problem.blocks[block].size;
        has_pins |= problem.blocks[block].pin != no_pin;
    }
    if (has_pins) put_pins_first(problem.blocks);
    const std::uint64_t size = place_in_turn(problem.blocks);
    return attempts > 1 ? improve(problem, size, attempts - 1) : size;
}

// A block conflicts with those that are alive with it. The earlier ones are among those of the lane's previous block,
// that block, and all that have started since. Returns false if there are too many.
bool Packer::find_conflicts(const PackingProblem& problem) {
    const std::size_t count = problem.blocks.size();
    conflict_ends_.assign(count + 1, 0);
    lane_latest_.assign(problem.lane_count, no_block);
    std::uint32_t end = 0;
    for (std::uint32_t block = 0; block < count; ++block) {
        const std::uint32_t first = problem.blocks[block].first;
        const std::uint32_t lane = problem.blocks[block].lane;
        const std::uint32_t previous = std::exchange(lane_latest_[lane], block);
        const std::uint32_t started_from = previous == no_block ? 0 : previous;
        const std::uint32_t inherited_begin = conflict_ends_[started_from];
        const std::uint32_t inherited_end = previous == no_block ? 0 : conflict_ends_[previous + 1];
        const std::size_t most = std::size_t{end} + (inherited_end - inherited_begin) + (block - started_from);
        if (most > conflict_budget(count)) return false;
        if (most > conflicts_.size()) conflicts_.resize(2 * most);

        std::uint32_t* const conflicts = conflicts_.data();
        const auto consider = [&, until = problem.busy_until.data() + lane,
                               stride = problem.lane_count](std::uint32_t other) {
            if (until[other * stride] >= first) conflicts[end++] = other;
        };
        for (std::uint32_t at = inherited_begin; at < inherited_end; ++at) consider(conflicts[at]);
        for (std::uint32_t other = started_from; other < block; ++other) consider(other);
        conflict_ends_[block + 1] = end;
    }
    return true;
}

// Of two pinned blocks that are in each other's way, the later one gives up its pin.
void Packer::put_pins_first(std::span<PackedBlock> blocks) {
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        PackedBlock& block = blocks[index];
        for (std::uint32_t at = conflict_ends_[index]; at < conflict_ends_[index + 1] && block.pin != no_pin; ++at) {
            const PackedBlock& other = blocks[conflicts_[at]];
            if (other.pin < block.pin + block.size && block.pin < other.pin + other.size) block.pin = no_pin;
        }
        if (block.pin != no_pin) priorities_[index] = UINT64_MAX;
    }
}

std::uint64_t Packer::place_in_turn(std::span<PackedBlock> blocks) {
    // A frame has few different sizes, so grouping is cheaper than sorting. Equals go in order of time, which is
    // optimal when all are equal.
    tree_nodes_.reset();
    ArenaMap<std::uint64_t, FrameList<PackedBlock>> turns(tree_nodes_);
    for (std::size_t index = 0; index < blocks.size(); ++index)
        turns[priorities_[index]].append(blocks[index], tree_nodes_);

    states_.assign(blocks.size(), {});
    links_.resize(conflict_ends_.back());
    link_count_ = 0;
    taken_.resize(blocks.size());
    std::uint64_t heap_size = 0;
    for (const auto& turn : std::views::reverse(turns)) {
        for (const PackedBlock& block : turn.second) {
            const auto index = static_cast<std::uint32_t>(&block - blocks.data());
            const std::span<Range> taken = gather_taken(index);
            const std::uint64_t offset = block.pin != no_pin ? block.pin : lowest_free_offset(block, taken);
            blocks[index].offset = offset;
            states_[index].range = {offset, offset + block.size};
            heap_size = std::max(heap_size, offset + block.size);
        }
    }
    return heap_size;
}

// The ranges of the conflicting blocks that are already placed.
inline std::span<Packer::Range> Packer::gather_taken(std::uint32_t block) {
    BlockState* const states = states_.data();
    RangeLink* const links = links_.data();
    std::uint32_t link_count = link_count_;
    Range* end = taken_.data();
    for (const std::uint32_t index :
         std::span(conflicts_.data() + conflict_ends_[block], conflicts_.data() + conflict_ends_[block + 1])) {
        BlockState& other = states[index];
        if (other.range.end != 0) {
            *end++ = other.range;
        } else {
            // Only the later of two conflicting blocks lists the other, so it links its range in there.
            links[link_count] = {&states[block].range, other.later};
            other.later = &links[link_count++];
        }
    }
    link_count_ = link_count;
    for (const RangeLink* link = states[block].later; link != nullptr; link = link->next) *end++ = *link->range;
    return {taken_.data(), end};
}

// Stepping over whatever is in the way never skips a free place, in whatever order. Few ranges are quicker to go
// round again than to sort; sorted ones need only one more round.
inline std::uint64_t Packer::lowest_free_offset(const PackedBlock& block, std::span<Range> taken) {
    if (taken.size() > 16)
        std::sort(taken.begin(), taken.end(), [](const Range& a, const Range& b) { return a.begin < b.begin; });
    std::uint64_t offset = 0;
    for (std::uint64_t tried = 1; tried != offset;) {
        tried = offset;
        for (const Range& range : taken) {
            if (offset < range.end && range.begin < offset + block.size) offset = align_up(range.end, block.alignment);
        }
    }
    return offset;
}

// Blocks that end above the floor found no room low down, so they get an earlier turn in the next attempt.
std::uint64_t Packer::improve(PackingProblem& problem, std::uint64_t size, std::uint32_t attempts) {
    std::vector<PackedBlock>& blocks = problem.blocks;
    const std::uint64_t floor = peak_live(problem);
    const auto keep_offsets = [&] {
        best_offsets_.clear();
        for (const PackedBlock& block : blocks) best_offsets_.push_back(block.offset);
    };
    keep_offsets();
    for (; attempts > 0 && size > floor; --attempts) {
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            if (states_[block].range.end > floor)
                priorities_[block] = std::min(max_heap_bytes, 2 * priorities_[block] + 1);
        }
        if (const std::uint64_t tried = place_in_turn(blocks); tried < size) {
            size = tried;
            keep_offsets();
        }
    }
    for (std::size_t block = 0; block < blocks.size(); ++block) blocks[block].offset = best_offsets_[block];
    return size;
}

std::uint64_t Packer::peak_live(const PackingProblem& problem) {
    expiries_.clear();
    std::uint64_t live = 0;
    std::uint64_t peak = 0;
    for (std::uint32_t index = 0; index < problem.blocks.size(); ++index) {
        const PackedBlock& block = problem.blocks[index];
        expire_before(block.first, [&](std::uint32_t gone) { live -= problem.blocks[gone].size; });
        expire_at(block.last, index);
        live += block.size;
        peak = std::max(peak, live);
    }
    return peak;
}

}  // namespace frameloom::detail
