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

/// The most frames that a read may go back.
inline constexpr std::uint32_t max_frames_back = 64;

/// The most bytes that one resource may have. A device may allow fewer.
inline constexpr std::uint64_t max_resource_bytes = std::uint64_t{1} << 32;

/// A sampler with what it reads looked up.
struct PlannedInput : PassInput {
    std::optional<std::size_t> pass;                     ///< The index of `from`, unless that is an "@" name.
    std::optional<std::size_t> resource = std::nullopt;  ///< Its index, if it is a resource or a texture.
    std::uint32_t age = 0;                               ///< How many frames back it reads, whichever field says so.
    std::uint32_t levels = 1;  ///< The mips that the sampler sees. An external of unknown shape shows all that it has.
};

/// A bound value with its size worked out.
struct PlannedValue : BoundValue {
    Extent extent;  ///< For the two meanings that are sizes.
};

/// A pass with its target, its inputs and its lifetime worked out.
struct PlannedPass {
    PassSpec spec;  ///< Persistent also if it is read some frames back.
    Shape shape;
    std::vector<PlannedInput> inputs;  ///< The source first, as "sourceTex".
    Values values;                     ///< Settings over `spec.push` over the owner's parameters.
    int last_consumer = -1;            ///< -1 if nobody reads it; the pass count if it is the output or persistent.
    std::size_t slot = 0;
    std::uint64_t offset = 0;  ///< In a heap of `PlanBytes::heap` bytes.
    Encoding encoding;
    std::vector<std::size_t> storage;  ///< The resource of each of `spec.storage`.
    std::vector<PlannedValue> bound;   ///< One for each of `spec.bind`.
};

/// A resource or a texture with its size and its lifetime worked out.
struct PlannedResource {
    ResourceSpec spec;
    Shape shape;              ///< Of an image, a slice or a face.
    std::uint64_t bytes = 0;  ///< Of one copy, with all its slices and mips.
    bool is_texture = false;  ///< No pass has it as storage, so it never changes.
    std::uint32_t frames_kept =
        0;                ///< Earlier frames that it has a copy for; at least one if it is persistent storage.
    int first_user = -1;  ///< The first and the last pass that reads or writes it; -1 if none does.
    int last_user = -1;
    std::uint64_t offset = 0;  ///< As for a pass. A texture has none.

    /// Its bytes without mips, as one picture: slices or faces lie one below the other, and a buffer is a row of r32f.
    [[nodiscard]] Shape as_picture() const;
};

/// A target that passes take turns to write, or the targets of one persistent pass.
struct Slot {
    Shape shape;
    std::vector<std::size_t> passes;
    bool persistent = false;
    std::uint32_t frames_kept = 1;  ///< If it is persistent: the earlier frames that it holds.

    [[nodiscard]] std::uint32_t images() const { return persistent ? frames_kept + 1 : 1; }
    [[nodiscard]] std::uint64_t bytes() const { return shape.bytes() * images(); }
};

/// Texel bytes of the targets and the storage, unaligned, unread passes included. They are estimates, as slots and
/// offsets are: a plan knows no shader, and on a device what nobody reads is culled and fusion removes targets.
struct PlanBytes {
    std::uint64_t naive = 0;      ///< A target like the input for every pass.
    std::uint64_t unshared = 0;   ///< A target of its own shape for every pass.
    std::uint64_t planned = 0;    ///< The slots, and the storage.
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
    std::vector<PlannedResource> resources;  ///< The chain's own, then its textures.
    Encoding input_encoding;
    std::vector<std::string> notes;

    [[nodiscard]] const PlannedPass& output() const { return passes.back(); }
    /// The pass of that name, or null.
    [[nodiscard]] const PlannedPass* find(std::string_view name) const;
    [[nodiscard]] std::vector<const PlannedPass*> passes_on(std::size_t slot) const;
    [[nodiscard]] std::vector<const PlannedPass*> persistent_passes() const;
    [[nodiscard]] std::vector<const PlannedPass*> history_passes() const;
};

/// Makes the recipe's passes and plans them. A pure function. Where passes want earlier frames or mips of an image
/// that the host supplies, such as "@input", the plan begins with a pass that copies it, such as "input_copy".
/// `settings` are what `--set` gives: a parameter or push value by "NAME", or by "OWNER.NAME" for one chain or pass.
/// Where two settings reach the same value, a pass's wins over a chain's, and that over one without OWNER.
/// Throws `invalid_chain` or `limit_exceeded` naming the pass, and `invalid_argument` for an empty input or a
/// setting that is unknown, ambiguous, of the wrong type or out of range.
[[nodiscard]] Plan plan_chain(const Recipe& recipe, const ChainInputs& inputs, const Values& settings = {});

}  // namespace frameloom
