#include "frameloom/vulkan/backend.hpp"

#include "core/text.hpp"
#include "vulkan/submit/frame_recorder.hpp"
#include "vulkan/submit/submitter.hpp"
#include "vulkan/sync/planner.hpp"

namespace frameloom::vulkan {
namespace {

// What long-lived resources need in order to die, even after their backend.
struct Foundation {
    Foundation(const DeviceHandles& device, const BackendOptions& options) : context(device, options) {}

    DeviceContext context;
    Graveyard graveyard;
};

// What is buried can hold the foundation itself, so it is emptied when the backend goes and not when the last user
// does.
struct GraveyardCloser {
    ~GraveyardCloser() { graveyard.close(); }
    Graveyard& graveyard;
};

constexpr std::array families_of_their_own{FamilyId{0}, FamilyId{1}, FamilyId{2}, FamilyId{3}};

constexpr std::uint32_t max_jobs = 256;

void check_jobs(const RecordingJobs& jobs) {
    if (jobs.executor && jobs.count >= 1 && jobs.count <= max_jobs) return;
    throw Error(ErrorCode::invalid_argument,
                concat("recording in parallel needs an executor and 1 to ", max_jobs, " jobs"));
}

}  // namespace

struct Backend::State {
    State(const DeviceHandles& device, const BackendOptions& options)
        : foundation(std::make_shared<Foundation>(device, options)) {}

    void require_usable() const {
        if (failure) throw Error(failure->code(), concat("an earlier submission failed: ", failure->what()));
    }

    Graph& take_compiled(const CompiledGraph& compiled, bool for_host) {
        require_usable();
        if (compiled_graph && !link.is_alive()) {
            throw Error(ErrorCode::wrong_state, "the graph was reset or destroyed after it was compiled");
        }
        if (for_host != context.options.host_submits) {
            throw Error(ErrorCode::wrong_state, for_host ? "record needs a backend with the option host_submits"
                                                         : "this backend has the option host_submits; call record");
        }
        if (!compiled_graph || &compiled != &bound.graph() || &compiled_graph->compiled() != &compiled) {
            throw Error(ErrorCode::wrong_state, "a backend executes once what it last compiled in the open frame");
        }
        return *std::exchange(compiled_graph, nullptr);
    }

    const FramePlan& plan(const SubmitOptions& options) { return planner.plan(frames.open_slot().end_values, options); }

    void submit(const FramePlan& planned, std::span<const Recorded> recorded) {
        try {
            submitter.submit(planned, recorded);
        } catch (const Error& error) {
            failure = error;
            throw;
        }
        end_frame(planned);
    }

    void end_frame(const FramePlan& planned) {
        planner.commit(frames.latest().number, frames.completed_values());
        PerQueue<std::uint64_t> end_values{};
        for (const QueueId queue : all_queues) end_values[queue] = planned.end_values[queue] + planned.shift.by[queue];
        frames.end(end_values);
        bound_graph = nullptr;
    }

    template <class Reference>
    Reference get(Handle<Reference> handle) const {
        if (!bound_graph || !link.is_alive()) {
            throw Error(ErrorCode::wrong_state, "a handle has objects from compile until its frame ends");
        }
        const ResourceInfo& info = bound_graph->info(handle);
        if (info.kind != ResourceKind::transient) return *info.object<Reference>();
        return info.is_used() ? Resource::refer_to_transient<Reference>(bound.resource(info.id)) : Reference();
    }

    template <class Reference>
    Reference keep_until_unused(std::unique_ptr<Resource> resource) {
        const auto bury = [kept = foundation](Resource* unused) {
            kept->graveyard.bury(std::unique_ptr<Resource>(unused));
        };
        return Resource::refer<Reference>({resource.release(), bury});
    }

    template <class Reference>
    Reference borrow(std::string_view name, const Blueprint& blueprint, VkImage image, VkBuffer buffer,
                     const ResourceState& state) {
        auto borrowed = std::make_unique<Resource>(context, name, blueprint);
        borrowed->borrow(image, buffer);
        borrowed->set_state(state);
        return keep_until_unused<Reference>(std::move(borrowed));
    }

    // The submitter comes last, so it is destroyed first: it waits for the device before anything else goes.
    std::shared_ptr<Foundation> foundation;
    const DeviceContext& context = foundation->context;
    GraveyardCloser closer{foundation->graveyard};
    TransientPool pool{context, foundation->graveyard};
    BoundGraph bound{context, pool};
    Frames frames{context, foundation->graveyard};
    Planner planner{context, bound, pool.heaps};
    FrameRecorder recorder{bound, frames};
    const Graph* bound_graph = nullptr;  // Of the open frame.
    Graph* compiled_graph = nullptr;     // The same, until it is executed.
    frameloom::detail::GraphLink link;
    std::vector<VkCommandBuffer> host_buffers;
    std::optional<Error> failure;
    Submitter submitter{context, frames};
};

Backend::Backend(const DeviceHandles& device, const BackendOptions& options)
    : state_(std::make_unique<State>(device, options)) {}
Backend::~Backend() = default;

Frame Backend::begin_frame() {
    state_->require_usable();
    state_->bound_graph = state_->compiled_graph = nullptr;
    return state_->frames.begin();
}

void Backend::require_open_frame() const {
    if (!state_->frames.is_open()) throw Error(ErrorCode::wrong_state, "no frame is open; call begin_frame first");
}

const CompiledGraph& Backend::compile(Graph& graph) {
    state_->require_usable();
    require_open_frame();
    state_->bound_graph = state_->compiled_graph = nullptr;

    const DeviceContext& context = state_->context;
    TransientPool& pool = state_->pool;
    const VkDeviceSize page = context.properties.limits.bufferImageGranularity;
    pool.begin_round();
    const CompiledGraph& compiled = graph.compile({
        .families = {context.queues.families.data(), all_queues.size()},
        .fold = {context.queues.fold.data(), all_queues.size()},
        .logical_families = families_of_their_own,
        .split_barriers = context.options.split_barriers && context.has_events,
        .memory_requirements = [&pool](const ResourceInfo& info) { return pool.requirements(info); },
        .memory = context.options.memory,
        .placement_attempts = context.options.placement_attempts,
        .max_heap_size = context.max_allocation_size / page * page,  // Heaps are allocated in whole pages.
        .order = context.options.order,
        .shuffle_seed =
            context.options.order == PassOrder::shuffled ? context.options.shuffle_seed + frame().number : 0,
        .reuse = context.options.reuse,
        .kept_heaps = pool.heaps.list_kept(),
    });
    state_->bound.bind(compiled);
    state_->link = frameloom::detail::GraphLink(graph);
    state_->bound_graph = state_->compiled_graph = &graph;
    return compiled;
}

void Backend::submit(const CompiledGraph& compiled, const SubmitOptions& options) {
    Graph& graph = state_->take_compiled(compiled, false);
    const FramePlan& plan = state_->plan(options);
    state_->submit(plan, state_->recorder.record(graph, plan));
}

void Backend::submit_in_parallel(const CompiledGraph& compiled, const RecordingJobs& jobs,
                                 const SubmitOptions& options) {
    check_jobs(jobs);
    state_->take_compiled(compiled, false);
    const FramePlan& plan = state_->plan(options);
    state_->submit(plan, state_->recorder.record(state_->link, plan, jobs));
}

void Backend::record(const CompiledGraph& compiled, VkCommandBuffer commands) {
    if (!commands) throw Error(ErrorCode::invalid_argument, "the command buffer to record into is null");
    Graph& graph = state_->take_compiled(compiled, true);
    const FramePlan& plan = state_->plan({});
    state_->recorder.record(graph, plan, commands);
    state_->end_frame(plan);
}

std::span<const VkCommandBuffer> Backend::record_in_parallel(const CompiledGraph& compiled, const RecordingJobs& jobs) {
    check_jobs(jobs);
    state_->take_compiled(compiled, true);
    const FramePlan& plan = state_->plan({});
    state_->host_buffers.clear();
    for (const Recorded& one : state_->recorder.record(state_->link, plan, jobs))
        state_->host_buffers.push_back(one.commands);
    state_->end_frame(plan);
    return state_->host_buffers;
}

Image Backend::get(Handle<Image> image) const {
    return state_->get(image);
}
Buffer Backend::get(Handle<Buffer> buffer) const {
    return state_->get(buffer);
}
void Backend::reserve_heap(VkDeviceSize bytes) {
    state_->pool.heaps.reserve(bytes);
}

void Backend::wait(std::uint64_t frame) {
    state_->frames.wait(frame);
}
void Backend::wait_idle() {
    wait(state_->frames.last_ended());
}
void Backend::mark_finished(std::uint64_t frame) {
    state_->frames.mark_finished(frame);
}
bool Backend::is_finished(std::uint64_t frame) {
    return state_->frames.is_finished(frame);
}

Image Backend::create_image(std::string_view name, const ImageDescriptor& descriptor, const ImageOptions& options) {
    auto image = std::make_unique<Resource>(state_->context, name, Blueprint::of(descriptor, options));
    image->create_with_own_memory(HostAccess::none);
    return state_->keep_until_unused<Image>(std::move(image));
}

Buffer Backend::create_buffer(std::string_view name, const BufferDescriptor& descriptor, const BufferOptions& options) {
    Blueprint blueprint = Blueprint::of(descriptor, options);
    blueprint.shared |= options.host != HostAccess::none;
    auto buffer = std::make_unique<Resource>(state_->context, name, blueprint);
    buffer->create_with_own_memory(options.host);
    return state_->keep_until_unused<Buffer>(std::move(buffer));
}

Image Backend::borrow_image(std::string_view name, VkImage image, const ImageDescriptor& descriptor,
                            const ImageOptions& options, const ResourceState& state) {
    return state_->borrow<Image>(name, Blueprint::of(descriptor, options), image, VK_NULL_HANDLE, state);
}

Buffer Backend::borrow_buffer(std::string_view name, VkBuffer buffer, const BufferDescriptor& descriptor,
                              const BufferOptions& options, const ResourceState& state) {
    return state_->borrow<Buffer>(name, Blueprint::of(descriptor, options), VK_NULL_HANDLE, buffer, state);
}

bool Backend::supports(const ImageDescriptor& descriptor, VkImageUsageFlags usage) const {
    return !find_objection(state_->context, Blueprint::of(descriptor, {.usage = usage}), "");
}

VkFormatFeatureFlags Backend::format_features(ImageFormat format) const {
    return state_->context.format_features(format.vk);
}

Frame Backend::frame() const {
    return state_->frames.latest();
}
const MemoryReport& Backend::memory() const {
    return state_->bound.memory();
}
bool Backend::reused_barriers() const {
    return state_->planner.has_reused();
}
const FrameTimings& Backend::timings() const {
    return state_->frames.timings();
}
const DeviceHandles& Backend::handles() const {
    return state_->context.handles;
}
const Functions& Backend::functions() const {
    return state_->context.vk;
}
const VkPhysicalDeviceProperties& Backend::properties() const {
    return state_->context.properties;
}
const BackendOptions& Backend::options() const {
    return state_->context.options;
}
RecycleQueue& Backend::recycle_queue() {
    return state_->foundation->graveyard.queue;
}

}  // namespace frameloom::vulkan
