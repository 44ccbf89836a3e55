// The Vulkan backend: a small renderer that submits through it, and one that submits by itself.

#include <array>
#include <cstring>

#include <frameloom/core/pixels.hpp>
#include <frameloom/vulkan/backend.hpp>
#include <frameloom/vulkan/passes.hpp>

#include "require.hpp"

namespace {

using namespace frameloom;
using namespace frameloom::vulkan;

constexpr Extent size{4, 4};
constexpr Texel orange{1, 0.5F, 0, 1};

class OwnAllocator : public Allocator {
public:
    explicit OwnAllocator(VkDevice device) : device_(device) {}

    Allocation allocate(const MemoryRequest& request) override {
        REQUIRE(request.alignment > 0);
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, request.size,
                                        request.memory_type};
        VkDeviceMemory memory = VK_NULL_HANDLE;
        void* mapped = nullptr;
        check(vkAllocateMemory(device_, &info, nullptr, &memory), "allocate");
        if (request.mapped) check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map");
        return {.memory = memory, .offset = 0, .mapped = static_cast<std::byte*>(mapped), .user_data = this};
    }
    void release(const Allocation& allocation) noexcept override { vkFreeMemory(device_, allocation.memory, nullptr); }

private:
    VkDevice device_;
};

// Clears a multisampled image and resolves it.
Handle<Image> draw_scene(Graph& graph) {
    return graph.add_pass(
        "scene",
        [](PassBuilder& pass) {
            render_manually(pass);
            pass.set_queue(queue::graphics);
            const ImageDescriptor color{.extent = size,
                                        .format = Format::rgba16f,
                                        .mips = 1,
                                        .layers = 1,
                                        .depth = 1,
                                        .samples = 4,
                                        .cube = false};
            const ImageDescriptor depth{.extent = size, .format = VK_FORMAT_D32_SFLOAT, .samples = 4};
            (void)pass.write(pass.create<Image>("samples", color), access::color_attachment.cleared(orange));
            (void)pass.write(pass.create<Image>("depth", depth), access::depth_attachment.cleared_to_depth(1, 0));
            return pass.write(pass.create<Image>("scene", {size, Format::rgba16f, 2}),
                              access::resolve_attachment.resolving(0).mip(0).layer(0, 1).discarding());
        },
        [](Handle<Image> scene, PassContext& context) {
            REQUIRE(context.get(scene).descriptor().format.core() == Format::rgba16f);
            context.functions().vkCmdBeginRendering(context.commands(), &context.rendering_info());
            context.functions().vkCmdEndRendering(context.commands());
        });
}

void declare_other_accesses(Graph& graph) {
    const auto [buffer, image] = graph.add_pass(
        "simulate",
        [](PassBuilder& pass) {
            pass.set_queue(queue::compute);
            return std::pair(pass.write(pass.create<Buffer>("particles", {.size = 64}), access::storage_write),
                             pass.write(pass.create<Image>("field", {size, Format::r32f}), access::storage_read_write));
        },
        [](auto made, PassContext& context) {
            REQUIRE(context.get(made.first).as_descriptor().buffer == context.get(made.first).handle());
            REQUIRE(context.get(made.second).as_storage(0).imageLayout == VK_IMAGE_LAYOUT_GENERAL);
        });
    graph.add_pass(
        "consume",
        [buffer = buffer, image = image](PassBuilder& pass) {
            for (const Access& use : {access::vertex, access::index, access::indirect, access::uniform,
                                      access::storage_read, access::transfer_read}) {
                pass.read(buffer, use);
            }
            pass.set_side_effect();
            return pass.read(image, access::sampled.in(VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT));
        },
        [](Handle<Image> field, PassContext& context) {
            const ViewOptions view{.mips = {.first = 0, .count = Range::remaining},
                                   .layers = {0, 1},
                                   .format = Format::r32f,
                                   .type = VK_IMAGE_VIEW_TYPE_2D,
                                   .aspects = VK_IMAGE_ASPECT_COLOR_BIT};
            REQUIRE(context.get(field).as_sampled(VK_NULL_HANDLE, view).imageView == context.get(field).view(view));
        });
    static_assert(access::depth_read != access::present && access::transfer_write.kind == AccessKind::transfer_write);
    static_assert(access::color_attachment.cleared_to_integers({1}) != access::color_attachment);
}

Buffer make_readback(Backend& backend) {
    return backend.create_buffer("result", {sizeof(Texel) * 16},
                                 {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                  .shared = true,
                                  .host = HostAccess::readback});
}

Texel last_texel(const Buffer& buffer) {
    return decode_texels({size, Format::rgba32f, buffer.bytes()}).back();
}

void let_the_backend_submit(const DeviceHandles& handles) {
    OwnAllocator allocator(handles.device);
    Backend backend(handles, {.host_submits = false,
                              .frames_in_flight = 3,
                              .allocator = &allocator,
                              .time_passes = handles.features.host_query_reset,
                              .debug_labels = true,
                              .memory = MemoryMode::heap,
                              .placement_attempts = 4,
                              .async_queues = true,
                              .merge_submissions = true,
                              .merge_barriers = true,
                              .split_barriers = true});
    const ImageDescriptor descriptor{size, Format::rgba32f};
    const VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    REQUIRE(backend.supports(descriptor, usage) && backend.format_features(Format::rgba32f) != 0);
    const Image kept = backend.create_image("kept", descriptor, {.usage = usage, .shared = false});
    const Buffer result = make_readback(backend);

    const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                             VK_SEMAPHORE_TYPE_TIMELINE, 1};
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline, 0};
    auto semaphore = Unique<VkSemaphore>::make(handles.device, backend.functions().vkCreateSemaphore,
                                               backend.functions().vkDestroySemaphore, info, "create a semaphore");
    const std::array waits{Semaphore{.semaphore = semaphore.get(), .value = 1}};
    const std::array signals{Semaphore{semaphore.get(), 3}};

    const Frame frame = backend.begin_frame();
    Graph graph;
    declare_other_accesses(graph);
    const Handle<Image> target =
        kept.import_into(graph, {.scratch = false, .ready = waits[0], .done = {semaphore.get(), 2}});
    const Handle<Image> shown = blit(graph, generate_mips(graph, draw_scene(graph)), target);
    const CopyOptions on_readback{.queue = queue::readback, .buffer_offset = 0, .mip = 0};
    graph.finalize(copy(graph, shown, result.import_into(graph), on_readback), access::host_read);
    backend.submit(backend.compile(graph), {.waits = waits, .signals = signals});
    backend.retire(std::move(semaphore));
    backend.wait(frame.number);

    REQUIRE(backend.is_finished(backend.frame().number) && frame.slot < 3 && last_texel(result) == orange);
    const MemoryReport& memory = backend.memory();
    REQUIRE(memory.allocated_bytes >= memory.placed_bytes && memory.placed_bytes >= memory.peak_live_bytes &&
            memory.unshared_bytes >= memory.peak_live_bytes);
    REQUIRE(kept && kept.usage() == usage && kept.allocated_bytes() > 0 && result.is_shared() && result.size() == 256);
    REQUIRE(kept.state(0, 0).layout == VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL &&
            result.state().layout == VK_IMAGE_LAYOUT_UNDEFINED);
    for (const PassTime& time : backend.timings().passes)
        REQUIRE(!time.name.empty() && time.gpu_ms >= 0 && time.pass != PassId::none);
    REQUIRE(kept.written_in() == frame.number);

    backend.begin_frame();
    graph.reset();
    const Handle<Image> uploaded =
        copy(graph, result.import_into(graph), kept.import_into(graph), {.queue = queue::transfer});
    graph.finalize(uploaded, access::transfer_read);
    backend.submit(backend.compile(graph));
    backend.wait_idle();
    REQUIRE(backend.handles().device == handles.device && backend.properties().apiVersion >= VK_API_VERSION_1_3);
}

void submit_by_itself(const DeviceHandles& all) {
    const DeviceHandles handles{.get_instance_proc_addr = vkGetInstanceProcAddr,
                                .instance = all.instance,
                                .physical_device = all.physical_device,
                                .device = all.device,
                                .graphics = {.queue = all.graphics.queue, .family = all.graphics.family},
                                .compute = {},
                                .transfer = {},
                                .readback = {},
                                .features = {.debug_utils = false}};
    // The first backend stands in for the host's own way of making an image and a buffer.
    Backend maker(handles);
    const ImageOptions options{.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    const Image own_image = maker.create_image("own", {size, Format::rgba32f}, options);
    const Buffer own_buffer = make_readback(maker);

    Backend backend(handles, {.host_submits = true});
    const Image image =
        backend.borrow_image("image", own_image.handle(), own_image.descriptor(), options, ResourceState{});
    const Buffer buffer = backend.borrow_buffer("buffer", own_buffer.handle(), {own_buffer.size()},
                                                {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    image.set_state({.layout = VK_IMAGE_LAYOUT_UNDEFINED, .stages = 0, .access = 0, .queue = queue::graphics});

    const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                            handles.graphics.family};
    const auto pool = Unique<VkCommandPool>::make(handles.device, vkCreateCommandPool, vkDestroyCommandPool, pool_info,
                                                  "create a pool");
    const VkCommandBufferAllocateInfo buffer_info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool.get(),
                                                  VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(handles.device, &buffer_info, &commands), "allocate commands");
    check(vkBeginCommandBuffer(commands, &begin), "begin commands");

    const Frame frame = backend.begin_frame();
    Graph graph;
    graph.finalize(copy(graph, clear(graph, image.import_into(graph), orange), buffer.import_into(graph)),
                   access::host_read);
    backend.record(backend.compile(graph), commands);

    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkEndCommandBuffer(commands), "end commands");
    check(vkQueueSubmit(handles.graphics.queue, 1, &submit, VK_NULL_HANDLE), "submit");
    check(vkQueueWaitIdle(handles.graphics.queue), "wait");
    backend.mark_finished(frame.number);
    REQUIRE(backend.options().host_submits && last_texel(own_buffer) == orange);
}

}  // namespace

int main() {
    Device device(vkGetInstanceProcAddr,
                  {.device = "", .validate = true, .instance_extensions = {}, .device_extensions = {}});
    const DeviceSummary listed = list_devices(vkGetInstanceProcAddr).at(device.summary().index);
    REQUIRE(listed.is_default && listed.problem.empty() && listed.name == device.summary().name &&
            listed.memory_bytes > 0);
    REQUIRE(!listed.kind.empty() && !listed.driver.empty() && !listed.vulkan_version.empty());
    let_the_backend_submit(device.handles());
    submit_by_itself(device.handles());
    for (const std::string& finding : device.take_findings())
        require(!device.validates_strictly(), finding.c_str(), __LINE__);
}
