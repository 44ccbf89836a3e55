#pragma once

#include <cstdint>

#include "frameloom/graph/recycle_queue.hpp"

namespace frameloom::vulkan {

// Keeps objects until the frames that may use them have finished. The recycle queue's one timeline counts frames.
struct Graveyard {
    template <class Object>
    void bury(Object object) {
        if (is_closed) return;
        queue.retire({latest_frame}, [kept = std::move(object)] { (void)kept; });
    }

    // The device is idle for good: all that is buried goes, and whatever comes later goes at once.
    void close() {
        is_closed = true;
        queue.collect({UINT64_MAX});
    }

    RecycleQueue queue;
    std::uint64_t latest_frame = 0;
    bool is_closed = false;
};

}  // namespace frameloom::vulkan
