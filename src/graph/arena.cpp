#include "frameloom/graph/detail/arena.hpp"

#include <algorithm>

namespace frameloom::detail {

void Arena::reset() noexcept {
    for (; destructors_ != nullptr; destructors_ = destructors_->next) destructors_->run(destructors_->object);
    next_ = 0;
    end_ = 0;
    chunks_used_ = 0;
}

void* Arena::allocate_in_next_chunk(std::size_t size, std::size_t alignment) {
    constexpr std::size_t usual_chunk_size = 32U << 10;
    if (chunks_used_ == chunks_.size()) chunks_.emplace_back();
    std::vector<std::byte>& chunk = chunks_[chunks_used_];
    if (chunk.size() < size + alignment) chunk.resize(std::max(usual_chunk_size, size + alignment));
    ++chunks_used_;
    next_ = reinterpret_cast<std::uintptr_t>(chunk.data());
    end_ = next_ + chunk.size();
    return allocate(size, alignment);
}

}  // namespace frameloom::detail
