#include "chain/liveness.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <tuple>

namespace frameloom {
namespace {

template <class Item>
using SmallestFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

auto shape_key(const Shape& shape) {
    return std::tuple(shape.extent.width, shape.extent.height, shape.format, shape.mips);
}

}  // namespace

std::vector<PassLife> find_liveness(std::span<const PassUse> passes) {
    std::vector<PassLife> lives(passes.size());
    for (std::size_t index = passes.size(); index-- > 0;) {
        const PassUse& pass = passes[index];
        PassLife& life = lives[index];
        if (pass.is_kept) life.last_reader = static_cast<int>(passes.size());
        life.runs = life.runs || pass.must_run || life.last_reader >= 0;
        if (!life.runs) continue;
        for (const std::size_t needed : pass.needs) lives[needed].runs = true;
        for (const std::size_t read : pass.reads) {
            lives[read].last_reader = std::max(lives[read].last_reader, static_cast<int>(index));
        }
    }
    return lives;
}

std::vector<std::size_t> assign_slots(std::span<const TargetSpan> targets) {
    std::map<decltype(shape_key({})), SmallestFirst<std::size_t>> free_slots;
    SmallestFirst<std::pair<std::size_t, std::size_t>> alive;  // Each target's last position, and its index.
    std::vector<std::size_t> slots;
    std::size_t slot_count = 0;
    for (const TargetSpan& target : targets) {
        for (; !alive.empty() && alive.top().first < target.first; alive.pop()) {
            const std::size_t ended = alive.top().second;
            free_slots[shape_key(targets[ended].shape)].push(slots[ended]);
        }
        if (!target.alone) alive.emplace(target.last, slots.size());
        SmallestFirst<std::size_t>& fitting = free_slots[shape_key(target.shape)];
        if (target.alone || fitting.empty()) {
            slots.push_back(slot_count++);
        } else {
            slots.push_back(fitting.top());
            fitting.pop();
        }
    }
    return slots;
}

}  // namespace frameloom
