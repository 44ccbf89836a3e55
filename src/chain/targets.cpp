#include "chain/targets.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "frameloom/graph/placement.hpp"

namespace frameloom {
namespace {

auto shape_key(const Shape& shape) {
    return std::tuple(shape.extent.width, shape.extent.height, shape.format, shape.mips);
}

// A target that nobody reads is still alive while it is written.
std::size_t last_alive(const Plan& plan, std::size_t pass) {
    return std::max<std::int64_t>(static_cast<std::int64_t>(pass), plan.passes[pass].last_consumer);
}

std::vector<MemoryBlock> target_blocks(const Plan& plan) {
    std::vector<MemoryBlock> blocks;
    for (std::uint32_t index = 0; index < plan.passes.size(); ++index) {
        const Slot& slot = plan.slots[plan.passes[index].slot];
        blocks.push_back({.size = slot.bytes(),
                          .first = slot.persistent ? 0 : index,
                          .last = static_cast<std::uint32_t>(last_alive(plan, index))});
    }
    return blocks;
}

}  // namespace

void find_last_consumers(Plan& plan) {
    const int count = static_cast<int>(plan.passes.size());
    for (int reader = 0; reader < count; ++reader) {
        for (const PlannedInput& input : plan.passes[reader].inputs) {
            if (input.pass) plan.passes[*input.pass].last_consumer = reader;
        }
    }
    // The host reads the output and the next frame reads what persists, both after every pass.
    plan.passes.back().last_consumer = count;
    for (PlannedPass& pass : plan.passes) {
        if (pass.spec.persistent) pass.last_consumer = count;
    }
}

void pack_slots(Plan& plan) {
    std::map<decltype(shape_key({})), std::set<std::size_t>> free_slots;
    std::vector<std::vector<std::size_t>> freed_after(plan.passes.size() + 1);
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        PlannedPass& pass = plan.passes[index];
        std::set<std::size_t>& fitting = free_slots[shape_key(pass.shape)];
        if (pass.spec.persistent || fitting.empty()) {
            pass.slot = plan.slots.size();
            plan.slots.push_back({.shape = pass.shape, .persistent = pass.spec.persistent});
        } else {
            pass.slot = fitting.extract(fitting.begin()).value();
        }
        plan.slots[pass.slot].passes.push_back(index);
        freed_after[last_alive(plan, index)].push_back(pass.slot);
        for (const std::size_t slot : freed_after[index]) free_slots[shape_key(plan.slots[slot].shape)].insert(slot);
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

    // Packing is a heuristic, so the slots laid end to end can beat it.
    const HeapLayout packed = place_blocks(target_blocks(plan));
    bytes.peak_live = packed.peak_live_bytes;
    bytes.heap = std::min(packed.size, bytes.planned);
    if (packed.size >= bytes.planned) return;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) plan.passes[index].offset = packed.offsets[index];
}

}  // namespace frameloom
