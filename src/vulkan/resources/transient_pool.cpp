#include "vulkan/resources/transient_pool.hpp"

#include <utility>

#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {
namespace {

// How long unused objects and oversized heaps are kept, so that graphs which take turns do not churn.
constexpr std::uint64_t idle_rounds = 32;

Blueprint blueprint_of(const ResourceInfo& info, bool is_image, bool poisons) {
    Blueprint blueprint = is_image ? Blueprint::of(*info.descriptor<Image>(), {.shared = info.is_shared})
                                   : Blueprint::of(*info.descriptor<Buffer>(), {.shared = info.is_shared});
    for (const Use& use : info.uses) {
        const auto* access = static_cast<const Access*>(use.erased_access);
        if (!access) continue;
        blueprint.usage |= usage_for(*access, blueprint);
        if (is_image && is_reinterpreted(*access, blueprint.image)) blueprint.flags |= for_other_views;
    }
    // Vulkan creates nothing without a usage, even if no pass declares one.
    if (blueprint.usage == 0 || poisons) blueprint.usage |= usage_for(access::transfer_write, blueprint);
    return blueprint;
}

}  // namespace

void TransientPool::begin_round() {
    used_.clear();
    if (++round_ % idle_rounds == 0) forget_what_is_idle();
}

// Rounds that reuse the last one's objects do not mark them, so this round takes them all again.
void TransientPool::forget_what_is_idle() {
    const std::uint64_t cutoff = round_ - idle_rounds;
    const auto is_idle = [cutoff](const auto& entry) { return entry.second.round < cutoff; };
    std::erase_if(known_, is_idle);
    std::erase_if(identities_, is_idle);
    heaps.bury_what_is_idle_since(cutoff);
    stamp_ = 0;
}

MemoryRequirements TransientPool::requirements(const ResourceInfo& info) {
    const bool is_image = info.is<Image>();
    if (!is_image && !info.is<Buffer>()) return {};
    if (transients_.size() <= index_of(info.id)) transients_.resize(index_of(info.id) + 1);
    Transient& transient = transients_[index_of(info.id)];
    used_.push_back(info.id);

    const Blueprint blueprint = blueprint_of(info, is_image, context_.options.poison);
    const bool has_changed = blueprint != transient.blueprint;
    if (has_changed || round_ % idle_rounds == 0) transient.requirements = known_requirements(blueprint, info.name);
    if (has_changed) {
        transient.blueprint = blueprint;
        changed_in_ = round_;
        stamp_ = 0;
    }
    if (context_.options.stable_transients) transient.requirements.earlier = identify(transient, info.name);
    return transient.requirements;
}

const MemoryRequirements& TransientPool::known_requirements(const Blueprint& blueprint, std::string_view name) {
    auto known = known_.find(blueprint);
    if (known == known_.end()) {
        const VkMemoryRequirements needs = requirements_of(context_, blueprint, name);
        // A buffer and an image that are alive together must not share a page, so buffers get whole pages.
        const VkDeviceSize page = blueprint.is_image ? 1 : context_.properties.limits.bufferImageGranularity;
        const MemoryRequirements requirements{
            .size = round_up(needs.size, page),
            .alignment = std::max(needs.alignment, page),
            .memory_class = context_.memory_type(needs, HostAccess::none),
        };
        if (blueprint.has_address()) heaps.allow_addresses();
        known = known_.insert({blueprint, {requirements, round_}}).first;
    }
    known->second.round = round_;
    return known->second.requirements;
}

// Returns the place that it may keep. One that missed a frame has none, lest it drive out one that did not.
Placement TransientPool::identify(Transient& transient, std::string_view name) {
    sought_.text = name;
    sought_.blueprint = transient.blueprint;
    Namesakes& namesakes = identities_[sought_];
    if (std::exchange(namesakes.round, round_) != round_) namesakes.taken = 0;
    if (namesakes.taken == namesakes.all.size()) namesakes.all.push_back({++last_identity_});
    Identity& identity = namesakes.all[namesakes.taken++];
    if (std::exchange(transient.identity, &identity) != &identity) stamp_ = 0;

    const auto heap = heaps.kept_number(identity.heap);
    if (!heap || identity.round != provided_in_) return {};
    return {*heap, identity.place.offset, identity.place.size};
}

void TransientPool::provide(const CompiledGraph& graph) {
    const bool has_same_places = std::exchange(stamp_, 0) == graph.stamp;
    const bool has_same_objects = heaps.provide(graph.heaps, round_) && has_same_places;
    for (const ResourceId id : used_) {
        const ResourceInfo& info = graph.resource(id);
        Transient& transient = transients_[index_of(id)];
        Heap& heap = heaps[info.placement.heap];
        Identity* identity = transient.identity;
        if (identity) *identity = {identity->number, round_, &heap, info.placement};
        if (!has_same_objects) {
            const Heap::Key key{transient.blueprint, info.placement.offset, identity ? identity->number : 0};
            transient.object = &heap.take(key, info.name, round_);
        }
        transient.object->rename(info.name);
    }
    provided_in_ = round_;
    stamp_ = graph.stamp;
}

}  // namespace frameloom::vulkan
