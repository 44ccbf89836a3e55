#include "graph/precedence.hpp"

#include <algorithm>
#include <ranges>

namespace frameloom::detail {

// Edges point forwards, so walking backwards finishes a pass's row before any predecessor needs it.
void Precedence::find(const Declarations& frame, const Timelines& timelines) {
    queue_count_ = timelines.queue_count;
    concurrent_until_.assign(frame.passes.size() * queue_count_, UINT32_MAX);
    std::array<const PassInfo*, max_queues> next_on_queue{};
    for (const PassId id : std::views::reverse(timelines.order)) {
        const PassInfo& pass = frame[id];
        const PassInfo* next = std::exchange(next_on_queue[index_of(pass.queue)], &pass);
        if (next != nullptr && queue_count_ > 1) add_edge(id, *next);
        concurrent_until_[index_of(id) * queue_count_ + index_of(pass.queue)] = pass.position;
        for (const Wait& wait : pass.waits) add_edge(wait.from, pass);
    }
}

void Precedence::add_edge(PassId from, const PassInfo& to) {
    std::uint32_t* row = &concurrent_until_[index_of(from) * queue_count_];
    for (std::size_t queue = 0; queue < queue_count_; ++queue) {
        // On its own queue `to` itself already has `from` behind it.
        const std::uint32_t until = concurrent_until(to.id, queue) - (queue == index_of(to.queue) ? 1 : 0);
        row[queue] = std::min(row[queue], until);
    }
}

}  // namespace frameloom::detail
