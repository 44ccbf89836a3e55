// A frame graph inside a plain Vulkan program: paint half of a blue image red, average it, and read the result.

#include <cstdio>
#include <cstdlib>

#include "frameloom/vulkan/backend.hpp"
#include "frameloom/vulkan/passes.hpp"

using namespace frameloom;
using namespace frameloom::vulkan;

// An engine has these already. Frameloom needs Vulkan 1.3 and three of its features.
DeviceHandles create_device() {
    DeviceHandles host{.get_instance_proc_addr = vkGetInstanceProcAddr};
    VkApplicationInfo program{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &program};
    check(vkCreateInstance(&instance, nullptr, &host.instance), "create an instance");
    std::uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(host.instance, &count, &host.physical_device), "find a device");
    if (count == 0) throw Error(ErrorCode::unsupported, "there is no Vulkan device");

    VkPhysicalDeviceVulkan13Features features13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
    features13.dynamicRendering = features13.synchronization2 = features12.timelineSemaphore = VK_TRUE;
    const float priority = 1;
    VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    VkDeviceCreateInfo device{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features12, 0, 1, &queue};
    check(vkCreateDevice(host.physical_device, &device, nullptr, &host.device), "create a device");
    vkGetDeviceQueue(host.device, 0, 0, &host.graphics.queue);
    return host;
}

void declare_frame(Graph& graph, const Buffer& result) {
    Handle<Image> picture = graph.add_pass(
        "paint",
        [](PassBuilder& pass) {
            const auto image = pass.create<Image>("picture", {.extent = {64, 64}, .format = Format::rgba8, .mips = 7});
            return pass.write(image, access::color_attachment.mip(0).cleared({0, 0, 0.8F, 1}));
        },
        [](PassContext& context) {
            const VkClearAttachment red{VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{0.8F, 0, 0, 1}}}};
            const VkClearRect left_half{{{0, 0}, {32, 64}}, 0, 1};
            vkCmdClearAttachments(context.commands(), 1, &red, 1, &left_half);
        });
    picture = generate_mips(graph, picture);
    graph.finalize(copy(graph, picture, result.import_into(graph), {.mip = 6}), access::host_read);
}

bool render(const DeviceHandles& host) {
    const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    const auto pool = Unique<VkCommandPool>::make(host.device, vkCreateCommandPool, vkDestroyCommandPool, pool_info,
                                                  "create a command pool");
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool.get(), {}, 1};
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(host.device, &one, &commands), "allocate a command buffer");
    check(vkBeginCommandBuffer(commands, &begin), "begin a command buffer");

    Backend backend(host, {.host_submits = true});
    const Buffer result =
        backend.create_buffer("result", {4}, {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = HostAccess::readback});
    Graph graph;
    const Frame frame = backend.begin_frame();
    declare_frame(graph, result);
    backend.record(backend.compile(graph), commands);

    check(vkEndCommandBuffer(commands), "end a command buffer");
    const VkSubmitInfo work{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(host.graphics.queue, 1, &work, VK_NULL_HANDLE), "submit");
    check(vkQueueWaitIdle(host.graphics.queue), "wait for the frame");
    backend.mark_finished(frame.number);

    const auto channel = [&](int index) { return static_cast<int>(result.bytes()[index]); };
    std::printf("half red and half blue average to %d %d %d\n", channel(0), channel(1), channel(2));
    return channel(0) == 102 && channel(1) == 0 && channel(2) == 102;  // Half of 0.8 is a whole code, so no tie.
}

int main() try {
    const DeviceHandles host = create_device();
    const bool is_purple = render(host);
    vkDestroyDevice(host.device, nullptr);
    vkDestroyInstance(host.instance, nullptr);
    return is_purple ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const Error& error) {
    std::fprintf(stderr, "example_minimal: %s\n", error.what());
    return EXIT_FAILURE;
}
