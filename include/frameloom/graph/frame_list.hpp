#pragma once

#include <cstddef>
#include <iterator>

#include "frameloom/graph/detail/arena.hpp"

namespace frameloom {

/// A forward range of `T`s that a graph owns. It is good until the graph is reset.
template <class T>
class FrameList {
    struct Node {
        const T* item;
        Node* next;
    };

public:
    class Iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = T;
        using difference_type = std::ptrdiff_t;
        using pointer = const T*;
        using reference = const T&;

        Iterator() = default;
        explicit Iterator(const Node* node) : node_(node) {}

        const T& operator*() const { return *node_->item; }
        const T* operator->() const { return node_->item; }
        Iterator& operator++() { return *this = Iterator(node_->next); }
        Iterator operator++(int) { return std::exchange(*this, Iterator(node_->next)); }
        bool operator==(const Iterator&) const = default;

    private:
        const Node* node_ = nullptr;
    };

    [[nodiscard]] Iterator begin() const { return Iterator(head_); }
    [[nodiscard]] Iterator end() const { return {}; }
    [[nodiscard]] bool empty() const { return head_ == nullptr; }
    /// Counts the items one by one.
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(std::distance(begin(), end())); }
    /// The list must not be empty.
    [[nodiscard]] const T& front() const { return *head_->item; }
    /// The list must not be empty.
    [[nodiscard]] const T& back() const { return *tail_->item; }

    /// How the graph fills its lists; users only see constant ones.
    Iterator append(const T& item, detail::Arena& arena) {
        Node* node = arena.make<Node>(Node{&item, nullptr});
        (head_ == nullptr ? head_ : tail_->next) = node;
        tail_ = node;
        return Iterator(node);
    }

private:
    Node* head_ = nullptr;
    Node* tail_ = nullptr;
};

}  // namespace frameloom
