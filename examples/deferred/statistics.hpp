#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "frameloom/vulkan/backend.hpp"

namespace deferred {

// Counts frames and prints what they cost.
class Statistics {
public:
    // Call it after each submission.
    void count_frame(const frameloom::CompiledGraph& compiled);

    [[nodiscard]] std::uint64_t frames() const { return frames_; }
    [[nodiscard]] float seconds() const;

    // Waits for the frames in flight first.
    void print(frameloom::vulkan::Backend& backend) const;

private:
    using Clock = std::chrono::steady_clock;

    std::uint64_t frames_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point warm_;
    std::string culled_;
};

}  // namespace deferred
