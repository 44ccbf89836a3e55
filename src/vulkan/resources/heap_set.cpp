#include "vulkan/resources/heap_set.hpp"

#include <algorithm>
#include <utility>

namespace frameloom::vulkan {

HeapSet::HeapSet(const DeviceContext& context, Graveyard& graveyard)
    : context_(context), graveyard_(graveyard), has_addresses_(context.handles.features.has("bufferDeviceAddress")) {}

void HeapSet::reserve(VkDeviceSize bytes) {
    reserved_bytes_ = std::min(bytes, context_.max_allocation_size);
    reserved_type_.reset();
    reserved_ = nullptr;
}

std::span<const HeapInfo> HeapSet::list_kept() {
    kept_.clear();
    if (!context_.options.stable_transients) return kept_;
    // Else a frame that keeps growing would hold on to a heap of each size.
    bury_unneeded_since(std::exchange(outgrown_in_, 0));
    for (const auto& heap : heaps_) kept_.push_back(heap->info());
    return kept_;
}

std::optional<std::uint32_t> HeapSet::kept_number(const Heap* heap) const {
    const auto found = std::ranges::find(heaps_, heap, [](const auto& one) { return one.get(); });
    if (found == heaps_.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - heaps_.begin());
}

void HeapSet::require_capacity(std::span<const HeapInfo> heaps) const {
    std::array<VkDeviceSize, VK_MAX_MEMORY_TYPES> bytes{};
    for (const HeapInfo& info : heaps) bytes[info.memory_class] += info.size;
    for (const HeapInfo& info : heaps) {
        context_.require_capacity(info.memory_class, bytes[info.memory_class], heap_purpose);
    }
}

std::size_t HeapSet::slot_for(std::size_t number, const HeapInfo& info) const {
    if (number < kept_.size()) return number;
    const auto taken = std::span(provided_).first(number);
    const auto is_free = [&](const auto& heap) {
        return heap->info().memory_class == info.memory_class && std::ranges::count(taken, heap.get()) == 0;
    };
    return std::ranges::find_if(heaps_, is_free) - heaps_.begin();
}

bool HeapSet::provide(std::span<const HeapInfo> heaps, std::uint64_t round) {
    require_capacity(heaps);
    if (reserved_bytes_ > 0 && !reserved_type_ && !heaps.empty()) {
        reserved_type_ = std::ranges::max_element(heaps, {}, &HeapInfo::size)->memory_class;
    }
    const auto is_reserved = [&](const HeapInfo& info) { return info.memory_class == reserved_type_; };
    const auto reserved = static_cast<std::size_t>(std::ranges::find_if(heaps, is_reserved) - heaps.begin());
    if (heaps.size() > kept_.size()) outgrown_in_ = round;

    bool are_same = true;
    provided_.resize(heaps.size());
    for (std::size_t number = 0; number < heaps.size(); ++number) {
        const HeapInfo& info = heaps[number];
        const VkDeviceSize page = context_.properties.limits.bufferImageGranularity;
        const VkDeviceSize needed = round_up(std::max(info.size, number == reserved ? reserved_bytes_ : 0), page);
        const MemoryRequest request{
            .size = std::max(needed, number < kept_.size() ? kept_[number].size : 0),
            .alignment = info.alignment,
            .memory_type = info.memory_class,
            .device_address = has_addresses_,
        };
        const std::size_t slot = slot_for(number, info);
        if (slot == heaps_.size() || !heaps_[slot]->holds(request)) {
            are_same = false;
            auto made = std::make_unique<Heap>(context_, request);
            made->needed_in = round;
            if (slot == heaps_.size()) heaps_.emplace_back();
            graveyard_.bury(std::exchange(heaps_[slot], std::move(made)));
        }
        Heap* heap = heaps_[slot].get();
        const VkDeviceSize worth = context_.options.stable_transients ? 1 : heap->size() - heap->size() / 8;
        if (needed >= worth) heap->needed_in = round;
        if (number == reserved) reserved_ = heap;
        are_same &= std::exchange(provided_[number], heap) == heap;
    }
    return are_same;
}

void HeapSet::bury_unneeded_since(std::uint64_t round) {
    for (auto& heap : heaps_) {
        if (heap->needed_in < round && heap.get() != reserved_) graveyard_.bury(std::exchange(heap, nullptr));
    }
    std::erase(heaps_, nullptr);
}

void HeapSet::bury_what_is_idle_since(std::uint64_t round) {
    bury_unneeded_since(round + 1);
    for (auto& heap : heaps_) heap->bury_objects_taken_before(round, graveyard_);
}

VkDeviceSize HeapSet::allocated_bytes() const {
    VkDeviceSize bytes = 0;
    for (const auto& heap : heaps_) bytes += heap->size();
    return bytes;
}

}  // namespace frameloom::vulkan
