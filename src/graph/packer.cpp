#include "graph/packer.hpp"

#include <algorithm>

namespace frameloom::detail {
namespace {

constexpr std::uint32_t no_block = UINT32_MAX;

// Enough for any 512 blocks, and for any number with about 48 alive at a time.
constexpr std::size_t rival_budget(std::size_t block_count) {
    return 48 * block_count + 512 * 512 / 2;
}

}  // namespace

std::uint64_t Packer::pack(PackingProblem& problem, std::uint32_t attempts) {
    if (!find_rivals(problem)) {
        std::uint64_t size = 0;
        for (std::uint32_t lane = 0; lane < problem.lane_count; ++lane) size = sweep_lane(problem, lane, size);
        return size;
    }
    turns_.resize(problem.blocks.size());
    for (std::uint32_t block = 0; block < turns_.size(); ++block) turns_[block] = {problem.blocks[block].size, block};
    sort_turns();
    const std::uint64_t size = place_in_turn(problem.blocks);
    return attempts > 1 ? improve(problem, size, attempts - 1) : size;
}

// A block's rivals are among those of the lane's previous block, that block, and all that have started since.
// Returns false if there are too many.
bool Packer::find_rivals(const PackingProblem& problem) {
    const std::size_t count = problem.blocks.size();
    rival_ends_.assign(count + 1, 0);
    lane_latest_.assign(problem.lane_count, no_block);
    std::uint32_t end = 0;
    for (std::uint32_t block = 0; block < count; ++block) {
        const std::uint32_t first = problem.blocks[block].first;
        const std::uint32_t lane = problem.blocks[block].lane;
        const std::uint32_t previous = std::exchange(lane_latest_[lane], block);
        const std::uint32_t started_from = previous == no_block ? 0 : previous;
        const std::uint32_t inherited_begin = rival_ends_[started_from];
        const std::uint32_t inherited_end = previous == no_block ? 0 : rival_ends_[previous + 1];
        const std::size_t most = std::size_t{end} + (inherited_end - inherited_begin) + (block - started_from);
        if (most > rival_budget(count)) return false;
        if (most > rivals_.size()) rivals_.resize(2 * most);

        const auto consider = [&, rivals = rivals_.data(), until = problem.busy_until.data() + lane,
                               stride = problem.lane_count](std::uint32_t other) {
            if (until[other * stride] >= first) rivals[end++] = other;
        };
        for (std::uint32_t at = inherited_begin; at < inherited_end; ++at) consider(rivals_[at]);
        for (std::uint32_t other = started_from; other < block; ++other) consider(other);
        rival_ends_[block + 1] = end;
    }
    return true;
}

// Equals go in order of time, which is optimal when all are equal.
void Packer::sort_turns() {
    std::sort(turns_.begin(), turns_.end(), [](const Turn& a, const Turn& b) {
        return a.priority != b.priority ? a.priority > b.priority : a.block < b.block;
    });
}

std::uint64_t Packer::place_in_turn(std::span<PackedBlock> blocks) {
    ranges_.assign(blocks.size(), {});
    first_notices_.assign(blocks.size(), no_block);
    notices_.resize(rival_ends_.back());
    taken_.resize(blocks.size());
    std::uint32_t notice_count = 0;
    std::uint64_t heap_size = 0;
    for (const Turn& turn : turns_) {
        const std::uint32_t index = turn.block;
        Range* taken_end = taken_.data();
        for (const std::uint32_t rival :
             std::span(rivals_.data() + rival_ends_[index], rivals_.data() + rival_ends_[index + 1])) {
            if (ranges_[rival].end != 0) {
                *taken_end++ = ranges_[rival];
            } else {
                // Only the later of two rivals knows the other, so it leaves word.
                notices_[notice_count] = {index, std::exchange(first_notices_[rival], notice_count)};
                ++notice_count;
            }
        }
        for (std::uint32_t at = first_notices_[index]; at != no_block; at = notices_[at].next) {
            *taken_end++ = ranges_[notices_[at].block];
        }
        std::sort(taken_.data(), taken_end, [](const Range& a, const Range& b) { return a.begin < b.begin; });

        PackedBlock& block = blocks[index];
        std::uint64_t offset = 0;
        for (const Range* taken = taken_.data(); taken != taken_end && taken->begin < offset + block.size; ++taken) {
            offset = std::max(offset, align_up(taken->end, block.alignment));
        }
        block.offset = offset;
        ranges_[index] = {offset, offset + block.size};
        heap_size = std::max(heap_size, offset + block.size);
    }
    return heap_size;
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
        for (Turn& turn : turns_) {
            if (ranges_[turn.block].end > floor) turn.priority = std::min(max_heap_bytes, 2 * turn.priority + 1);
        }
        sort_turns();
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
