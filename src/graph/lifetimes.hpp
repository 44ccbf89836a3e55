#pragma once

#include <span>
#include <vector>

#include "graph/declarations.hpp"

namespace frameloom::detail {

// Who uses each resource, among the surviving passes.
class Lifetimes {
public:
    // Fills in `uses` and `last_signals` of the resources, whose `uses` must be empty.
    void find(Declarations& frame, const Timelines& timelines);

    // The used transients, in the order of their first uses.
    [[nodiscard]] std::span<ResourceInfo* const> transients() const { return {transients_.begin(), transients_.end()}; }
    // By queue, the last pass there to use the resource, or none.
    [[nodiscard]] std::span<const PassId> last_passes(ResourceId resource) const {
        return {last_passes_.data() + index_of(resource) * queue_count_, queue_count_};
    }
    // Where a version's history starts in its resource's uses: those of its producer, of its readers, and so on.
    [[nodiscard]] FrameList<Use>::Iterator history(VersionId version) const { return histories_[index_of(version)]; }

private:
    std::size_t queue_count_ = 0;
    Table<ResourceInfo*> transients_;
    std::vector<std::uint32_t> last_signals_;              // by resource and queue
    std::vector<PassId> last_passes_;                      // by resource and queue
    std::vector<FrameList<Use>::Iterator> histories_;      // by version
    std::vector<FrameList<Use>::Iterator> latest_visits_;  // by resource: the first use by the latest pass
};

}  // namespace frameloom::detail
