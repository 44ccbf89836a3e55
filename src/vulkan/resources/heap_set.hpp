#pragma once

#include <optional>

#include "vulkan/resources/heap.hpp"

namespace frameloom::vulkan {

// A backend's heaps: which exist, and which of them stand for a compiled graph's.
class HeapSet {
public:
    HeapSet(const DeviceContext& context, Graveyard& graveyard);

    void reserve(VkDeviceSize bytes);
    // From now on every heap can hold buffers with addresses.
    void allow_addresses() { has_addresses_ = true; }

    // For `CompileOptions::kept_heaps`: all that exist if transients are stable, else none.
    std::span<const HeapInfo> list_kept();
    // Its place in that list.
    [[nodiscard]] std::optional<std::uint32_t> kept_number(const Heap* heap) const;

    // Returns whether each is the heap that was provided in its place the last time.
    bool provide(std::span<const HeapInfo> heaps, std::uint64_t round);
    void bury_what_is_idle_since(std::uint64_t round);

    // By its place among those that were last provided.
    [[nodiscard]] Heap& operator[](std::size_t number) const { return *provided_[number]; }
    [[nodiscard]] VkDeviceSize allocated_bytes() const;

private:
    void require_capacity(std::span<const HeapInfo> heaps) const;
    // Among `heaps_`, or just past them.
    [[nodiscard]] std::size_t slot_for(std::size_t number, const HeapInfo& info) const;
    void bury_unneeded_since(std::uint64_t round);

    const DeviceContext& context_;
    Graveyard& graveyard_;
    // A memory class is a memory type. It has several heaps where one allocation is too small.
    std::vector<std::unique_ptr<Heap>> heaps_;
    std::vector<Heap*> provided_;
    std::vector<HeapInfo> kept_;
    bool has_addresses_;
    std::uint64_t outgrown_in_ = 0;  // The round that added a heap to the kept ones, until the next begins.
    VkDeviceSize reserved_bytes_ = 0;
    std::optional<std::uint32_t> reserved_type_;  // That of the largest heap when the reservation took effect.
    const Heap* reserved_ = nullptr;
};

}  // namespace frameloom::vulkan
