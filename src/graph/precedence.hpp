#pragma once

#include <vector>

#include "graph/declarations.hpp"

namespace frameloom::detail {

// Which passes happen before which, through queue order and waits. A pass that is known to be done at some point of
// a queue stays so, so one number for each pass and queue holds the whole order.
class Precedence {
public:
    void find(const Declarations& frame, const Timelines& timelines);

    // Passes on `queue` have `pass` behind them exactly if their positions are greater than this.
    [[nodiscard]] std::uint32_t concurrent_until(PassId pass, std::size_t queue) const {
        return concurrent_until_[index_of(pass) * queue_count_ + queue];
    }
    [[nodiscard]] bool happens_before(PassId earlier, const PassInfo& later) const {
        return concurrent_until(earlier, index_of(later.queue)) < later.position;
    }
    [[nodiscard]] std::size_t queue_count() const { return queue_count_; }

private:
    void add_edge(PassId from, const PassInfo& to);

    std::size_t queue_count_ = 0;
    std::vector<std::uint32_t> concurrent_until_;  // by pass and queue
};

}  // namespace frameloom::detail
