#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "frameloom/chain/recipe.hpp"

namespace frameloom {

/// The most passes that a chain may have.
inline constexpr std::size_t max_chain_passes = 16'384;

/// The most texels that an input or a target may have on either side. A device may allow fewer.
inline constexpr std::uint32_t max_image_side = 32'768;

/// The most numbers that a chain's passes may receive, all added up.
inline constexpr std::size_t max_chain_numbers = 1'000'000;

/// A sampler with what it reads looked up.
struct PlannedInput : PassInput {
    std::optional<std::size_t> pass;  ///< The index of `from`, unless that is an "@" name.
};

/// A pass with its target, its inputs and its lifetime worked out.
struct PlannedPass {
    PassSpec spec;
    Shape shape;
    std::vector<PlannedInput> inputs;  ///< The source first, as "sourceTex".
    Values values;                     ///< Settings over `spec.push` over the owner's parameters.
    int last_consumer = -1;            ///< -1 if nobody reads it; the pass count if it is the output or persistent.
    std::size_t slot = 0;
    std::uint64_t offset = 0;  ///< In a heap of `PlanBytes::heap` bytes.
};

/// A target that passes take turns to write, or the pair of one persistent pass.
struct Slot {
    Shape shape;
    std::vector<std::size_t> passes;
    bool persistent = false;

    [[nodiscard]] std::uint32_t images() const { return persistent ? 2 : 1; }
    [[nodiscard]] std::uint64_t bytes() const { return shape.bytes() * images(); }
};

/// Texel bytes of the targets, unaligned, unread passes included.
struct PlanBytes {
    std::uint64_t naive = 0;      ///< A target like the input for every pass.
    std::uint64_t unshared = 0;   ///< A target of its own shape for every pass.
    std::uint64_t planned = 0;    ///< The slots.
    std::uint64_t heap = 0;       ///< The targets packed in one heap.
    std::uint64_t peak_live = 0;  ///< The most that is alive during any one pass: the floor.
};

/// A chain with every size, format, reference and lifetime worked out.
struct Plan {
    Shape input;
    std::vector<PlannedPass> passes;
    std::vector<Slot> slots;
    PlanBytes bytes;
    Textures textures;
    std::vector<SkippedPass> skipped;

    [[nodiscard]] const PlannedPass& output() const { return passes.back(); }
    /// The pass of that name, or null.
    [[nodiscard]] const PlannedPass* find(std::string_view name) const;
    [[nodiscard]] std::vector<const PlannedPass*> passes_on(std::size_t slot) const;
    [[nodiscard]] std::vector<const PlannedPass*> persistent_passes() const;
    [[nodiscard]] std::vector<const PlannedPass*> history_passes() const;
};

/// Makes the recipe's passes and plans them. A pure function.
/// `settings` are what `--set` gives: a parameter or push value by "NAME", or by "OWNER.NAME" for one chain or pass.
/// Where two settings reach the same value, a pass's wins over a chain's, and that over one without OWNER.
/// Throws `invalid_chain` or `limit_exceeded` naming the pass, and `invalid_argument` for an empty input or a
/// setting that is unknown, ambiguous, of the wrong type or out of range.
[[nodiscard]] Plan plan_chain(const Recipe& recipe, const ChainInputs& inputs, const Values& settings = {});

}  // namespace frameloom
