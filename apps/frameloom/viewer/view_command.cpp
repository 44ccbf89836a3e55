#include <algorithm>

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "host/swapchain.hpp"
#include "media/interrupt.hpp"
#include "run/gpu.hpp"
#include "viewer/gui.hpp"
#include "viewer/painter.hpp"
#include "viewer/panels.hpp"

namespace frameloom::app {
namespace {

constexpr Extent first_window_size{1280, 760};
constexpr double minimized_wait_seconds = 0.1;
// ImGui sizes some things by the frame before, and the texel under the cursor also arrives a frame late.
constexpr int frames_to_settle = 3;

vulkan::BackendOptions viewer_backend_options(const GpuOptions& gpu) {
    vulkan::BackendOptions options = backend_options(gpu, true);
    options.frames_in_flight = 1;  // What is seen then answers the mouse at once.
    return options;
}

// The chain and the window take frames of their own, so looking around does not run the chain again.
class Viewer {
public:
    Viewer(const ViewOptions& options, const LoadedChain& chain, Playback& playback, const host::Window& window,
           vulkan::Device& device)
        : window_(window),
          device_(device),
          playback_(playback),
          backend_(device.handles(), viewer_backend_options(options.gpu)),
          chain_(backend_, options, chain, playback),
          swapchain_(window, backend_, host::Written::encoded),
          gui_(window),
          painter_(backend_, swapchain_.format()),
          probe_(backend_),
          panels_(chain_, playback) {}

    void run() {
        window_.show();
        while (!window_.should_close() && !interrupted()) {
            if (window_.is_minimized()) {
                glfwWaitEventsTimeout(minimized_wait_seconds);
                continue;
            }
            if (chain_.update()) redraws_ = std::max(redraws_, playback_.is_playing() ? 1 : frames_to_settle);
            if (gui_.has_events()) redraws_ = frames_to_settle;
            if (redraws_ > 0 && draw()) --redraws_;
            // Clicks and keys take a frame each, and must not each wait for a slow chain.
            while (gui_.has_events() && draw()) redraws_ = frames_to_settle;
            update_title();
            fail_on_findings(device_);
            wait_for_work();
        }
    }

private:
    bool draw() {
        graph_.reset();
        backend_.begin_frame();
        if (!swapchain_.acquire()) return false;
        const ImageHandle target = swapchain_.import_into(graph_);
        const int key = gui_.begin_frame(graph_.descriptor(target).extent);
        if (key == GLFW_KEY_Q) glfwSetWindowShouldClose(window_.handle(), GLFW_TRUE);
        panels_.show(key, probe_.take());
        const ImageHandle painted = painter_.add_to(graph_, target, chain_.pictures(), panels_.canvas(), probe_);
        graph_.finalize(painted, vulkan::access::present);
        backend_.submit(backend_.compile(graph_));
        swapchain_.present();
        backend_.wait_idle();
        return true;
    }

    void update_title() {
        std::string title = chain_.stack().recipe().name;
        if (!playback_.is_playing()) title += fmt::format(", paused at frame {}", playback_.frame().moment.index);
        title += chain_.error().empty() ? " - Frameloom" : ", error - Frameloom";
        if (title != title_) glfwSetWindowTitle(window_.handle(), title.c_str());
        title_ = std::move(title);
    }

    void wait_for_work() const {
        const std::chrono::duration<double> idle = chain_.next_update() - ViewClock::now();
        if (redraws_ > 0 || gui_.has_events() || idle.count() <= 0) {
            glfwPollEvents();
        } else {
            glfwWaitEventsTimeout(idle.count());
        }
    }

    const host::Window& window_;
    vulkan::Device& device_;
    Playback& playback_;
    vulkan::Backend backend_;
    LiveChain chain_;
    host::Swapchain swapchain_;
    Gui gui_;
    Painter painter_;
    TexelProbe probe_;
    Panels panels_;
    vulkan::Graph graph_;
    int redraws_ = frames_to_settle;
    std::string title_;
};

}  // namespace

void view_command(const ViewOptions& options) {
    catch_signals();
    const host::Window window("Frameloom", first_window_size, "'frameloom run' writes the result to a file instead");
    const LoadedChain chain = load_chain(options.chain);
    Playback playback(options);
    const Plan plan = chain.plan(playback.frame().inputs());
    playback.files().check_supplies(plan);
    print_plan_notes(plan, options.chain);

    vulkan::Device device(vkGetInstanceProcAddr, window.presentable(device_options(options.gpu)));
    Viewer(options, chain, playback, window, device).run();
    fail_on_findings(device);
}

}  // namespace frameloom::app
