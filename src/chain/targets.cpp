#include "chain/targets.hpp"

#include <algorithm>

#include "frameloom/graph/placement.hpp"

#include "chain/liveness.hpp"
#include "chain/resources.hpp"

namespace frameloom {
namespace {

// A target that nobody reads is still alive while it is written.
std::uint32_t last_alive(const Plan& plan, std::size_t pass) {
    return std::max(static_cast<int>(pass), plan.passes[pass].last_consumer);
}

// The mips that a reader sees without asking.
std::uint32_t declared_mips(const Plan& plan, const PlannedInput& input, const ChainInputs& inputs) {
    if (input.pass) return std::min(plan.passes[*input.pass].spec.mips, plan.passes[*input.pass].shape.mips);
    if (input.resource) return 1;
    return input.from == chain_input ? inputs.input.mips : inputs.externals.at(input.from).value_or(Shape{}).mips;
}

std::uint64_t bytes_of_all_copies(const PlannedResource& resource) {
    return resource.is_texture ? 0 : resource.bytes * (resource.frames_kept + 1);
}

// The passes' targets, then the storage.
std::vector<MemoryBlock> memory_blocks(const Plan& plan) {
    const auto count = static_cast<std::uint32_t>(plan.passes.size());
    std::vector<MemoryBlock> blocks;
    for (std::uint32_t index = 0; index < count; ++index) {
        const Slot& slot = plan.slots[plan.passes[index].slot];
        blocks.push_back({.size = slot.bytes(), .first = slot.persistent ? 0 : index, .last = last_alive(plan, index)});
    }
    for (const PlannedResource& resource : plan.resources) {
        if (resource.is_texture) continue;
        const bool lasts = resource.spec.persistent;
        blocks.push_back({.size = bytes_of_all_copies(resource),
                          .first = lasts ? 0 : static_cast<std::uint32_t>(resource.first_user),
                          .last = lasts ? count : static_cast<std::uint32_t>(resource.last_user)});
    }
    return blocks;
}

}  // namespace

void provide_mips(Plan& plan, const ChainInputs& inputs) {
    for (PlannedPass& reader : plan.passes) {
        for (PlannedInput& input : reader.inputs) {
            input.levels = declared_mips(plan, input, inputs);
            if (input.mips && input.pass) {
                Shape& shape = plan.passes[*input.pass].shape;
                input.levels = shape.mips = full_mip_count(shape.extent);
            } else if (input.mips && input.resource) {
                input.levels = give_all_mips(plan.resources[*input.resource], reader.spec);
            }
        }
    }
}

void find_last_consumers(Plan& plan) {
    std::vector<PassUse> uses(plan.passes.size());
    for (std::size_t reader = 0; reader < uses.size(); ++reader) {
        for (const PlannedInput& input : plan.passes[reader].inputs) {
            if (!input.pass) continue;
            uses[reader].reads.push_back(*input.pass);
            plan.passes[*input.pass].spec.persistent |= input.age > 0;
        }
    }
    // The host reads the output and the next frame reads what persists, both after every pass.
    for (std::size_t pass = 0; pass < uses.size(); ++pass) {
        uses[pass].must_run = true;
        uses[pass].is_kept = plan.passes[pass].spec.persistent || pass + 1 == uses.size();
    }
    const std::vector<PassLife> lives = find_liveness(uses);
    for (std::size_t pass = 0; pass < lives.size(); ++pass) plan.passes[pass].last_consumer = lives[pass].last_reader;
}

void pack_slots(Plan& plan) {
    std::vector<TargetSpan> targets;
    targets.reserve(plan.passes.size());
    for (const PlannedPass& pass : plan.passes) {
        targets.push_back({pass.shape, targets.size(), last_alive(plan, targets.size()), pass.spec.persistent});
    }
    const std::vector<std::size_t> slots = assign_slots(targets);
    for (std::size_t index = 0; index < slots.size(); ++index) {
        PlannedPass& pass = plan.passes[index];
        pass.slot = slots[index];
        if (pass.slot == plan.slots.size())
            plan.slots.push_back({.shape = pass.shape, .persistent = pass.spec.persistent});
        plan.slots[pass.slot].passes.push_back(index);
    }
    for (const PlannedPass& reader : plan.passes) {
        for (const PlannedInput& input : reader.inputs) {
            if (!input.pass) continue;
            std::uint32_t& kept = plan.slots[plan.passes[*input.pass].slot].frames_kept;
            kept = std::max(kept, input.age);
        }
    }
}

void place_targets(Plan& plan) {
    PlanBytes& bytes = plan.bytes;
    for (const Slot& slot : plan.slots) {
        for (const std::size_t index : slot.passes) plan.passes[index].offset = bytes.planned;
        bytes.planned += slot.bytes();
        bytes.unshared += slot.bytes() * slot.passes.size();
    }
    bytes.naive = Shape{plan.input.extent, plan.input.format}.bytes() * plan.passes.size();
    for (PlannedResource& resource : plan.resources) {
        if (!resource.is_texture) resource.offset = bytes.planned;
        for (std::uint64_t* total : {&bytes.naive, &bytes.unshared, &bytes.planned})
            *total += bytes_of_all_copies(resource);
    }

    // Packing is a heuristic, so the slots laid end to end can beat it.
    const HeapLayout packed = place_blocks(memory_blocks(plan));
    bytes.peak_live = packed.peak_live_bytes;
    bytes.heap = std::min(packed.size, bytes.planned);
    if (packed.size >= bytes.planned) return;
    auto offset = packed.offsets.begin();
    for (PlannedPass& pass : plan.passes) pass.offset = *offset++;
    for (PlannedResource& resource : plan.resources) {
        if (!resource.is_texture) resource.offset = *offset++;
    }
}

}  // namespace frameloom
