#include "graph/memory.hpp"

#include <algorithm>
#include <tuple>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "graph/arena_allocator.hpp"

namespace frameloom::detail {

void MemoryPlanner::place(Declarations& frame, const Lifetimes& lifetimes, const Precedence& precedence,
                          const CompileOptions& options) {
    gather_requests(lifetimes, options);
    measure(frame);
    heaps_.clear();
    slots_.assign(frame.alias_group_count, {});
    latest_heirs_.assign(frame.resources.size(), nullptr);
    for (Request *begin = requests_.begin(), *end = begin; begin != requests_.end(); begin = end) {
        while (end != requests_.end() && end->memory_class == begin->memory_class) ++end;
        std::span<Request> rest(begin, end);
        while (!rest.empty()) rest = add_heap(frame, rest, lifetimes, precedence, options);
    }
}

std::span<MemoryPlanner::Request> MemoryPlanner::add_heap(Declarations& frame, std::span<Request> requests,
                                                          const Lifetimes& lifetimes, const Precedence& precedence,
                                                          const CompileOptions& options) {
    for (const Request& request : requests)
        request.resource->placement.heap = static_cast<std::uint32_t>(heaps_.size());
    HeapInfo heap{.memory_class = requests.front().memory_class};
    heap.size = options.memory == MemoryMode::heap
                    ? pack(frame, requests, lifetimes, precedence, options.placement_attempts)
                    : lay_end_to_end(requests, options.memory == MemoryMode::slots);

    std::span<Request> kept = requests;
    if (heap.size > options.max_heap_size) {
        // Something always lies at offset 0, so every heap takes at least one.
        const auto order = [&](const Request& request) {
            const Placement& place = request.resource->placement;
            return std::pair(place.offset > 0 && place.offset + place.size > options.max_heap_size, request.rank);
        };
        std::ranges::sort(requests, {}, order);
        kept = {requests.begin(), std::ranges::find_if(requests, [&](const Request& one) { return order(one).first; })};
        heap.size = 0;
        for (const Request& request : kept) {
            heap.size = std::max(heap.size, request.resource->placement.offset + request.resource->placement.size);
        }
    }
    for (const Request& request : kept) heap.alignment = std::max(heap.alignment, request.alignment);
    find_takeovers(frame, kept);
    heaps_.push_back(heap);
    return requests.subspan(kept.size());
}

// Leaves the requests sorted by class, and within a class by first use.
void MemoryPlanner::gather_requests(const Lifetimes& lifetimes, const CompileOptions& options) {
    requests_.clear();
    if (!options.memory_requirements) return;
    std::uint64_t total = 0;
    for (ResourceInfo* resource : lifetimes.transients()) {
        const MemoryRequirements needs = options.memory_requirements(*resource);
        if (needs.size == 0) continue;
        if (!is_power_of_two(needs.alignment)) {
            throw Error(ErrorCode::invalid_argument, concat("'", resource->name, "' needs the alignment ",
                                                            needs.alignment, ", which is no power of two"));
        }
        if (!add_within_limit(total, needs.size, needs.alignment)) {
            throw Error(ErrorCode::limit_exceeded,
                        concat("the transients up to '", resource->name, "' need more than 2^62 bytes"));
        }
        resource->placement.size = needs.size;
        requests_.add({resource, needs.alignment, needs.memory_class, static_cast<std::uint32_t>(requests_.size())});
    }
    const auto goes_first = [](const Request& a, const Request& b) {
        return std::tie(a.memory_class, a.rank) < std::tie(b.memory_class, b.rank);
    };
    if (!std::is_sorted(requests_.begin(), requests_.end(), goes_first)) {
        std::sort(requests_.begin(), requests_.end(), goes_first);
    }
}

void MemoryPlanner::measure(const Declarations& frame) {
    live_changes_.assign(frame.passes.size() + 1, 0);
    std::uint64_t total = 0;
    for (const Request& request : requests_) {
        const ResourceInfo& resource = *request.resource;
        live_changes_[index_of(resource.uses.front().pass)] += resource.placement.size;
        live_changes_[index_of(resource.uses.back().pass) + 1] -= resource.placement.size;
        total += resource.placement.size;
    }
    std::uint64_t live = 0;
    std::uint64_t peak = 0;
    for (const std::uint64_t change : live_changes_) peak = std::max(peak, live += change);
    unshared_bytes_ = total;
    peak_live_bytes_ = peak;
}

// Every use of a resource follows its first, so memory is free for a newcomer once the last use on every queue
// happens before the newcomer's first pass.
std::uint64_t MemoryPlanner::pack(const Declarations& frame, std::span<const Request> requests,
                                  const Lifetimes& lifetimes, const Precedence& precedence, std::uint32_t attempts) {
    const std::size_t lanes = precedence.queue_count();
    problem_.lane_count = lanes;
    problem_.blocks.resize(requests.size());
    problem_.busy_until.assign(requests.size() * lanes, 0);
    for (std::size_t index = 0; index < requests.size(); ++index) {
        const ResourceInfo& resource = *requests[index].resource;
        const PassId first = resource.uses.front().pass;
        problem_.blocks[index] = {.size = resource.placement.size,
                                  .alignment = requests[index].alignment,
                                  .first = static_cast<std::uint32_t>(first),
                                  .last = static_cast<std::uint32_t>(resource.uses.back().pass),
                                  .lane = static_cast<std::uint32_t>(frame[first].queue)};
        std::uint32_t* busy_until = &problem_.busy_until[index * lanes];
        for (const PassId last : lifetimes.last_passes(resource.id)) {
            if (last == PassId::none) continue;
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                busy_until[lane] = std::max(busy_until[lane], precedence.concurrent_until(last, lane));
            }
        }
    }
    const std::uint64_t size = packer_.pack(problem_, attempts);
    for (std::size_t index = 0; index < requests.size(); ++index) {
        requests[index].resource->placement.offset = problem_.blocks[index].offset;
    }
    return size;
}

std::uint64_t MemoryPlanner::lay_end_to_end(std::span<const Request> requests, bool share_slots) {
    const auto slot_of = [&](const ResourceInfo& resource) {
        const bool has_slot = share_slots && resource.alias_group != AliasGroupId::none;
        return has_slot ? &slots_[index_of(resource.alias_group)] : nullptr;
    };
    for (const Request& request : requests) {
        Slot* slot = slot_of(*request.resource);
        if (slot == nullptr) continue;
        const Placement& placement = request.resource->placement;
        if (slot->heap != placement.heap) *slot = {.heap = placement.heap};
        slot->size = std::max(slot->size, placement.size);
        slot->alignment = std::max(slot->alignment, request.alignment);
    }
    std::uint64_t end = 0;
    for (const Request& request : requests) {
        Slot own{.size = request.resource->placement.size, .alignment = request.alignment};
        Slot* shared = slot_of(*request.resource);
        Slot& slot = shared != nullptr ? *shared : own;
        if (!std::exchange(slot.is_placed, true)) {
            slot.offset = align_up(end, slot.alignment);
            end = slot.offset + slot.size;
        }
        request.resource->placement.offset = slot.offset;
    }
    return end;
}

// Paints each resource over a map of the heap, in order of first use, and notes what it paints over.
void MemoryPlanner::find_takeovers(Declarations& frame, std::span<const Request> requests) {
    // From each offset up to the next, the latest holder.
    ArenaMap<std::uint64_t, const ResourceInfo*> holders(frame.arena);
    holders.emplace(0, nullptr);
    holders.emplace(UINT64_MAX, nullptr);
    for (const Request& request : requests) {
        ResourceInfo& heir = *request.resource;
        const auto note = [&](const ResourceInfo* old) {
            if (old != nullptr && std::exchange(latest_heirs_[index_of(old->id)], &heir) != &heir) {
                heir.takes_over.append(*old, frame.arena);
            }
        };
        const std::uint64_t begin = heir.placement.offset;
        const std::uint64_t end = begin + heir.placement.size;
        auto above = holders.upper_bound(begin);
        const auto start = std::prev(above);
        const ResourceInfo* under = start->second;
        note(under);
        if (start->first == begin) {
            start->second = &heir;
        } else {
            holders.emplace_hint(above, begin, &heir);
        }
        for (; above->first < end; above = holders.erase(above)) note(under = above->second);
        if (above->first != end) holders.emplace_hint(above, end, under);
    }
}

// The order is transitive, so it is enough to compare each member with the one before it.
void MemoryPlanner::check_alias_groups(const Declarations& frame, const Lifetimes& lifetimes,
                                       const Precedence& precedence) {
    latest_members_.assign(frame.alias_group_count, nullptr);
    for (const ResourceInfo* member : lifetimes.transients()) {
        if (member->alias_group == AliasGroupId::none) continue;
        const ResourceInfo* before = std::exchange(latest_members_[index_of(member->alias_group)], member);
        if (before == nullptr) continue;
        const PassInfo& first = frame[member->uses.front().pass];
        for (const PassId last : lifetimes.last_passes(before->id)) {
            if (last == PassId::none || precedence.happens_before(last, first)) continue;
            throw Error(ErrorCode::alias_overlap,
                        concat("'", before->name, "' and '", member->name, "' are in one alias group, but pass '",
                               frame[last].name, "' may still use '", before->name, "' when pass '", first.name,
                               "' writes '", member->name, "'; put them in different groups"));
        }
    }
}

}  // namespace frameloom::detail
