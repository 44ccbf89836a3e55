#include "vulkan/sync/planner.hpp"

#include "core/text.hpp"
#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {
namespace {

// The subresources that an access names, as indices into its resource's states.
struct Subresources {
    Subresources(const Access& access, const ImageDescriptor& image, std::size_t first_state)
        : mips(*within(access.mips, image.mips)),
          layers(*within(access.layers, image.layers)),
          stride(image.layers),
          base(first_state) {
        if (is_attachment(access.kind) && access.mips.count == Range::remaining) mips.count = 1;
    }

    [[nodiscard]] std::size_t at(std::uint32_t mip, std::uint32_t layer) const { return base + mip * stride + layer; }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::uint32_t mip = mips.first; mip < mips.first + mips.count; ++mip) {
            for (std::uint32_t layer = layers.first; layer < layers.first + layers.count; ++layer)
                visit(at(mip, layer));
        }
    }

    Range mips;
    Range layers;
    std::size_t stride;
    std::size_t base;
};

}  // namespace

Planner::Planner(const DeviceContext& context, const BoundGraph& bound, const TransientPool& pool)
    : context_(context), bound_(bound), pool_(pool), timelines_(plan_), hazards_(context, plan_, timelines_) {}

const FramePlan& Planner::plan(const PerQueue<std::uint64_t>& start, const SubmitOptions& options) {
    const CompiledGraph& graph = bound_.graph();
    plan_.attachments.clear();
    timelines_.lay_out(graph, start);
    hazards_.begin_frame(graph.event_count);
    load_states();

    std::uint32_t step = FramePlan::first_pass_step;
    for (const PassId id : graph.order) plan_pass(step++, graph.pass(id));

    for (const Semaphore& semaphore : options.waits) timelines_.start_after(semaphore);
    for (const Semaphore& semaphore : options.signals) timelines_.signal_at_end(semaphore);
    hazards_.end_frame();
    timelines_.cut_into_batches(context_.options.merge_submissions);
    return plan_;
}

void Planner::load_states() {
    const CompiledGraph& graph = bound_.graph();
    tracked_.assign(graph.resources.size(), {});
    states_.clear();
    for (const ResourceInfo& info : graph.resources) {
        const auto [resource, import] = bound_.binding(info.id);
        if (!resource) continue;
        if (!info.is_used()) {
            if (import->ready.semaphore) timelines_.start_after(import->ready);
            if (import->done.semaphore) timelines_.signal_at_end(import->done);
            continue;
        }
        tracked_[index_of(info.id)].first_state = static_cast<std::uint32_t>(states_.size());
        if (import) {
            states_.insert(states_.end(), resource->states.begin(), resource->states.end());
        } else {
            const ImageDescriptor& image = resource->blueprint().image;
            states_.resize(states_.size() + std::size_t{image.mips} * image.layers);
        }
    }
    needs_.assign(states_.size(), {});

    if (histories_.size() < graph.heaps.size()) histories_.resize(graph.heaps.size());
    for (std::size_t i = 0; i < graph.heaps.size(); ++i) histories_[i] = pool_.heap(i).history;
}

void Planner::commit(std::uint64_t frame) {
    const CompiledGraph& graph = bound_.graph();
    for (const ResourceInfo& info : graph.resources) {
        if (!bound_.binding(info.id).import || !info.is_used()) continue;
        const auto states = states_of(info.id);
        for (TrackedState& state : states) state.showing_barrier = no_index;
        Resource& resource = bound_.resource(info.id);
        std::copy(states.begin(), states.end(), resource.states.begin());
        for (const Use& use : info.uses) {
            if (use.is_write() && graph.pass(use.pass).kind == PassKind::ordinary) resource.written_in = frame;
        }
    }
    for (std::size_t i = 0; i < graph.heaps.size(); ++i) pool_.heap(i).history = histories_[i];
}

std::span<TrackedState> Planner::states_of(ResourceId id) {
    const ImageDescriptor& image = bound_.resource(id).blueprint().image;
    return std::span(states_).subspan(tracked_[index_of(id)].first_state, std::size_t{image.mips} * image.layers);
}

void Planner::plan_pass(std::uint32_t step, const PassInfo& pass) {
    const CompiledGraph& graph = bound_.graph();
    add_scheduled_waits(step, pass);
    hazards_.begin_step(step);

    // All needs are gathered before any is met, since a pass must not be made to wait for itself.
    for (const Use& use : pass.uses) {
        if (!bound_.binding(use.resource).resource) continue;
        const ResourceInfo& info = graph.resource(use.resource);
        if (&info.uses.front() == &use) begin_lifetime(step, info);
        const Access* access = access_of(use);
        if (!access) continue;
        add_need(use, *access);
        wait_until_ready(step, use, *access);
        if (is_attachment(access->kind) && pass.kind == PassKind::ordinary)
            add_attachment(plan_.steps[step], use, *access);
    }
    for (const Use& use : pass.uses) {
        if (!bound_.binding(use.resource).resource) continue;
        if (const Access* access = access_of(use)) resolve_needs(use, *access);
        const ResourceInfo& info = graph.resource(use.resource);
        if (&info.uses.back() == &use) end_lifetime(step, info);
    }
    hazards_.end_step(pass);
}

// The schedule orders this frame's passes, whatever their resources' types. `Hazards` adds what it cannot know of:
// earlier frames, and the moments at which layouts and owners really change.
void Planner::add_scheduled_waits(std::uint32_t step, const PassInfo& pass) {
    for (const Wait& wait : pass.waits) {
        VkPipelineStageFlags2 stages = wait.covers.empty() ? VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT : 0;
        for (const Use& use : wait.covers) {
            const Access* access = access_of(use);
            stages |= access ? bound_.scope(use, *access).stages : VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
        }
        timelines_.wait(step, wait.queue, timelines_.value_of(wait.queue, wait.value), stages);
    }
}

void Planner::begin_lifetime(std::uint32_t step, const ResourceInfo& info) {
    const ImportIntoOptions* import = bound_.binding(info.id).import;
    if (!import) {
        // To a first write, whatever last touched its bytes is as earlier reads would be.
        const auto [heap, offset, size] = info.placement;
        const PerQueue<Work> earlier = histories_[heap].work_in(offset, offset + size);
        for (TrackedState& state : states_of(info.id)) state.reads = earlier;
    } else if (import->ready.semaphore && changes_family_first(info)) {
        timelines_.start_after(import->ready);
    } else if (import->ready.semaphore) {
        const Access* access = access_of(info.uses.front());
        const bool is_staged = access && access->kind != AccessKind::host_read;
        tracked_[index_of(info.id)].host_wait = timelines_.wait_for_host(
            step, import->ready,
            is_staged ? bound_.scope(info.uses.front(), *access).stages : VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    }
}

// Whether an import may be released before its first pass, which must then be held back as well.
bool Planner::changes_family_first(const ResourceInfo& info) const {
    const Resource& resource = bound_.resource(info.id);
    if (resource.blueprint().shared) return false;
    for (const Use& use : info.uses) {
        const std::uint32_t family = context_.queues.family(bound_.graph().pass(use.pass).queue);
        for (const TrackedState& state : resource.states) {
            if (state.has_content && context_.queues.family(state.last_queue) != family) return true;
        }
    }
    return false;
}

void Planner::wait_until_ready(std::uint32_t step, const Use& use, const Access& access) {
    const std::uint32_t index = tracked_[index_of(use.resource)].host_wait;
    if (index == no_index || access.kind == AccessKind::host_read) return;
    HostSemaphore& wait = plan_.host_waits[index];
    const FrameStep& waiting = plan_.steps[wait.step];
    const VkPipelineStageFlags2 stages = bound_.scope(use, access).stages;
    if (waiting.queue != plan_.steps[step].queue) {
        timelines_.wait(step, waiting.queue, waiting.value, stages);
    } else if (access.kind != AccessKind::present || !states_of(use.resource).front().has_content) {
        // A present after other uses is held back through those, and would widen the wait to all commands.
        wait.stages |= stages;
    }
}

void Planner::end_lifetime(std::uint32_t step, const ResourceInfo& info) {
    const ImportIntoOptions* import = bound_.binding(info.id).import;
    if (!import) {
        PerQueue<Work> work{};
        for (const TrackedState& state : states_of(info.id)) {
            const PerQueue<Work> unfinished = state.unfinished();
            for (const QueueId queue : all_queues) work[queue] |= unfinished[queue];
        }
        // Older validation layers follow a chain of barriers byte by byte, and lose it in an image's padding. The
        // barrier of the first use covered all memory, so naming its scope again keeps the chain whole for them.
        const Use& first = info.uses.front();
        Work& on_first_queue = work[bound_.graph().pass(first.pass).queue];
        if (on_first_queue && access_of(first)) on_first_queue.scope |= bound_.scope(first, *access_of(first));

        const auto [heap, offset, size] = info.placement;
        histories_[heap].record(offset, offset + size, work);
    } else if (import->done.semaphore) {
        for (std::size_t index = 0; index < info.last_signals.size(); ++index) {
            const QueueId other = all_queues[index];
            if (other == plan_.steps[step].queue || info.last_signals[index] == 0) continue;
            timelines_.wait(step, other, timelines_.value_of(other, info.last_signals[index]),
                            VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
        }
        timelines_.signal_host(step, import->done);
    }
}

void Planner::add_need(const Use& use, const Access& access) {
    const Blueprint& blueprint = bound_.resource(use.resource).blueprint();
    const Need added{
        .scope = bound_.scope(use, access),
        .layout = blueprint.is_image ? layout_for(access.kind, blueprint.image.format.vk) : VK_IMAGE_LAYOUT_UNDEFINED,
        .discards = access.discards || access.kind == AccessKind::resolve_attachment,
    };
    Subresources(access, blueprint.image, tracked_[index_of(use.resource)].first_state).for_each([&](std::size_t i) {
        Need& need = needs_[i];
        if (need && need.layout != added.layout) {
            const CompiledGraph& graph = bound_.graph();
            throw Error(
                ErrorCode::invalid_argument,
                concat("pass '", graph.pass(use.pass).name, "' needs '", graph.resource(use.resource).name,
                       "' in two layouts at once; give its accesses different mips or layers, or use two passes"));
        }
        need.discards = added.discards && (!need || need.discards);
        need.layout = added.layout;
        need.scope |= added.scope;
    });
}

void Planner::add_attachment(FrameStep& step, const Use& use, const Access& access) {
    const ResourceInfo& info = bound_.graph().resource(use.resource);
    bool has_content = false;
    Subresources(access, *info.descriptor<Image>(), tracked_[index_of(info.id)].first_state)
        .for_each([&](std::size_t i) { has_content |= states_[i].has_content; });
    const bool is_needed_later = info.kind != ResourceKind::transient || info.uses.back().pass != use.pass;

    Attachment attachment{info.id, &access, VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE};
    if (has_content && !access.discards) attachment.load = VK_ATTACHMENT_LOAD_OP_LOAD;
    if (access.clears) attachment.load = VK_ATTACHMENT_LOAD_OP_CLEAR;
    if (is_needed_later) attachment.store = VK_ATTACHMENT_STORE_OP_STORE;
    if (access.kind == AccessKind::depth_read) {
        // Every other operation counts as a write.
        attachment.load = VK_ATTACHMENT_LOAD_OP_LOAD;
        attachment.store = VK_ATTACHMENT_STORE_OP_NONE;
    }
    if (step.attachments.count++ == 0) step.attachments.first = static_cast<std::uint32_t>(plan_.attachments.size());
    plan_.attachments.push_back(attachment);
}

// Neighbours with one state and one need make one region: first along the layers, then, if that is all of the
// access's layers, along the mips.
void Planner::resolve_needs(const Use& use, const Access& access) {
    const Blueprint& blueprint = bound_.resource(use.resource).blueprint();
    const Tracked& tracked = tracked_[index_of(use.resource)];
    const Subresources all(access, blueprint.image, tracked.first_state);
    const std::uint32_t end_mip = all.mips.first + all.mips.count;
    const std::uint32_t end_layer = all.layers.first + all.layers.count;

    for (std::uint32_t mip = all.mips.first; mip < end_mip; ++mip) {
        for (std::uint32_t layer = all.layers.first; layer < end_layer; ++layer) {
            const std::size_t first = all.at(mip, layer);
            if (!needs_[first]) continue;
            const auto alike_from = [&](std::uint32_t at_mip, std::uint32_t from_layer) {
                std::uint32_t next = from_layer;
                while (next < end_layer && needs_[all.at(at_mip, next)] == needs_[first] &&
                       states_[all.at(at_mip, next)] == states_[first]) {
                    ++next;
                }
                return next - from_layer;
            };
            Subresources run = all;
            run.mips = {mip, 1};
            run.layers = {layer, 1 + alike_from(mip, layer + 1)};
            while (run.layers == all.layers && mip + run.mips.count < end_mip &&
                   alike_from(mip + run.mips.count, layer) == all.layers.count) {
                ++run.mips.count;
            }

            const Region region{use.resource, run.mips, run.layers, blueprint.shared, tracked.host_wait != no_index};
            hazards_.resolve(region, states_[first], needs_[first]);
            run.for_each([&](std::size_t i) {
                if (i != first) states_[i] = states_[first];
                needs_[i] = {};
            });
        }
    }
}

}  // namespace frameloom::vulkan
