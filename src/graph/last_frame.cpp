#include "graph/last_frame.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace frameloom::detail {
namespace {

std::array<const void*, 3> table_addresses(const Declarations& frame) {
    return {frame.passes.begin(), frame.uses.begin(), frame.resources.begin()};
}

auto plain_options(const CompileOptions& options) {
    return std::tuple(options.split_barriers, options.memory, options.placement_attempts, options.max_heap_size,
                      options.order, options.shuffle_seed);
}

template <class Kept, class Rows, class Select>
void keep_rows(std::vector<Kept>& kept, const Rows& rows, const Select& select) {
    kept.resize(rows.size());
    std::transform(rows.begin(), rows.end(), kept.begin(), select);
}

}  // namespace

bool LastFrame::take_if_same_shape(const Declarations& frame, const CompileOptions& options) {
    const bool was_kept = std::exchange(is_kept_, false);
    return options.reuse && update_uses(frame) && was_kept && addresses_ == table_addresses(frame) &&
           passes_.size() == frame.passes.size() && resources_.size() == frame.resources.size() &&
           has_same_options(options) && has_same_rows(frame);
}

// Returns whether nothing had to change. Each use is either compared or copied, so a late difference costs no more.
bool LastFrame::update_uses(const Declarations& frame) {
    static_assert(offsetof(Use, erased_access) == sizeof(KeptUse::ids));
    const auto same_use = [](const KeptUse& a, const Use& b) {
        return std::memcmp(a.ids.data(), &b, sizeof(a.ids)) == 0 && a.has_access == (b.erased_access != nullptr);
    };
    const bool has_same_count = uses_.size() == frame.uses.size();
    uses_.resize(frame.uses.size());
    const auto [kept, use] = std::mismatch(uses_.begin(), uses_.end(), frame.uses.begin(), same_use);
    std::transform(use, frame.uses.end(), kept, [](const Use& other) {
        KeptUse copy{.has_access = other.erased_access != nullptr};
        std::memcpy(copy.ids.data(), &other, sizeof(copy.ids));
        return copy;
    });
    return has_same_count && kept == uses_.end();
}

bool LastFrame::has_same_options(const CompileOptions& options) const {
    return options_ == plain_options(options) && std::ranges::equal(families_, options.families) &&
           std::ranges::equal(fold_, options.fold) && std::ranges::equal(logical_families_, options.logical_families);
}

bool LastFrame::has_same_rows(const Declarations& frame) const {
    const auto same_pass = [](const KeptPass& a, const PassInfo& b) {
        return a.kind == b.kind && a.logical_queue == b.logical_queue && a.has_side_effect == b.has_side_effect;
    };
    const auto same_resource = [](const KeptResource& a, const ResourceInfo& b) {
        return a.type == b.type && a.kind == b.kind && a.is_shared == b.is_shared && a.alias_group == b.alias_group;
    };
    return std::equal(passes_.begin(), passes_.end(), frame.passes.begin(), same_pass) &&
           std::equal(resources_.begin(), resources_.end(), frame.resources.begin(), same_resource);
}

void LastFrame::restore_order(Declarations& frame) const {
    PassInfo* pass = frame.passes.begin();
    for (const KeptPass& kept : passes_) {
        pass->queue = kept.queue;
        pass->signal = kept.signal;
        pass++->position = kept.position;
    }
    ResourceInfo* resource = frame.resources.begin();
    for (const KeptResource& kept : resources_) {
        resource->uses = kept.uses;
        resource++->last_signals = kept.last_signals;
    }
}

void LastFrame::restore_schedule(Declarations& frame) const {
    PassInfo* pass = frame.passes.begin();
    for (const KeptPass& kept : passes_) {
        pass->waits = kept.waits;
        pass->wait_events = kept.wait_events;
        pass->signal_events = kept.signal_events;
        pass->acquires = kept.acquires;
        pass++->releases = kept.releases;
    }
    ResourceInfo* resource = frame.resources.begin();
    for (const KeptResource& kept : resources_) {
        resource->placement = kept.placement;
        resource++->takes_over = kept.takes_over;
    }
}

void LastFrame::keep(const Declarations& frame, const CompileOptions& options) {
    if (!options.reuse) return;
    addresses_ = table_addresses(frame);
    keep_rows(passes_, frame.passes, [](const PassInfo& pass) {
        return KeptPass{pass.kind,          pass.logical_queue, pass.queue,   pass.has_side_effect,
                        pass.signal,        pass.position,      pass.waits,   pass.wait_events,
                        pass.signal_events, pass.acquires,      pass.releases};
    });
    keep_rows(resources_, frame.resources, [](const ResourceInfo& resource) {
        return KeptResource{resource.kind,         resource.is_shared, resource.alias_group, resource.uses,
                            resource.last_signals, resource.placement, resource.takes_over,  resource.type};
    });
    families_.assign(options.families.begin(), options.families.end());
    fold_.assign(options.fold.begin(), options.fold.end());
    logical_families_.assign(options.logical_families.begin(), options.logical_families.end());
    options_ = plain_options(options);
    is_kept_ = true;
}

}  // namespace frameloom::detail
