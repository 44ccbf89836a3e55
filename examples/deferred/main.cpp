// A deferred renderer on Frameloom. renderer.cpp has the frame and passes.cpp its passes; here is the loop around them.

#include <cstdio>

#include "frameloom/vulkan/passes.hpp"

#include "common/results.hpp"
#include "renderer.hpp"
#include "statistics.hpp"

#ifdef FRAMELOOM_WINDOW
#include <GLFW/glfw3.h>

#include "host/swapchain.hpp"
#endif

namespace deferred {
namespace {

using namespace frameloom;
using namespace frameloom::vulkan;

constexpr std::uint64_t default_headless_frames = 32;
constexpr float headless_frame_rate = 60;

void render_to_file(const Device& device, const Options& options) {
    Backend backend(device.handles(), options.backend);
    Renderer renderer(backend, options);
    const Image picture =
        backend.create_image("picture", {options.size, Format::rgba8_srgb},
                             {.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    Statistics statistics;
    Graph graph;
    while (statistics.frames() < options.frames.value_or(default_headless_frames)) {
        graph.reset();
        backend.begin_frame();
        const float seconds = static_cast<float>(statistics.frames()) / headless_frame_rate;
        blit(graph, renderer.add_frame(graph, options.size, seconds), picture.import_into(graph));
        backend.submit(backend.compile(graph));
        statistics.count_frame(graph.compiled());
    }
    statistics.print(backend);
    examples::write_png(backend, picture, options.picture_file);
}

int run_headless(const Options& options) {
    Device device(vkGetInstanceProcAddr, options.device);
    render_to_file(device, options);
    return options.device.validate ? examples::report_findings(device) : 0;
}

#ifdef FRAMELOOM_WINDOW
void render_to_window(const Device& device, const host::Window& window, const Options& options) {
    Backend backend(device.handles(), options.backend);
    Renderer renderer(backend, options);
    host::Swapchain swapchain(window, backend, host::Written::linear);
    Statistics statistics;
    Graph graph;
    while (!window.should_close() && statistics.frames() != options.frames) {
        window.is_minimized() ? glfwWaitEvents() : glfwPollEvents();
        if (glfwGetKey(window.handle(), GLFW_KEY_ESCAPE) == GLFW_PRESS) break;
        graph.reset();
        backend.begin_frame();
        if (!swapchain.acquire()) continue;
        const ImageHandle backbuffer = swapchain.import_into(graph);
        const ImageHandle picture =
            renderer.add_frame(graph, graph.descriptor(backbuffer).extent, statistics.seconds());
        graph.finalize(blit(graph, picture, backbuffer), access::present);
        backend.submit(backend.compile(graph));
        swapchain.present();
        statistics.count_frame(graph.compiled());
    }
    statistics.print(backend);
}

int run_in_window(const Options& options) {
    const host::Window window("Frameloom: deferred", options.size, "render with --headless OUT.png");
    Device device(vkGetInstanceProcAddr, window.presentable(options.device));
    glfwSetInputMode(window.handle(), GLFW_STICKY_KEYS, GLFW_TRUE);
    window.show();
    render_to_window(device, window, options);
    return options.device.validate ? examples::report_findings(device) : 0;
}
#else
int run_in_window(const Options&) {
    throw Error(ErrorCode::unsupported, "this build has no window; render with --headless OUT.png");
}
#endif

}  // namespace
}  // namespace deferred

int main(int count, char** arguments) try {
    const deferred::Options options = deferred::parse_options(count, arguments);
    return options.picture_file.empty() ? deferred::run_in_window(options) : deferred::run_headless(options);
} catch (const std::exception& error) {
    std::fprintf(stderr, "example_deferred: %s\n", error.what());
    return 1;
}
