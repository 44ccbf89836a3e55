#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "frameloom/graph/handle.hpp"

namespace frameloom {

/// A value for each queue's timeline, by queue.
using TimelineValues = std::array<std::uint64_t, max_queues>;

/// Names an item of the `RecycleQueue` that returned it.
enum class RetiredId : std::uint64_t {};

/// Puts off destruction until the device is done. It reuses its storage, and is for one thread at a time.
class RecycleQueue {
public:
    RecycleQueue();
    RecycleQueue(const RecycleQueue&) = delete;
    RecycleQueue& operator=(const RecycleQueue&) = delete;
    /// Destroys all that is left, so the device must be idle.
    ~RecycleQueue();

    /// Keeps `destroy`, and calls it once, when every timeline has reached `after` and the item is not in use.
    /// `destroy` must not throw. It may retire other items.
    template <class Destroy>
    RetiredId retire(const TimelineValues& after, Destroy&& destroy) {
        using Action = std::decay_t<Destroy>;
        new (reserve(sizeof(Action), alignof(Action))) Action(std::forward<Destroy>(destroy));
        return commit(after, [](void* action) noexcept {
            (*static_cast<Action*>(action))();
            static_cast<Action*>(action)->~Action();
        });
    }

    /// Adds one to the item's in-use count. Throws `wrong_state` if it is already destroyed.
    void acquire(RetiredId id);
    /// Takes one from the item's in-use count. Throws `wrong_state` if it is not in use.
    void release(RetiredId id);
    /// Destroys the items that are due, oldest first, and returns how many.
    std::size_t collect(const TimelineValues& completed);
    /// How many items wait.
    [[nodiscard]] std::size_t size() const { return waiting_.size(); }

private:
    struct Item;

    void* reserve(std::size_t size, std::size_t alignment);
    RetiredId commit(const TimelineValues& after, void (*destroy)(void*) noexcept);
    Item& find(RetiredId id);

    std::vector<std::unique_ptr<Item>> items_;
    std::vector<Item*> waiting_;
    Item* spare_ = nullptr;
    std::size_t largest_action_ = 0;
};

}  // namespace frameloom
