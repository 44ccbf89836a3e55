#pragma once

#include <optional>
#include <vector>

#include "frameloom/graph/snapshot.hpp"

namespace frameloom::verifier {

// Runs the queues as a device would, and records for each pass all that are done before it can start.
class Reachability {
public:
    explicit Reachability(const Snapshot& snapshot);

    // A pass that never gets to start. If there is one, nothing else here is complete.
    [[nodiscard]] std::optional<std::size_t> stuck_pass() const { return stuck_pass_; }
    [[nodiscard]] bool happens_before(PassId earlier, PassId later) const {
        return (done_before_[index_of(later)][index_of(earlier) / 64] >> (index_of(earlier) % 64) & 1U) != 0;
    }
    [[nodiscard]] bool is_or_happens_before(PassId earlier, PassId later) const {
        return earlier == later || happens_before(earlier, later);
    }
    // The pass that ends a wait.
    [[nodiscard]] PassId signaller(const Snapshot::Wait& wait) const {
        return static_cast<PassId>(queues_[index_of(wait.queue)][wait.value - 1]);
    }

private:
    void inherit(std::size_t pass, std::size_t predecessor);

    std::vector<std::vector<std::size_t>> queues_;         // the surviving passes of each
    std::vector<std::vector<std::uint64_t>> done_before_;  // by pass, a bit for each pass
    std::optional<std::size_t> stuck_pass_;
};

}  // namespace frameloom::verifier
