#include "graph/memory.hpp"

#include <algorithm>
#include <tuple>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "graph/arena_allocator.hpp"

namespace frameloom::detail {

bool MemoryPlanner::ask_for_needs(const Declarations& frame, const Lifetimes& lifetimes, const CompileOptions& options,
                                  bool has_same_shape) {
    const auto kept = options.memory == MemoryMode::heap ? options.kept_heaps : std::span<const HeapInfo>();
    bool is_same = has_same_shape && std::ranges::equal(kept_heaps_, kept);
    kept_heaps_.assign(kept.begin(), kept.end());
    needs_.resize(frame.resources.size());
    std::uint64_t total = 0;
    for (const ResourceInfo* resource : lifetimes.transients()) {
        const auto needs = options.memory_requirements ? options.memory_requirements(*resource) : MemoryRequirements{};
        MemoryRequirements& known = needs_[index_of(resource->id)];
        is_same = is_same && needs == known;
        known = needs;
        if (needs.size == 0) continue;
        if (!is_power_of_two(needs.alignment)) {
            throw Error(ErrorCode::invalid_argument, concat("'", resource->name, "' needs the alignment ",
                                                            needs.alignment, ", which is no power of two"));
        }
        if (!add_within_limit(total, needs.size, needs.alignment)) {
            throw Error(ErrorCode::limit_exceeded,
                        concat("the transients up to '", resource->name, "' need more than 2^62 bytes"));
        }
    }
    return is_same;
}

void MemoryPlanner::place(const Inputs& inputs, const CompileOptions& options) {
    gather_requests(inputs.lifetimes);
    measure(inputs.frame);
    heaps_.clear();
    slots_.assign(inputs.frame.alias_group_count, {});
    latest_heirs_.assign(inputs.frame.resources.size(), nullptr);
    std::span<Request> left(requests_.begin(), requests_.end());
    while (heaps_.size() < kept_heaps_.size()) left = fill_kept_heap(inputs, left);
    while (!left.empty()) left = add_heap(inputs, left, options);
}

// Takes those that lay in this heap, and what fits around them of those that lay in no later one.
std::span<MemoryPlanner::Request> MemoryPlanner::fill_kept_heap(const Inputs& inputs, std::span<Request> requests) {
    const std::size_t number = heaps_.size();
    const HeapInfo& heap = kept_heaps_[number];
    const auto lay_in = [&](const Request& request) -> std::size_t {
        const MemoryRequirements& needs = needs_[index_of(request.resource->id)];
        const Placement& place = needs.earlier;
        const bool is_good = place.size == needs.size && place.heap < kept_heaps_.size() &&
                             place.offset % needs.alignment == 0 && place.offset < kept_heaps_[place.heap].size;
        return is_good ? place.heap : SIZE_MAX;
    };
    const auto stays_out = [&](const Request& request) {
        return request.memory_class != heap.memory_class || request.alignment > heap.alignment ||
               (lay_in(request) > number && lay_in(request) != SIZE_MAX);
    };
    std::ranges::sort(requests, {},
                      [&](const Request& request) { return std::pair(stays_out(request), request.rank); });
    const std::span<Request> candidates(requests.begin(), std::ranges::find_if(requests, stays_out));

    describe_problem(inputs, candidates);
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        if (lay_in(candidates[index]) != number) continue;
        problem_.blocks[index].pin = needs_[index_of(candidates[index].resource->id)].earlier.offset;
    }
    pack(candidates, 1);
    const auto fits = [&](const Placement& place) { return place.offset + place.size <= heap.size; };
    requests = requests.subspan(close_heap(inputs.frame, heap.memory_class, candidates, fits));
    std::ranges::sort(requests, {},
                      [](const Request& request) { return std::pair(request.memory_class, request.rank); });
    return requests;
}

std::span<MemoryPlanner::Request> MemoryPlanner::add_heap(const Inputs& inputs, std::span<Request> requests,
                                                          const CompileOptions& options) {
    const std::uint32_t memory_class = requests.front().memory_class;
    const auto is_of_class = [&](const Request& request) { return request.memory_class == memory_class; };
    const std::span<Request> candidates(requests.begin(), std::ranges::partition_point(requests, is_of_class));
    if (options.memory == MemoryMode::heap) {
        describe_problem(inputs, candidates);
        pack(candidates, options.placement_attempts);
    } else {
        lay_end_to_end(candidates, options.memory == MemoryMode::slots);
    }
    // Something always lies at offset 0, so every heap takes at least one.
    const auto fits = [&](const Placement& place) {
        return place.offset == 0 || place.offset + place.size <= options.max_heap_size;
    };
    return requests.subspan(close_heap(inputs.frame, memory_class, candidates, fits));
}

// Makes the next heap of the requests that fit, which it moves to the front and counts.
template <class Fits>
std::size_t MemoryPlanner::close_heap(Declarations& frame, std::uint32_t memory_class, std::span<Request> requests,
                                      const Fits& fits) {
    const auto is_left = [&](const Request& request) { return !fits(request.resource->placement); };
    if (std::ranges::any_of(requests, is_left)) {
        std::ranges::sort(requests, {}, [&](const Request& one) { return std::pair(is_left(one), one.rank); });
        requests = {requests.begin(), std::ranges::find_if(requests, is_left)};
    }
    HeapInfo heap{.memory_class = memory_class};
    const auto number = static_cast<std::uint32_t>(heaps_.size());
    for (const Request& request : requests) {
        Placement& place = request.resource->placement;
        place.heap = number;
        heap.size = std::max(heap.size, place.offset + place.size);
        heap.alignment = std::max(heap.alignment, request.alignment);
    }
    find_takeovers(frame, requests);
    heaps_.push_back(heap);
    return requests.size();
}

// Leaves the requests sorted by class, and within a class by first use.
void MemoryPlanner::gather_requests(const Lifetimes& lifetimes) {
    requests_.clear();
    for (ResourceInfo* resource : lifetimes.transients()) {
        const MemoryRequirements& needs = needs_[index_of(resource->id)];
        if (needs.size == 0) continue;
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
        live_changes_[frame[resource.uses.front().pass].position] += resource.placement.size;
        live_changes_[frame[resource.uses.back().pass].position + 1] -= resource.placement.size;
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
void MemoryPlanner::describe_problem(const Inputs& inputs, std::span<const Request> requests) {
    const auto& [frame, timelines, lifetimes, precedence] = inputs;
    const std::size_t lanes = precedence.queue_count();
    problem_.lane_count = lanes;
    problem_.blocks.resize(requests.size());
    problem_.busy_until.resize(requests.size() * lanes);
    for (std::size_t index = 0; index < requests.size(); ++index) {
        const ResourceInfo& resource = *requests[index].resource;
        const PassInfo& first = frame[resource.uses.front().pass];
        const std::uint32_t last_position = frame[resource.uses.back().pass].position;
        problem_.blocks[index] = {.size = resource.placement.size,
                                  .alignment = requests[index].alignment,
                                  .first = first.position,
                                  .last = last_position,
                                  .lane = static_cast<std::uint32_t>(first.queue)};
        std::uint32_t* busy_until = &problem_.busy_until[index * lanes];
        // Taking memory over within a wave would need a barrier in the middle of it.
        std::fill_n(busy_until, lanes, timelines.wave_ends.empty() ? 0 : timelines.wave_ends[last_position]);
        for (const PassId last : lifetimes.last_passes(resource.id)) {
            if (last == PassId::none) continue;
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                busy_until[lane] = std::max(busy_until[lane], precedence.concurrent_until(last, lane));
            }
        }
    }
}

void MemoryPlanner::pack(std::span<const Request> requests, std::uint32_t attempts) {
    packer_.pack(problem_, attempts);
    for (std::size_t index = 0; index < requests.size(); ++index) {
        requests[index].resource->placement.offset = problem_.blocks[index].offset;
    }
}

void MemoryPlanner::lay_end_to_end(std::span<const Request> requests, bool share_slots) {
    const auto slot_of = [&](const ResourceInfo& resource) {
        const bool has_slot = share_slots && resource.alias_group != AliasGroupId::none;
        return has_slot ? &slots_[index_of(resource.alias_group)] : nullptr;
    };
    for (const Request& request : requests) {
        Slot* slot = slot_of(*request.resource);
        if (slot == nullptr) continue;
        const Placement& placement = request.resource->placement;
        if (slot->heap != heaps_.size()) *slot = {.heap = static_cast<std::uint32_t>(heaps_.size())};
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
}

// Paints each resource over a map of the heap, in order of first use, and notes what it paints over.
void MemoryPlanner::find_takeovers(Declarations& frame, std::span<const Request> requests) {
    // From each offset up to the next, the latest holder.
    ArenaMap<std::uint64_t, const ResourceInfo*> holders(frame.schedule_arena);
    holders.emplace(0, nullptr);
    holders.emplace(UINT64_MAX, nullptr);
    for (const Request& request : requests) {
        ResourceInfo& heir = *request.resource;
        const auto note = [&](const ResourceInfo* old) {
            if (old != nullptr && std::exchange(latest_heirs_[index_of(old->id)], &heir) != &heir) {
                heir.takes_over.append(*old, frame.schedule_arena);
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
