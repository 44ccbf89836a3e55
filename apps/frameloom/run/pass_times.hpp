#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frameloom/post/post_stack.hpp"

namespace frameloom::app {

// The mean GPU time of each pass, over the frames since the list of passes last changed.
class PassTimes {
public:
    void add_frame(std::vector<PassStatus> passes);

    [[nodiscard]] const std::vector<PassStatus>& means() const { return means_; }

    // For `--timings`.
    [[nodiscard]] std::string table(std::string_view device) const;

private:
    std::vector<PassStatus> means_;
    std::uint64_t frames_ = 0;
};

}  // namespace frameloom::app
