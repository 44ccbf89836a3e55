#include "graph/lifetimes.hpp"

namespace frameloom::detail {

void Lifetimes::find(Frame& frame, const Timelines& timelines) {
    queue_count_ = timelines.queue_count;
    transients_.clear();
    last_signals_.assign(frame.resources.size() * queue_count_, 0);
    last_passes_.assign(frame.resources.size() * queue_count_, PassId::none);
    histories_.resize(frame.versions.size());
    latest_visits_.resize(frame.resources.size());

    for (const PassId id : timelines.order) {
        const PassInfo& pass = frame[id];
        for (const Use& use : pass.uses) {
            ResourceInfo& resource = frame[use.resource];
            const std::size_t row = index_of(use.resource) * queue_count_;
            const bool is_first = resource.uses.empty();
            const auto added = resource.uses.append(use, frame.arena);
            if (is_first) {
                resource.last_signals = {last_signals_.data() + row, queue_count_};
                if (resource.kind == ResourceKind::transient) transients_.push_back(&resource);
                if (use.consumes != VersionId::none) histories_[index_of(use.consumes)] = added;
            }
            const std::size_t cell = row + index_of(pass.queue);
            if (last_passes_[cell] != id) latest_visits_[index_of(use.resource)] = added;
            last_passes_[cell] = id;
            last_signals_[cell] = pass.signal;
            if (use.is_write()) histories_[index_of(use.produces)] = latest_visits_[index_of(use.resource)];
        }
    }
}

}  // namespace frameloom::detail
