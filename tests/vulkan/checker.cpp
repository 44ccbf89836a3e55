#include "vulkan/checker.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "core/text.hpp"

namespace frameloom::vulkan::fake {
namespace {

using Stages = VkPipelineStageFlags2;
constexpr Stages every_stage = ~VK_PIPELINE_STAGE_2_HOST_BIT;
constexpr VkAccessFlags2 every_access = ~VkAccessFlags2{0};

Stages expanded(Stages stages) {
    return stages & VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT ? stages | every_stage : stages;
}

VkAccessFlags2 expanded_access(VkAccessFlags2 access) {
    return access & (VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT) ? every_access : access;
}

Stages stages_of_family(std::uint32_t family) {
    constexpr Stages copying =
        VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT | VK_PIPELINE_STAGE_2_HOST_BIT;
    constexpr Stages computing =
        copying | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT |
        VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR | VK_PIPELINE_STAGE_2_RAY_TRACING_SHADER_BIT_KHR |
        VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT;
    return std::array{~Stages{0}, computing, copying}.at(family);
}

bool applies_to(const LoggedBarrier& barrier, const Part& part) {
    return barrier.object == 0 ||
           (barrier.object == part.object && part.mip - barrier.first_mip < barrier.mip_count &&
            part.layer - barrier.first_layer < barrier.layer_count && (barrier.aspects & part.aspect));
}

// A touch, a layout transition or half of a transfer, and what is by now ordered after it.
struct PastAccess {
    Touch touch;
    std::size_t queue = 0;
    std::string label;
    bool is_available = false;
    std::array<Stages, queue_count> followers{};
    std::array<std::vector<std::pair<Stages, VkAccessFlags2>>, queue_count> visible_to;
    std::map<Id, std::uint64_t> first_signals;

    [[nodiscard]] bool is_in_first_scope(std::size_t on, Stages source) const {
        if (on == queue && (source & VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT)) return true;
        return expanded(source) & (followers[on] | (on == queue ? touch.stage : 0));
    }
    [[nodiscard]] bool is_visible(std::size_t on, const Touch& to) const {
        return std::any_of(visible_to[on].begin(), visible_to[on].end(), [&](const auto& scope) {
            return (to.stage & ~scope.first) == 0 && (to.access & ~scope.second) == 0;
        });
    }
};

struct PartState {
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    std::optional<std::uint32_t> owner;
    std::optional<LoggedBarrier> release;
    std::optional<std::size_t> last_write;
    std::optional<FaultKind> content_lost_to;
};

// For each barrier of a command, and each access so far, whether the barrier's first scope holds it.
using FirstScopes = std::vector<std::vector<bool>>;

class Replay {
public:
    explicit Replay(const CommandLog& log) : log_(log) {}

    std::vector<Fault> run() {
        for (const Submission& submission : log_.submissions) {
            queue_ = submission.queue;
            for (const auto& semaphore : submission.waits) wait(semaphore);
            for (const Command& command : submission.commands) replay(command);
            for (const auto& semaphore : submission.signals) signal(semaphore);
        }
        for (const auto& [part, state] : parts_) {
            if (state.release && !state.release->goes_outside())
                fault(FaultKind::ownership, part, "is released and never acquired");
        }
        return faults_;
    }

private:
    void fault(FaultKind kind, const Part& part, const std::string& what) {
        const std::string name = part.object ? log_.objects.at(part.object).name : "";
        faults_.push_back({kind, concat("in '", label_, "' on queue ", queue_, ": '", name, "' mip ", part.mip,
                                        " layer ", part.layer, " ", what)});
    }

    void require_stages(Stages stages) {
        if (stages & ~stages_of_family(family_of(queue_))) fault(FaultKind::misuse, {}, "a stage that the queue lacks");
    }

    void wait(const LoggedSemaphore& awaited) {
        require_stages(awaited.stages);
        if (awaited.value == 0) return;  // One of the host's binary semaphores.
        const auto& values = signalled_[awaited.semaphore];
        const auto ends_it = values.lower_bound(awaited.value);
        if (ends_it == values.end()) return fault(FaultKind::misuse, {}, "a wait before its signal");
        for (PastAccess& past : past_) {
            const auto first = past.first_signals.find(awaited.semaphore);
            if (first == past.first_signals.end() || first->second > *ends_it) continue;
            past.followers[queue_] |= expanded(awaited.stages);
            past.visible_to[queue_].emplace_back(expanded(awaited.stages), every_access);
        }
    }

    void signal(const LoggedSemaphore& signalled) {
        auto& values = signalled_[signalled.semaphore];
        if (signalled.value && values.lower_bound(signalled.value) != values.end()) {
            fault(FaultKind::misuse, {}, "a timeline that does not advance");
        }
        values.insert(signalled.value);
        for (PastAccess& past : past_) {
            if (!past.is_in_first_scope(queue_, signalled.stages)) continue;
            past.first_signals.emplace(signalled.semaphore, signalled.value);
            past.is_available = true;
        }
    }

    void replay(const Command& command) {
        label_ = command.label;
        switch (command.kind) {
            case Command::Kind::touch:
                return touch(command.touch);
            case Command::Kind::barrier:
                return apply(command.barriers, first_scopes(command.barriers));
            case Command::Kind::set_event:
                return set_event(command);
            case Command::Kind::wait_event:
                return wait_event(command);
            case Command::Kind::reset_event:
                return void(events_.erase(command.event));
            default:
                return;
        }
    }

    void set_event(const Command& command) {
        const bool was_unset =
            events_.emplace(command.event, std::pair(command.barriers, first_scopes(command.barriers))).second;
        if (!was_unset || family_of(queue_) == 2) fault(FaultKind::misuse, {}, "an event that cannot be set");
    }

    void wait_event(const Command& command) {
        const auto set = events_.find(command.event);
        if (set == events_.end() || set->second.first != command.barriers) {
            return fault(FaultKind::misuse, {}, "a wait for an event that was not set with the same barriers");
        }
        apply(command.barriers, set->second.second);
    }

    FirstScopes first_scopes(const std::vector<LoggedBarrier>& barriers) {
        FirstScopes scopes;
        for (const LoggedBarrier& barrier : barriers) {
            require_stages(barrier.source_stages | barrier.target_stages);
            auto& scope = scopes.emplace_back();
            for (const PastAccess& past : past_) scope.push_back(past.is_in_first_scope(queue_, barrier.source_stages));
        }
        return scopes;
    }

    // The barriers of one command do not chain with each other, so all of their first scopes are taken beforehand.
    void apply(const std::vector<LoggedBarrier>& barriers, const FirstScopes& scopes) {
        const auto for_each_held = [&](const auto& visit) {
            for (std::size_t b = 0; b < barriers.size(); ++b) {
                for (std::size_t p = 0; p < scopes[b].size(); ++p) {
                    if (scopes[b][p]) visit(barriers[b], past_[p]);
                }
            }
        };
        for_each_held([&](const LoggedBarrier& barrier, PastAccess& past) {
            const bool names_it = past.queue == queue_ && (expanded(barrier.source_stages) & past.touch.stage) &&
                                  (expanded_access(barrier.source_access) & past.touch.access);
            past.is_available |= names_it && applies_to(barrier, past.touch.part);
        });
        for (std::size_t b = 0; b < barriers.size(); ++b) {
            if (barriers[b].object == 0) continue;
            for (const Part& part : parts_of(barriers[b])) change_state(barriers[b], part, scopes[b]);
        }
        for_each_held([&](const LoggedBarrier& barrier, PastAccess& past) {
            past.followers[queue_] |= expanded(barrier.target_stages);
            if (!past.is_available || !applies_to(barrier, past.touch.part)) return;
            past.visible_to[queue_].emplace_back(expanded(barrier.target_stages),
                                                 expanded_access(barrier.target_access));
        });
    }

    void change_state(const LoggedBarrier& barrier, const Part& part, const std::vector<bool>& first_scope) {
        if (!barrier.is_transfer() && barrier.old_layout == barrier.new_layout) return;
        PartState& state = parts_[part];
        const bool acquires = barrier.is_transfer() && barrier.target_family == family_of(queue_);
        if (barrier.comes_from_outside()) {
            take_back(barrier, part, state);
        } else if (acquires) {
            acquire(barrier, part, state);
        } else {
            claim(part, state);
            if (barrier.old_layout != state.layout && barrier.old_layout != VK_IMAGE_LAYOUT_UNDEFINED) {
                fault(FaultKind::layout, part, "is not in the barrier's old layout");
            }
            if (barrier.old_layout == VK_IMAGE_LAYOUT_UNDEFINED && log_.objects.at(part.object).is_image) {
                state.content_lost_to = FaultKind::lost_content;
            }
            if (barrier.is_transfer()) state.release = barrier;
        }
        const bool is_concurrent = log_.objects.at(part.object).is_concurrent;
        if (barrier.comes_from_outside() || barrier.goes_outside()) {
            const std::uint32_t own = barrier.goes_outside() ? barrier.source_family : barrier.target_family;
            if (own != (is_concurrent ? VK_QUEUE_FAMILY_IGNORED : family_of(queue_)))
                fault(FaultKind::ownership, part, "names the wrong family as ours");
        } else if (barrier.is_transfer() && is_concurrent) {
            fault(FaultKind::ownership, part, "is concurrent and yet transferred");
        }
        state.layout = barrier.new_layout;

        const Touch write{.part = part, .writes = true};
        check_conflicts(write, [&](std::size_t p) {
            // An acquire is in no stage, so only a wait for all of them holds it back.
            const bool is_awaited = (every_stage & ~past_[p].followers[queue_]) == 0;
            const bool is_held = p < first_scope.size() && first_scope[p];
            if (barrier.comes_from_outside()) return is_awaited || (is_held && past_[p].queue == queue_);
            return acquires ? is_awaited : is_held;
        });
        PastAccess& added = remember(write);
        added.is_available = true;
        added.followers[queue_] = expanded(barrier.target_stages);
        added.visible_to[queue_].emplace_back(expanded(barrier.target_stages), expanded_access(barrier.target_access));
    }

    void acquire(const LoggedBarrier& barrier, const Part& part, PartState& state) {
        const auto release = std::exchange(state.release, std::nullopt);
        if (!release || release->source_family != barrier.source_family || state.owner != barrier.source_family ||
            release->target_family != barrier.target_family) {
            fault(FaultKind::ownership, part, "is acquired without its release");
        } else if (release->old_layout != barrier.old_layout || release->new_layout != barrier.new_layout) {
            fault(FaultKind::layout, part, "is acquired with other layouts than it was released with");
        }
        state.owner = family_of(queue_);
    }

    // What the host has said of its resources is not in the log, so the release may be missing.
    void take_back(const LoggedBarrier& barrier, const Part& part, PartState& state) {
        const auto release = std::exchange(state.release, std::nullopt);
        if (release ? !release->goes_outside() : state.owner.has_value())
            fault(FaultKind::ownership, part, "is taken back but was never given away");
        if (release && state.layout != barrier.old_layout)
            fault(FaultKind::layout, part, "is taken back in another layout");
        state.owner = family_of(queue_);
    }

    // A family may simply start to use an exclusive resource, at the price of its content.
    void claim(const Part& part, PartState& state) {
        if (state.release) fault(FaultKind::ownership, part, "is used between its release and its acquire");
        const bool is_exclusive = !log_.objects.at(part.object).is_concurrent;
        if (is_exclusive && state.owner && state.owner != family_of(queue_))
            state.content_lost_to = FaultKind::ownership;
        state.owner = family_of(queue_);
    }

    void touch(const Touch& now) {
        PartState& state = parts_[now.part];
        const bool is_host = now.stage == VK_PIPELINE_STAGE_2_HOST_BIT;
        if (!is_host) claim(now.part, state);
        if (state.layout != now.layout) fault(FaultKind::layout, now.part, "is used in the wrong layout");
        if (now.needs_content && state.content_lost_to) fault(*state.content_lost_to, now.part, "has lost its content");
        if (state.last_write && (now.needs_content || !state.content_lost_to) &&
            !past_[*state.last_write].is_visible(queue_, now)) {
            fault(FaultKind::ordering, now.part,
                  concat("does not see the write of '", past_[*state.last_write].label, "'"));
        }
        if (is_host) return;
        check_conflicts(now, [&](std::size_t p) { return (now.stage & ~past_[p].followers[queue_]) == 0; });
        remember(now);
        if (now.writes) state.content_lost_to.reset();
    }

    [[nodiscard]] bool share_memory(Id first, Id second) const {
        const Object& a = log_.objects.at(first);
        const Object& b = log_.objects.at(second);
        const VkDeviceSize unit = a.is_image == b.is_image ? 1 : buffer_image_granularity;
        const auto reaches = [unit](const Object& low, const Object& high) {
            return (low.offset + low.requirements.size - 1) / unit >= high.offset / unit;
        };
        return first != second && a.memory == b.memory && reaches(a, b) && reaches(b, a);
    }

    template <class IsOrdered>
    void check_conflicts(const Touch& now, const IsOrdered& is_ordered) {
        for (std::size_t p = 0; p < past_.size(); ++p) {
            const PastAccess& past = past_[p];
            if (!now.writes && !past.touch.writes) continue;
            const bool aliases = share_memory(past.touch.part.object, now.part.object);
            if (!aliases && past.touch.part != now.part) continue;
            if (!is_ordered(p) || (past.touch.writes && !past.is_available)) {
                fault(aliases ? FaultKind::aliasing : FaultKind::ordering, now.part,
                      concat("races with '", log_.objects.at(past.touch.part.object).name, "' in '", past.label, "'"));
            }
            if (aliases && now.writes) parts_[past.touch.part].content_lost_to = FaultKind::aliasing;
        }
    }

    PastAccess& remember(const Touch& done) {
        if (done.writes) parts_[done.part].last_write = past_.size();
        return past_.emplace_back(PastAccess{done, queue_, label_});
    }

    const CommandLog& log_;
    std::size_t queue_ = 0;
    std::string label_;
    std::vector<PastAccess> past_;
    std::map<Part, PartState> parts_;
    std::map<Id, std::set<std::uint64_t>> signalled_;
    std::map<Id, std::pair<std::vector<LoggedBarrier>, FirstScopes>> events_;
    std::vector<Fault> faults_;
};

}  // namespace

std::vector<Fault> find_faults(const CommandLog& log) {
    return Replay(log).run();
}

}  // namespace frameloom::vulkan::fake
