// Times the recording of 1,000 passes of 200 draws on a real device, by one thread and by several.

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "host/gpu_program.hpp"
#include "host/job_pool.hpp"
#include "spirv.hpp"

namespace {

using namespace frameloom;
using namespace frameloom::vulkan;
using Clock = std::chrono::steady_clock;

constexpr int pass_count = 1000;
constexpr int draw_count = 200;
constexpr int frame_count = 61;

void declare_draws(Graph& graph, const host::GpuProgram& program) {
    Handle<Image> last;
    for (int index = 0; index < pass_count; ++index) {
        const auto setup = [&](PassBuilder& pass) {
            if (last) pass.read(last, access::sampled);
            pass.set_side_effect();
            last = pass.write(pass.create<Image>("target", {{64, 64}, Format::rgba8}),
                              access::color_attachment.cleared({}));
        };
        graph.add_pass("draws", setup, [&program](PassContext& context) {
            program.bind(context, {});
            for (int draw = 0; draw < draw_count; ++draw) {
                program.push(context, std::array{static_cast<float>(draw) / draw_count, 0.0F});
                vkCmdDraw(context.commands(), 3, 1, 0, 0);
            }
        });
    }
}

// The median time of the call that records and submits, in milliseconds. With no threads that is `submit`.
double time_frames(const Device& device, std::uint32_t threads) {
    Backend backend(device.handles(), {.debug_labels = false});
    const host::GpuProgram program(backend, {.vertex = spirv::speck_vert,
                                             .fragment = spirv::speck_frag,
                                             .push_bytes = 8,
                                             .colors = {VK_FORMAT_R8G8B8A8_UNORM}});
    host::JobPool pool(std::max(threads, 1U));
    const RecordingJobs jobs{pool.executor(), 2 * threads};
    Graph graph;
    std::vector<double> times;
    for (int frame = 0; frame < frame_count; ++frame) {
        graph.reset();
        backend.begin_frame();
        declare_draws(graph, program);
        const CompiledGraph& compiled = backend.compile(graph);
        const Clock::time_point start = Clock::now();
        threads == 0 ? backend.submit(compiled) : backend.submit_in_parallel(compiled, jobs);
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
        backend.wait_idle();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace

int main() try {
    const Device device(vkGetInstanceProcAddr);
    const double alone = time_frames(device, 0);
    std::printf("%s\nsubmit: %.2f ms\n", device.summary().name.c_str(), alone);
    for (const std::uint32_t threads : {1, 2, 4, 8}) {
        const double time = time_frames(device, threads);
        std::printf("submit_in_parallel on %u: %.2f ms, %.2f times as fast\n", threads, time, alone / time);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
