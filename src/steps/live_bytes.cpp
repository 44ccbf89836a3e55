#include "steps/live_bytes.hpp"

#include <numeric>

namespace frameloom::steps {
namespace {

std::vector<std::uint64_t> bytes_alive_before(const Plan& plan, std::span<const CompiledPass> passes) {
    // As changes from one pass to the next. They wrap around, but their sums do not.
    std::vector<std::uint64_t> alive(passes.size() + 2);
    const auto add = [&alive](std::size_t first, std::size_t last, std::uint64_t bytes) {
        alive[first] += bytes;
        alive[last + 1] -= bytes;
    };
    for (const CompiledPass& pass : passes) {
        if (pass.planned.spec.persistent) {
            add(0, passes.size(), plan.slots[pass.planned.slot].bytes());
        } else if (pass.life.last_reader >= 0) {
            add(pass.index + 1, pass.life.last_reader, pass.planned.shape.bytes());
        }
    }
    for (const PlannedResource& resource : plan.resources) {
        if (resource.is_texture) continue;
        const bool lasts = resource.spec.persistent;
        add(lasts ? 0 : resource.first_user, lasts ? passes.size() : resource.last_user,
            resource.bytes * (resource.frames_kept + 1));
    }
    std::partial_sum(alive.begin(), alive.end(), alive.begin());
    return alive;
}

}  // namespace

LiveBytes::LiveBytes(const Plan& plan, std::span<const CompiledPass> passes)
    : plan_(plan), passes_(passes), alive_before_(bytes_alive_before(plan, passes)) {}

bool LiveBytes::can_share_dispatch(std::size_t first, std::size_t count) const {
    std::uint64_t alive = alive_before_[first];
    for (const CompiledPass& pass : passes_.subspan(first, count)) {
        if (is_stored(pass.index, first, count) && !pass.planned.spec.persistent) alive += pass.planned.shape.bytes();
    }
    return alive <= plan_.bytes.peak_live;
}

}  // namespace frameloom::steps
