#include "vulkan/sync/plan_inputs.hpp"

namespace frameloom::vulkan {
namespace {

// Compares work then and now. Each value must have stayed or have moved as far as its timeline.
class ShiftFinder {
public:
    ShiftFinder(const PerQueue<std::uint64_t>& then, const PerQueue<std::uint64_t>& now) {
        for (const QueueId queue : all_queues) {
            shift_.from[queue] = then[queue] + 1;
            shift_.by[queue] = now[queue] - then[queue];
        }
    }

    bool operator()(const TrackedState& then, TrackedState now) {
        if (!relate(then.write_queue, then.write, now.write) || !relate(then.reads, now.reads)) return false;
        now.write = then.write;
        now.reads = then.reads;
        return then == now;
    }
    bool operator()(const MemoryHistory::Stretch& then, const MemoryHistory::Stretch& now) {
        return then.begin == now.begin && then.end == now.end && relate(then.work, now.work);
    }

    // Nothing if a value that moved was not above all that stayed, since their order may then have changed.
    [[nodiscard]] std::optional<TimelineShift> result() const {
        const auto keeps_order = [&](QueueId queue) {
            return shift_.by[queue] == 0 || last_staying_[queue] < shift_.from[queue];
        };
        return std::ranges::all_of(all_queues, keeps_order) ? std::optional(shift_) : std::nullopt;
    }

private:
    bool relate(const PerQueue<Work>& then, const PerQueue<Work>& now) {
        return std::ranges::all_of(all_queues, [&](QueueId queue) { return relate(queue, then[queue], now[queue]); });
    }

    bool relate(QueueId queue, const Work& then, const Work& now) {
        if (then.scope != now.scope) return false;
        if (then.value == 0 || then.value == Work::by_host) return then.value == now.value;
        if (then.value == now.value) {
            last_staying_[queue] = std::max(last_staying_[queue], then.value);
            return true;
        }
        shift_.from[queue] = std::min(shift_.from[queue], then.value);
        return then.value + shift_.by[queue] == now.value;
    }

    TimelineShift shift_;
    PerQueue<std::uint64_t> last_staying_{};
};

}  // namespace

void PlanInputs::keep(const Frame& frame) {
    start_ = frame.start;
    semaphores_.assign(frame.semaphores.begin(), frame.semaphores.end());
    wait_count_ = frame.wait_count;
    imports_.resize(bound_.imports().size());
    for (std::size_t number = 0; number < imports_.size(); ++number) {
        const Resource& resource = bound_.resource(bound_.imports()[number]);
        imports_[number].states = resource.states;
        imports_[number].cuts = resource.cuts;
    }
    histories_.resize(bound_.graph().heaps.size());
    for (std::size_t number = 0; number < histories_.size(); ++number) histories_[number] = heaps_[number].history;
    revision_ = bound_.revision();
}

std::optional<TimelineShift> PlanInputs::match(const Frame& frame) const {
    const auto is_given = [](const Semaphore& one) { return one.semaphore != VK_NULL_HANDLE; };
    if (revision_ != bound_.revision() || wait_count_ != frame.wait_count ||
        !std::ranges::equal(semaphores_, frame.semaphores, {}, is_given, is_given)) {
        return std::nullopt;
    }
    ShiftFinder finder(start_, frame.start);
    for (std::size_t number = 0; number < imports_.size(); ++number) {
        const ResourceId id = bound_.imports()[number];
        if (!bound_.graph().resource(id).is_used()) continue;
        const Resource& resource = bound_.resource(id);
        const auto& [states, cuts] = imports_[number];
        if (cuts != resource.cuts || !std::ranges::equal(states, resource.states, std::ref(finder)))
            return std::nullopt;
    }
    for (std::size_t number = 0; number < histories_.size(); ++number) {
        const auto now = heaps_[number].history.stretches();
        if (!std::ranges::equal(histories_[number].stretches(), now, std::ref(finder))) return std::nullopt;
    }
    return finder.result();
}

}  // namespace frameloom::vulkan
