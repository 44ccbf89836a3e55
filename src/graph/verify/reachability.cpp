#include "graph/verify/reachability.hpp"

#include <algorithm>

namespace frameloom::verifier {

Reachability::Reachability(const Snapshot& snapshot)
    : queues_(snapshot.families.size()),
      done_before_(snapshot.passes.size(), std::vector<std::uint64_t>(snapshot.passes.size() / 64 + 1)) {
    for (std::size_t pass = 0; pass < snapshot.passes.size(); ++pass) {
        if (!snapshot.passes[pass].is_culled()) queues_[index_of(snapshot.passes[pass].queue)].push_back(pass);
    }
    std::vector<std::size_t> done(queues_.size());
    const auto is_over = [&](const Snapshot::Wait& wait) {
        return index_of(wait.queue) < done.size() && wait.value > 0 && wait.value <= done[index_of(wait.queue)];
    };
    for (bool progress = true; progress;) {
        progress = false;
        stuck_pass_.reset();
        for (std::size_t queue = 0; queue < queues_.size(); ++queue) {
            if (done[queue] == queues_[queue].size()) continue;
            const std::size_t pass = queues_[queue][done[queue]];
            const std::vector<Snapshot::Wait>& waits = snapshot.passes[pass].waits;
            if (!std::all_of(waits.begin(), waits.end(), is_over)) {
                stuck_pass_ = pass;
                continue;
            }
            if (done[queue] > 0) inherit(pass, queues_[queue][done[queue] - 1]);
            for (const Snapshot::Wait& wait : waits) inherit(pass, index_of(signaller(wait)));
            ++done[queue];
            progress = true;
        }
    }
}

void Reachability::inherit(std::size_t pass, std::size_t predecessor) {
    std::vector<std::uint64_t>& bits = done_before_[pass];
    for (std::size_t word = 0; word < bits.size(); ++word) bits[word] |= done_before_[predecessor][word];
    bits[predecessor / 64] |= std::uint64_t{1} << (predecessor % 64);
}

}  // namespace frameloom::verifier
