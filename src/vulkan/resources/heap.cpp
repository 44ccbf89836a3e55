#include "vulkan/resources/heap.hpp"

#include <utility>

namespace frameloom::vulkan {

bool Heap::holds(const MemoryRequest& request) const {
    return request.size <= size() && request.alignment <= info().alignment &&
           (request_.device_address || !request.device_address);
}

HeapInfo Heap::info() const {
    const int zeros = std::min(std::countr_zero(memory_.allocation().offset), 40);
    return {request_.memory_type, size(), std::uint64_t{1} << zeros};
}

Resource& Heap::take(const Key& key, std::string_view name, std::uint64_t round) {
    Objects& objects = objects_[key];
    if (std::exchange(objects.round, round) != round) objects.taken = 0;
    if (objects.taken == objects.all.size()) {
        auto created = std::make_unique<Resource>(context_, name, key.blueprint);
        created->create_in(memory_, key.offset);
        objects.all.push_back(std::move(created));
    }
    return *objects.all[objects.taken++];
}

void Heap::bury_objects_taken_before(std::uint64_t round, Graveyard& graveyard) {
    for (auto entry = objects_.begin(); entry != objects_.end();) {
        const bool is_idle = entry->second.round < round;
        if (is_idle) graveyard.bury(std::move(entry->second.all));
        entry = is_idle ? objects_.erase(entry) : std::next(entry);
    }
}

}  // namespace frameloom::vulkan
