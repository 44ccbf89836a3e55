#pragma once

#include "vulkan/device/device_context.hpp"
#include "vulkan/sync/timelines.hpp"

namespace frameloom::vulkan {

// What a step wants of a subresource, over all of its accesses to it.
struct Need {
    Scope scope;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    bool discards = false;
    bool gives_meaning = false;                                // Sets `TrackedState::is_written`.
    Moment moment = Moment::before;                            // Of its barrier.
    std::uint32_t receiving_family = VK_QUEUE_FAMILY_IGNORED;  // An external one, which gets it after the step.

    explicit operator bool() const { return scope.stages != 0; }
    bool operator==(const Need&) const = default;
};

// Subresources that are in one state and have one need.
struct Region {
    ResourceId resource;
    Part part;
    bool is_shared;
    bool follows_host_wait;  // Of this frame, which a transition must then be chained to.
};

// The rules of Vulkan's synchronization: which barriers and waits take a region from its state to a need.
class Hazards {
public:
    Hazards(const DeviceContext& context, FramePlan& plan, Timelines& timelines)
        : context_(context), plan_(plan), timelines_(timelines) {}

    void begin_frame(std::uint32_t event_count);
    void begin_step(std::uint32_t step);
    void resolve(const Region& region, TrackedState& state, const Need& need);
    // Moves the step's barriers into the schedule's events, or to an earlier step, where the options say so.
    void end_step(const PassInfo& pass);
    // Sorts the barriers, and points the steps and events at theirs.
    void end_frame();

private:
    // The latest work on its own queue that a barrier of the open step comes after.
    struct Dependence {
        std::uint64_t value;
        bool can_split;  // An event cannot chain to a semaphore, nor reach the host.
    };

    void date_host_work(TrackedState& state) const;
    void order_read(Barrier& barrier, TrackedState& state);
    void order_write(Barrier& barrier, TrackedState& state, bool follows_host_wait);
    void order_host_read(Barrier& barrier, const TrackedState& state);
    void hand_over(Barrier& barrier, TrackedState& state);
    void take_back(Barrier& barrier, TrackedState& state, bool is_shared);
    void give_away(const Region& region, TrackedState& state, std::uint32_t family);
    [[nodiscard]] std::uint32_t own_family(bool is_shared) const;
    void note_write(TrackedState& state, const Scope& scope, std::uint32_t barrier) const;
    std::uint32_t add(const Barrier& barrier, Dependence dependence);
    void split_into_events(const PassInfo& pass);
    void join_earlier_barriers();

    const DeviceContext& context_;
    FramePlan& plan_;
    Timelines& timelines_;

    std::uint32_t step_ = 0;
    QueueId queue_{};
    std::uint64_t value_ = 0;
    std::size_t first_barrier_ = 0;
    std::vector<Dependence> dependences_;      // Of the barriers from `first_barrier_` on.
    PerQueue<std::uint32_t> joinable_step_{};  // The latest with barriers.
};

}  // namespace frameloom::vulkan
