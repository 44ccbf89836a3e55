#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/core/executor.hpp"
#include "frameloom/vulkan/allocator.hpp"
#include "frameloom/vulkan/device.hpp"
#include "frameloom/vulkan/resources.hpp"

namespace frameloom::vulkan {

struct BackendOptions {
    /// False: the backend submits, through `submit`. True: it records into the host's command buffer for the
    /// graphics queue, through `record`, and never submits or waits.
    bool host_submits = false;
    std::uint32_t frames_in_flight = 2;  ///< From 1 to 16.
    Allocator* allocator = nullptr;      ///< Borrowed, as the device is. By default `vkAllocateMemory` is called.
    bool time_passes = false;            ///< Fills `timings`. Needs `Features::host_query_reset`.
    bool debug_labels = true;            ///< Names objects and labels passes, given `Features::debug_utils`.

    // A switch for each optimization. None changes a result.
    MemoryMode memory = MemoryMode::heap;
    std::uint32_t placement_attempts = 1;  ///< More find a smaller heap, at that cost in every frame.
    bool async_queues = true;              ///< False folds every queue onto the graphics queue.
    bool merge_submissions = true;         ///< False submits each pass by itself.
    bool merge_barriers = true;            ///< A pass's barriers join an earlier pass's if all of them can.
    bool split_barriers = false;           ///< Events instead of barriers, between passes that are not neighbours.

    /// Any but `declared` needs every dependency between passes to be a declared use.
    PassOrder order = PassOrder::declared;
    std::uint64_t shuffle_seed = 0;  ///< The frame's number is added, so each frame tries another order.

    bool reuse = true;  ///< A frame that is declared as the last one was keeps its schedule, placement and barriers.
    /// A transient keeps its objects while its name, descriptor and usage stay, unless it misses a frame or comes to be
    /// alive together with one that it shared memory with. Needs `MemoryMode::heap`.
    bool stable_transients = false;

    /// Refuses what is legal but almost surely a mistake, such as reading what nothing wrote.
    bool strict = false;
    /// Fills each transient before its first use: with NaN, else magenta, else all ones. Nothing is discarded.
    bool poison = false;
};

/// One of the frames of a backend.
struct Frame {
    std::uint64_t number = 0;  ///< From 1.
    /// Below `frames_in_flight`. The last frame with this slot has finished, so what the host keeps by slot is free.
    std::uint32_t slot = 0;
};

/// The host's semaphores for a whole frame. `ImportIntoOptions` has finer ones.
struct SubmitOptions {
    std::span<const Semaphore> waits{};    ///< No pass starts before these.
    std::span<const Semaphore> signals{};  ///< Signalled when every pass on every queue has finished.
};

/// The host's job system, for recording a frame on several threads.
struct RecordingJobs {
    Executor executor;
    /// The passes are cut into this many jobs, from 1 to 256, and each further part of a split pass begins one more.
    std::uint32_t count = 1;
};

/// How a long-lived image is, or was, created.
struct ImageOptions {
    VkImageUsageFlags usage = 0;
    bool shared = false;  ///< Concurrent sharing among the families of the backend's queues.
};

/// Whether, and which way, the host touches a buffer's bytes.
enum class HostAccess : std::uint8_t { none, upload, readback };

/// How a long-lived buffer is, or was, created.
struct BufferOptions {
    VkBufferUsageFlags usage = 0;
    bool shared = false;                 ///< As for an image.
    HostAccess host = HostAccess::none;  ///< Keeps a created buffer mapped, and makes it shared.
};

/// The transient memory of the graph that was compiled last, from the device's real requirements.
struct MemoryReport {
    /// What the heaps hold. It can exceed `placed_bytes` for a while after a larger frame.
    std::uint64_t allocated_bytes = 0;
    std::uint64_t placed_bytes = 0;     ///< What this graph needs of them.
    std::uint64_t unshared_bytes = 0;   ///< The sum over its transients.
    std::uint64_t peak_live_bytes = 0;  ///< The most that is alive during one pass.
};

/// How long one pass took on the device.
struct PassTime {
    std::string name;
    double gpu_ms = 0;
    PassId pass = PassId::none;  ///< In that frame's graph.
    std::string scope{};         ///< As `ScopeInfo::path`.
};

/// GPU times of one finished frame.
struct FrameTimings {
    std::uint64_t frame = 0;       ///< Its number; 0 if none has finished.
    std::vector<PassTime> passes;  ///< In order, without those that `finalize` adds or whose queue has no clock.
};

/// Executes graphs on a borrowed device. A frame is `begin_frame`, `compile`, then `submit` or `record`.
///
/// It is for one thread at a time. A call out of order throws `wrong_state`, and one that reaches the device may throw
/// `out_of_memory`, `device_lost` or `vulkan`. If `compile` or a pass throws, nothing is submitted and no state
/// changes, so the host can try another graph or frame. After a failed submission only destruction is possible.
class Backend {
public:
    /// Throws `invalid_argument` for missing handles or unfit queues, and `unsupported` for an unfit device.
    explicit Backend(const DeviceHandles& device, const BackendOptions& options = {});
    /// Waits for the frames that it submitted. A host that submits must have waited for its own.
    ~Backend();
    /// It never moves, because post stacks and runners borrow it.
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;

    /// Starts the next frame, once the frame that last had its slot has finished. It waits for that one, or if the
    /// host submits, throws `wrong_state` unless told of it by `mark_finished`. A frame may be left empty.
    Frame begin_frame();

    /// Compiles the graph for this device, and finds memory for its transients. The graph must stay where it is until
    /// it is executed. Throws as `Graph::compile` does, `invalid_argument` for an access that does not fit its
    /// resource or queue, and `unsupported` or `limit_exceeded` for an image that the device cannot make.
    const CompiledGraph& compile(Graph& graph);

    /// Runs the passes' callbacks and submits their commands, which ends the frame. Does not wait.
    void submit(const CompiledGraph& compiled, const SubmitOptions& options = {});
    /// Runs the passes' callbacks into `commands`, which ends the frame. The host must submit the frames that it has
    /// recorded in their order, and discard `commands` if this throws.
    void record(const CompiledGraph& compiled, VkCommandBuffer commands);

    /// As `submit`, with the same barriers. Callbacks run at once on the jobs' threads, where they may use their
    /// context and what it gives, and nothing else of the backend. The first pass's error is thrown.
    void submit_in_parallel(const CompiledGraph& compiled, const RecordingJobs& jobs,
                            const SubmitOptions& options = {});
    /// The same for a host that submits. It must submit these ended command buffers in order, in one batch. They are
    /// the backend's, and the list is good until the next frame.
    [[nodiscard]] std::span<const VkCommandBuffer> record_in_parallel(const CompiledGraph& compiled,
                                                                      const RecordingJobs& jobs);

    /// The objects behind a handle, between `compile` and the frame's end: for bindless tables and addresses.
    /// Empty for a transient that no surviving pass uses.
    [[nodiscard]] Image get(Handle<Image> image) const;
    [[nodiscard]] Buffer get(Handle<Buffer> buffer) const;

    /// The transients' main heap is made at least this large, and never shrinks below it; 0 ends that. Take
    /// `memory().placed_bytes` of the largest frame, and frames that vary in size allocate nothing.
    void reserve_heap(VkDeviceSize bytes);

    /// Waits until an ended frame, and every earlier one, has finished. Not for a host that submits.
    void wait(std::uint64_t frame);
    /// Waits for every ended frame. Not for a host that submits.
    void wait_idle();
    /// For a host that submits: this frame, and every earlier one, has finished.
    void mark_finished(std::uint64_t frame);
    /// Does not wait.
    [[nodiscard]] bool is_finished(std::uint64_t frame);

    /// Long-lived resources, with no content yet. Throw as `compile` does for one that cannot be made.
    [[nodiscard]] Image create_image(std::string_view name, const ImageDescriptor& descriptor,
                                     const ImageOptions& options);
    [[nodiscard]] Buffer create_buffer(std::string_view name, const BufferDescriptor& descriptor,
                                       const BufferOptions& options);

    /// Wrap the host's own, such as a swapchain's images, once and not every frame. The host keeps the object alive
    /// while a frame uses it, and destroys it itself.
    [[nodiscard]] Image borrow_image(std::string_view name, VkImage image, const ImageDescriptor& descriptor,
                                     const ImageOptions& options, const ResourceState& state = {});
    [[nodiscard]] Buffer borrow_buffer(std::string_view name, VkBuffer buffer, const BufferDescriptor& descriptor,
                                       const BufferOptions& options, const ResourceState& state = {});

    /// Keeps any object, such as a `Unique<VkPipeline>`, and destroys it when every frame begun so far has finished.
    template <class Object>
    void retire(Object object) {
        recycle_queue().retire({frame().number}, [kept = std::move(object)] { (void)kept; });
    }

    /// The frame that was begun last.
    [[nodiscard]] Frame frame() const;
    [[nodiscard]] const MemoryReport& memory() const;
    /// Whether the frame that ended last kept the barriers of the one before. That starts within a few like frames.
    [[nodiscard]] bool reused_barriers() const;
    /// Of the latest frame that is known to have finished.
    [[nodiscard]] const FrameTimings& timings() const;

    /// Whether the device can make such an image with that usage.
    [[nodiscard]] bool supports(const ImageDescriptor& descriptor, VkImageUsageFlags usage) const;
    /// What the device can do with optimally tiled images of a format.
    [[nodiscard]] VkFormatFeatureFlags format_features(ImageFormat format) const;

    [[nodiscard]] const DeviceHandles& handles() const;
    [[nodiscard]] const Functions& functions() const;
    [[nodiscard]] const VkPhysicalDeviceProperties& properties() const;
    [[nodiscard]] const BackendOptions& options() const;

private:
    friend class Staging;
    RecycleQueue& recycle_queue();
    void require_open_frame() const;

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace frameloom::vulkan
