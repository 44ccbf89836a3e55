#include "frameloom/graph/placement.hpp"

#include <random>

#include "graph/fixture.hpp"

namespace frameloom::test {
namespace {

using Blocks = std::vector<MemoryBlock>;

// Checks a layout against the definition, position by position.
HeapLayout place_and_check(const Blocks& blocks, const PlacementOptions& options = {}) {
    HeapLayout layout = place_blocks(blocks, options);
    std::map<std::uint32_t, std::map<std::uint64_t, std::uint64_t>> live_at_starts;  // offset to size
    for (const MemoryBlock& block : blocks) live_at_starts[block.first];
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const MemoryBlock& block = blocks[index];
        EXPECT_EQ(layout.offsets[index] % block.alignment, 0U);
        for (auto at = live_at_starts.find(block.first); at != live_at_starts.upper_bound(block.last); ++at) {
            EXPECT_TRUE(block.size == 0 || at->second.emplace(layout.offsets[index], block.size).second);
        }
    }
    std::uint64_t peak = 0;
    for (const auto& [position, live] : live_at_starts) {
        std::uint64_t end = 0;
        std::uint64_t total = 0;
        for (const auto& [offset, size] : live) {
            EXPECT_GE(offset, end) << "at " << position;
            end = offset + size;
            total += size;
        }
        EXPECT_LE(end, layout.size);
        peak = std::max(peak, total);
    }
    EXPECT_EQ(layout.peak_live_bytes, peak);
    return layout;
}

Blocks random_blocks(std::uint32_t seed, std::size_t count, std::uint32_t positions, std::uint32_t longest) {
    std::mt19937 random(seed);
    Blocks blocks;
    while (blocks.size() < count) {
        const auto first = static_cast<std::uint32_t>(random() % positions);
        blocks.push_back({.size = random() % 1000,
                          .alignment = std::uint64_t{1} << random() % 5,
                          .first = first,
                          .last = first + static_cast<std::uint32_t>(random() % longest)});
    }
    return blocks;
}

TEST(PlaceBlocks, BlocksThatMeetAtOnePositionDoNotShare) {
    EXPECT_EQ(place_and_check({{.size = 5, .first = 0, .last = 1}, {.size = 3, .first = 1, .last = UINT32_MAX}}).size,
              8U);
    EXPECT_EQ(place_and_check({{.size = 5, .first = 0, .last = 1}, {.size = 3, .first = 2, .last = 2}}).size, 5U);
    EXPECT_EQ(place_and_check({}).size, 0U);
}

TEST(PlaceBlocks, FurtherAttemptsNeverMakeTheHeapLargerAndOftenSmaller) {
    int improved = 0;
    for (std::uint32_t seed = 0; seed < 50; ++seed) {
        const Blocks blocks = random_blocks(seed, 40, 40, 8);
        const std::uint64_t once = place_and_check(blocks, {.attempts = 1}).size;
        const std::uint64_t best = place_and_check(blocks).size;
        EXPECT_LE(best, once);
        improved += best < once ? 1 : 0;
    }
    EXPECT_GT(improved, 25);
}

TEST(PlaceBlocks, ACrowdStaysNearThePeak) {
    const HeapLayout layout = place_and_check(random_blocks(1, 5000, 40, 16));
    EXPECT_LE(layout.size * 10, layout.peak_live_bytes * 11);
}

TEST(PlaceBlocks, ABloomPyramidNeedsNoMoreThanItsPeak) {
    constexpr std::uint32_t levels = 6;
    const auto bytes = [](std::uint32_t level) { return std::uint64_t{8} * (3840 >> level) * (2160 >> level); };
    Blocks blocks{{.size = bytes(0), .first = 2 * levels - 1, .last = 2 * levels}};
    for (std::uint32_t level = 1; level <= levels; ++level) {
        const std::uint32_t up = 2 * levels - 1 - level;  // the pass that reads this level on the way back
        blocks.push_back({.size = bytes(level), .first = level - 1, .last = level == levels ? level : up});
        if (level < levels) blocks.push_back({.size = bytes(level), .first = up, .last = up + 1});
    }
    const HeapLayout layout = place_and_check(blocks);
    EXPECT_EQ(layout.size, layout.peak_live_bytes);
}

TEST(PlaceBlocks, BadBlocksAreRefused) {
    const auto placing = [](MemoryBlock block) { return [block] { (void)place_blocks(Blocks{block, block}); }; };
    EXPECT_TRUE(is_refused(placing({.size = 1, .alignment = 0}), ErrorCode::invalid_argument));
    EXPECT_TRUE(is_refused(placing({.size = 1, .first = 2, .last = 1}), ErrorCode::invalid_argument));
    EXPECT_TRUE(is_refused(placing({.size = std::uint64_t{1} << 62}), ErrorCode::limit_exceeded));
}

}  // namespace
}  // namespace frameloom::test
