#include "frameloom/graph/recycle_queue.hpp"

#include <algorithm>

#include "frameloom/core/error.hpp"

namespace frameloom {

struct RecycleQueue::Item {
    std::uint32_t index = 0;
    std::uint32_t generation = 1;  // goes up when the item is destroyed, so that old ids no longer fit
    std::uint32_t in_use = 0;
    TimelineValues after{};
    void (*destroy)(void*) noexcept = nullptr;
    void* action = nullptr;  // within `storage`
    std::vector<std::byte> storage;
    Item* next = nullptr;  // among the spare ones, or those being destroyed

    [[nodiscard]] bool is_due(const TimelineValues& completed) const {
        return in_use == 0 && std::equal(after.begin(), after.end(), completed.begin(), std::less_equal{});
    }
};

RecycleQueue::RecycleQueue() = default;

RecycleQueue::~RecycleQueue() {
    TimelineValues end_of_time;
    end_of_time.fill(UINT64_MAX);
    while (!waiting_.empty()) {
        for (Item* item : waiting_) item->in_use = 0;
        collect(end_of_time);
    }
}

// Everything that can fail happens here, before the action is moved in.
void* RecycleQueue::reserve(std::size_t size, std::size_t alignment) {
    if (spare_ == nullptr) {
        if (waiting_.capacity() <= items_.size()) waiting_.reserve(2 * items_.size() + 1);
        spare_ = items_.emplace_back(std::make_unique<Item>()).get();
        spare_->index = static_cast<std::uint32_t>(items_.size() - 1);
    }
    // Any item may get any action next time, so each grows to the largest and a steady load stops allocating.
    largest_action_ = std::max(largest_action_, size + alignment);
    if (spare_->storage.size() < largest_action_) spare_->storage.resize(largest_action_);
    spare_->action = spare_->storage.data();
    std::size_t space = spare_->storage.size();
    return std::align(alignment, size, spare_->action, space);
}

RetiredId RecycleQueue::commit(const TimelineValues& after, void (*destroy)(void*) noexcept) {
    Item& item = *std::exchange(spare_, spare_->next);
    item.after = after;
    item.destroy = destroy;
    waiting_.push_back(&item);
    return RetiredId{std::uint64_t{item.generation} << 32 | item.index};
}

RecycleQueue::Item& RecycleQueue::find(RetiredId id) {
    const auto index = static_cast<std::uint32_t>(id);
    if (index >= items_.size() || items_[index]->generation != static_cast<std::uint64_t>(id) >> 32) {
        throw Error(ErrorCode::wrong_state, "the retired item is already destroyed; acquire it before collecting");
    }
    return *items_[index];
}

void RecycleQueue::acquire(RetiredId id) {
    ++find(id).in_use;
}

void RecycleQueue::release(RetiredId id) {
    Item& item = find(id);
    if (item.in_use == 0) throw Error(ErrorCode::wrong_state, "the retired item is released more often than acquired");
    --item.in_use;
}

std::size_t RecycleQueue::collect(const TimelineValues& completed) {
    // The due ones leave the queue before any is destroyed, since destroying may retire more.
    Item* due = nullptr;
    Item** due_end = &due;
    const std::size_t count = std::erase_if(waiting_, [&](Item* item) {
        if (!item->is_due(completed)) return false;
        ++item->generation;
        item->next = nullptr;
        *std::exchange(due_end, &item->next) = item;
        return true;
    });
    while (due != nullptr) {
        Item* item = std::exchange(due, due->next);
        item->destroy(item->action);
        item->next = std::exchange(spare_, item);
    }
    return count;
}

}  // namespace frameloom
