#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "vulkan/resources/graveyard.hpp"
#include "vulkan/resources/resource.hpp"
#include "vulkan/sync/memory_history.hpp"

namespace frameloom::vulkan {

// The device memory of one type that transients are placed in, and the objects that have been bound to it.
class Heap {
public:
    Heap(const DeviceContext& context, const HeapInfo& info);

    // An object at that offset that nothing else has been given in this round. It is created only if there is none.
    Resource& take(const Blueprint& blueprint, VkDeviceSize offset, std::string_view name, std::uint64_t round);
    void bury_objects_idle_since(std::uint64_t round, Graveyard& graveyard);

    [[nodiscard]] bool holds(const HeapInfo& info) const;
    [[nodiscard]] VkDeviceSize size() const { return memory_.size(); }

    MemoryHistory history;
    std::uint64_t well_filled_in = 0;  // The last round that needed most of it.

private:
    struct Key {
        Blueprint blueprint;
        VkDeviceSize offset;
        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        std::size_t operator()(const Key& key) const { return BlueprintHash()(key.blueprint) + key.offset; }
    };
    // Transients with one key each get an object of their own, so that a debugger shows each under its name.
    struct Objects {
        std::vector<std::unique_ptr<Resource>> all;
        std::size_t taken = 0;
        std::uint64_t round = 0;
    };

    const DeviceContext& context_;
    DeviceMemory memory_;
    std::unordered_map<Key, Objects, KeyHash> objects_;
};

// Finds memory and objects for a graph's transients, and keeps them so that a frame like the last creates nothing.
// A round is one compilation.
class TransientPool {
public:
    TransientPool(const DeviceContext& context, Graveyard& graveyard) : context_(context), graveyard_(graveyard) {}

    // The order of calls in a round: `begin_round`, `requirements` while compiling, `provide`, then `take`.
    void begin_round();
    MemoryRequirements requirements(const ResourceInfo& info);
    void provide(std::span<const HeapInfo> heaps);
    Resource& take(const ResourceInfo& info);

    // By its place among those that were last provided.
    [[nodiscard]] Heap& heap(std::size_t number) const { return *provided_[number]; }
    [[nodiscard]] VkDeviceSize allocated_bytes() const;
    [[nodiscard]] std::uint64_t round() const { return round_; }

private:
    struct KnownRequirements {
        MemoryRequirements requirements;
        std::uint64_t round;
    };

    [[nodiscard]] MemoryRequirements ask_device(const Blueprint& blueprint, std::string_view name) const;
    void forget_what_is_idle();

    const DeviceContext& context_;
    Graveyard& graveyard_;
    std::uint64_t round_ = 0;
    // A memory class is a memory type. It has several heaps where one allocation is too small.
    std::array<std::vector<std::unique_ptr<Heap>>, VK_MAX_MEMORY_TYPES> heaps_;
    std::vector<Heap*> provided_;
    std::unordered_map<Blueprint, KnownRequirements, BlueprintHash> known_;
    std::vector<Blueprint> blueprints_;  // Of this round, by resource.
};

}  // namespace frameloom::vulkan
