#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "vulkan/resources/graveyard.hpp"
#include "vulkan/resources/resource.hpp"
#include "vulkan/sync/memory_history.hpp"

namespace frameloom::vulkan {

inline constexpr std::string_view heap_purpose = "the frame's transient images and buffers";

// The device memory of one type that transients are placed in, and the objects that have been bound to it.
class Heap {
public:
    struct Key {
        Blueprint blueprint;
        VkDeviceSize offset;
        std::uint64_t owner;  // The stable transient that it is kept for, or 0.

        bool operator==(const Key&) const = default;
    };

    Heap(const DeviceContext& context, const MemoryRequest& request)
        : context_(context), request_(request), memory_(context, request, heap_purpose) {}

    // An object that nothing else has been given in this round. It is created only if there is none.
    Resource& take(const Key& key, std::string_view name, std::uint64_t round);
    void bury_objects_taken_before(std::uint64_t round, Graveyard& graveyard);

    [[nodiscard]] bool holds(const MemoryRequest& request) const;
    [[nodiscard]] VkDeviceSize size() const { return memory_.size(); }
    // With the best alignment that its start has.
    [[nodiscard]] HeapInfo info() const;

    MemoryHistory history;
    std::uint64_t needed_in = 0;  // The last round that it was worth its size in.

private:
    struct KeyHash {
        std::size_t operator()(const Key& key) const { return BlueprintHash()(key.blueprint) + key.offset + key.owner; }
    };
    // Transients with one key each get an object of their own, so that a debugger shows each under its name.
    struct Objects {
        std::vector<std::unique_ptr<Resource>> all;
        std::size_t taken = 0;
        std::uint64_t round = 0;
    };

    const DeviceContext& context_;
    MemoryRequest request_;
    DeviceMemory memory_;
    std::unordered_map<Key, Objects, KeyHash> objects_;
};

}  // namespace frameloom::vulkan
