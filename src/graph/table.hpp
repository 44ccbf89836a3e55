#pragma once

#include <cstddef>
#include <vector>

namespace frameloom::detail {

// A list of plain rows that is emptied and refilled every frame. Its rows stay constructed, so adding one is a
// compare and a store that the compiler inlines, which `push_back` is not.
template <class Row>
class Table {
public:
    Row& add(const Row& row) {
        if (size_ == capacity_) [[unlikely]] {
            grow();
        }
        return rows_[size_++] = row;
    }
    void clear() { size_ = 0; }

    [[nodiscard]] std::size_t size() const { return size_; }
    Row* begin() { return rows_.data(); }
    Row* end() { return rows_.data() + size_; }
    Row& back() { return rows_[size_ - 1]; }
    Row& operator[](std::size_t index) { return rows_[index]; }
    [[nodiscard]] const Row* begin() const { return rows_.data(); }
    [[nodiscard]] const Row* end() const { return rows_.data() + size_; }
    [[nodiscard]] const Row& back() const { return rows_[size_ - 1]; }
    const Row& operator[](std::size_t index) const { return rows_[index]; }

private:
    void grow() {
        rows_.resize(2 * capacity_ + 16);
        capacity_ = rows_.size();
    }

    std::vector<Row> rows_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace frameloom::detail
