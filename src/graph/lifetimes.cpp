#include "graph/lifetimes.hpp"

namespace frameloom::detail {

void Lifetimes::find(Declarations& frame, const Timelines& timelines) {
    queue_count_ = timelines.queue_count;
    transients_.clear();
    frame.lifetime_arena.reset();
    last_signals_.assign(frame.resources.size() * queue_count_, 0);
    last_passes_.assign(frame.resources.size() * queue_count_, PassId::none);
    histories_.resize(frame.versions.size());
    latest_visits_.resize(frame.resources.size());

    for (const PassId id : timelines.order) {
        const PassInfo& pass = frame[id];
        PassId* const last_passes = last_passes_.data() + index_of(pass.queue);
        std::uint32_t* const last_signals = last_signals_.data() + index_of(pass.queue);
        for (const Use& use : pass.uses) {
            ResourceInfo& resource = frame[use.resource];
            const std::size_t row = index_of(use.resource) * timelines.queue_count;
            const bool is_first = resource.uses.empty();
            const auto added = resource.uses.append(use, frame.lifetime_arena);
            if (is_first) {
                resource.last_signals = {last_signals_.data() + row, queue_count_};
                if (resource.kind == ResourceKind::transient) transients_.add(&resource);
                if (use.consumes != VersionId::none) histories_[index_of(use.consumes)] = added;
            }
            if (last_passes[row] != id) latest_visits_[index_of(use.resource)] = added;
            last_passes[row] = id;
            last_signals[row] = pass.signal;
            if (use.is_write()) histories_[index_of(use.produces)] = latest_visits_[index_of(use.resource)];
        }
    }
}

}  // namespace frameloom::detail
