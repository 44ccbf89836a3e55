#include "vulkan/resources/transient_pool.hpp"

#include <utility>

#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {
namespace {

// How long unused objects and oversized heaps are kept, so that graphs which take turns do not churn.
constexpr std::uint64_t idle_rounds = 32;

constexpr std::string_view heap_purpose = "the frame's transient images and buffers";

Blueprint blueprint_of(const ResourceInfo& info) {
    Blueprint blueprint = info.is<Image>() ? Blueprint::of(*info.descriptor<Image>(), {.shared = info.is_shared})
                                           : Blueprint::of(*info.descriptor<Buffer>(), {.shared = info.is_shared});
    for (const Use& use : info.uses) {
        if (const Access* access = access_of(use)) blueprint.usage |= usage_for(access->kind, blueprint);
    }
    // Vulkan creates nothing without a usage, even if no pass declares one.
    if (blueprint.usage == 0) blueprint.usage = usage_for(AccessKind::transfer_write, blueprint);
    return blueprint;
}

}  // namespace

Heap::Heap(const DeviceContext& context, const HeapInfo& info)
    : context_(context),
      memory_(context, {.size = info.size, .alignment = info.alignment, .memory_type = info.memory_class},
              heap_purpose) {}

bool Heap::holds(const HeapInfo& info) const {
    return info.size <= size() && memory_.allocation().offset % info.alignment == 0;
}

Resource& Heap::take(const Blueprint& blueprint, VkDeviceSize offset, std::string_view name, std::uint64_t round) {
    Objects& objects = objects_[{blueprint, offset}];
    if (std::exchange(objects.round, round) != round) objects.taken = 0;
    if (objects.taken == objects.all.size()) {
        auto created = std::make_unique<Resource>(context_, name, blueprint);
        created->create_in(memory_, offset);
        objects.all.push_back(std::move(created));
    }
    Resource& resource = *objects.all[objects.taken++];
    resource.rename(name);
    return resource;
}

void Heap::bury_objects_idle_since(std::uint64_t round, Graveyard& graveyard) {
    for (auto entry = objects_.begin(); entry != objects_.end();) {
        const bool is_idle = entry->second.round <= round;
        if (is_idle) graveyard.bury(std::move(entry->second.all));
        entry = is_idle ? objects_.erase(entry) : std::next(entry);
    }
}

void TransientPool::begin_round() {
    if (++round_ % idle_rounds == 0) forget_what_is_idle();
}

void TransientPool::forget_what_is_idle() {
    const std::uint64_t cutoff = round_ - idle_rounds;
    std::erase_if(known_, [cutoff](const auto& entry) { return entry.second.round <= cutoff; });
    for (auto& of_one_type : heaps_) {
        for (auto& heap : of_one_type) {
            if (heap && heap->well_filled_in <= cutoff) graveyard_.bury(std::exchange(heap, nullptr));
            if (heap) heap->bury_objects_idle_since(cutoff, graveyard_);
        }
    }
}

MemoryRequirements TransientPool::requirements(const ResourceInfo& info) {
    if (!info.is<Image>() && !info.is<Buffer>()) return {};
    if (blueprints_.size() <= index_of(info.id)) blueprints_.resize(index_of(info.id) + 1);
    const Blueprint& blueprint = blueprints_[index_of(info.id)] = blueprint_of(info);

    auto known = known_.find(blueprint);
    if (known == known_.end()) known = known_.insert({blueprint, {ask_device(blueprint, info.name), round_}}).first;
    known->second.round = round_;
    return known->second.requirements;
}

MemoryRequirements TransientPool::ask_device(const Blueprint& blueprint, std::string_view name) const {
    const VkMemoryRequirements needs = requirements_of(context_, blueprint, name);
    // A buffer and an image that are alive together must not share a page, so buffers get whole pages.
    const VkDeviceSize page = blueprint.is_image ? 1 : context_.properties.limits.bufferImageGranularity;
    return {
        .size = round_up(needs.size, page),
        .alignment = std::max(needs.alignment, page),
        .memory_class = context_.memory_type(needs, HostAccess::none),
    };
}

void TransientPool::provide(std::span<const HeapInfo> heaps) {
    std::array<VkDeviceSize, VK_MAX_MEMORY_TYPES> bytes{};
    for (const HeapInfo& info : heaps) bytes[info.memory_class] += info.size;
    for (const HeapInfo& info : heaps)
        context_.require_capacity(info.memory_class, bytes[info.memory_class], heap_purpose);

    provided_.clear();
    std::array<std::size_t, VK_MAX_MEMORY_TYPES> taken{};
    for (const HeapInfo& info : heaps) {
        auto& of_its_type = heaps_[info.memory_class];
        if (of_its_type.size() == taken[info.memory_class]) of_its_type.emplace_back();
        auto& heap = of_its_type[taken[info.memory_class]++];
        if (heap && !heap->holds(info)) graveyard_.bury(std::exchange(heap, nullptr));
        if (!heap) {
            heap = std::make_unique<Heap>(context_, info);
            heap->well_filled_in = round_;
        }
        const VkDeviceSize page = context_.properties.limits.bufferImageGranularity;
        if (round_up(info.size, page) >= heap->size() - heap->size() / 8) heap->well_filled_in = round_;
        provided_.push_back(heap.get());
    }
}

Resource& TransientPool::take(const ResourceInfo& info) {
    return heap(info.placement.heap).take(blueprints_[index_of(info.id)], info.placement.offset, info.name, round_);
}

VkDeviceSize TransientPool::allocated_bytes() const {
    VkDeviceSize bytes = 0;
    for (const auto& of_one_type : heaps_) {
        for (const auto& heap : of_one_type) bytes += heap ? heap->size() : 0;
    }
    return bytes;
}

}  // namespace frameloom::vulkan
