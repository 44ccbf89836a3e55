#pragma once

#include <functional>
#include <map>
#include <set>

#include "frameloom/graph/detail/arena.hpp"

namespace frameloom::detail {

// Lets the standard trees take their nodes from an arena.
template <class T>
struct ArenaAllocator {
    using value_type = T;

    ArenaAllocator(Arena& source) : arena(&source) {}
    template <class Other>
    ArenaAllocator(const ArenaAllocator<Other>& other) : arena(other.arena) {}

    T* allocate(std::size_t count) { return static_cast<T*>(arena->allocate(count * sizeof(T), alignof(T))); }
    void deallocate(T* /*nodes*/, std::size_t /*count*/) {}
    bool operator==(const ArenaAllocator&) const = default;

    Arena* arena;
};

template <class Key, class Value>
using ArenaMap = std::map<Key, Value, std::less<>, ArenaAllocator<std::pair<const Key, Value>>>;
template <class Key>
using ArenaSet = std::set<Key, std::less<>, ArenaAllocator<Key>>;

}  // namespace frameloom::detail
