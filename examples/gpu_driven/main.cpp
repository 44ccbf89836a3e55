// A GPU-driven renderer on Frameloom: culling through device addresses, mesh shaders, traced shadows, bindless
// textures, recording on several threads and dynamic resolution. renderer.cpp has the frame; here is the loop.

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <getopt.h>

#include "common/results.hpp"
#include "host/job_pool.hpp"
#include "renderer.hpp"

namespace gpu_driven {
namespace {

using namespace frameloom;
using namespace frameloom::vulkan;

constexpr const char* help_text = R"(Usage: example_gpu_driven [OPTIONS] OUT.png
  --height N     Of the picture, which is 16:9 (720)
  --frames N     How many to render; the last is written (48)
  --threads N    That record (4)
  --full-size    Render every frame at the picture's size, and not between half of it and all
  --plain        Use neither mesh shaders nor ray queries
  --device NAME  An index, or part of a name
  --validate     Run under Vulkan validation, and fail on any finding
)";

struct Options {
    std::uint32_t height = 720;
    std::uint32_t frames = 48;
    std::uint32_t threads = 4;
    bool is_full_size = false;
    DeviceOptions device{.features = wanted_features()};
    std::string file;
};

[[noreturn]] void show_usage() {
    std::fputs(help_text, stderr);
    std::exit(2);
}

std::uint32_t count_up_to(unsigned long most) {
    char* end = nullptr;
    const unsigned long count = std::strtoul(optarg, &end, 10);
    if (*end != 0 || count == 0 || count > most) show_usage();
    return static_cast<std::uint32_t>(count);
}

Options read_options(int argc, char** argv) {
    constexpr option known[]{
        {"height", required_argument, nullptr, 'h'},  {"frames", required_argument, nullptr, 'f'},
        {"threads", required_argument, nullptr, 't'}, {"full-size", no_argument, nullptr, 's'},
        {"plain", no_argument, nullptr, 'p'},         {"device", required_argument, nullptr, 'd'},
        {"validate", no_argument, nullptr, 'v'},      {},
    };
    Options options;
    for (int code = 0; (code = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
        // clang-format off
        switch (code) {
            case 'h': options.height = count_up_to(8192); break;
            case 'f': options.frames = count_up_to(1000000); break;
            case 't': options.threads = count_up_to(64); break;
            case 's': options.is_full_size = true; break;
            case 'p': options.device.features = {"bufferDeviceAddress"}; break;
            case 'd': options.device.device = optarg; break;
            case 'v': options.device.validate = true; break;
            default: show_usage();
        }
        // clang-format on
    }
    if (optind + 1 != argc) show_usage();
    options.file = argv[optind];
    return options;
}

// An engine would follow its frame times. This sweeps from all of the size to half of it and back.
Extent size_in(std::uint64_t frame, Extent full) {
    const double scale = 0.75 + 0.25 * std::cos(0.4 * static_cast<double>(frame));
    const auto scaled = [scale](std::uint32_t side) { return static_cast<std::uint32_t>(std::ceil(scale * side)); };
    return {scaled(full.width), scaled(full.height)};
}

void render(const Device& device, const Options& options) {
    Backend backend(device.handles(), {.stable_transients = true, .strict = true});
    const Extent full{options.height * 16 / 9, options.height};
    // Colour and depth take 12 bytes a texel, and so do the parts that the post stack cuts from them.
    backend.reserve_heap(VkDeviceSize{32} * full.width * full.height + (4 << 20));
    const Image picture =
        backend.create_image("picture", {full, Format::rgba8_srgb},
                             {.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    host::JobPool pool(options.threads);
    const RecordingJobs jobs{pool.executor(), options.threads};
    Renderer renderer(backend);
    Graph graph;
    for (std::uint64_t frame = 0; frame < options.frames; ++frame) {
        graph.reset();
        backend.begin_frame();
        renderer.add_frame(graph, frame, options.is_full_size ? full : size_in(frame, full),
                           picture.import_into(graph));
        const CompiledGraph& compiled = backend.compile(graph);
        renderer.write_frame_data();
        backend.submit_in_parallel(compiled, jobs);
    }
    std::printf("%s: %s\n", device.summary().name.c_str(), renderer.summary().c_str());
    examples::write_png(backend, picture, options.file);
}

}  // namespace
}  // namespace gpu_driven

int main(int argc, char** argv) try {
    const gpu_driven::Options options = gpu_driven::read_options(argc, argv);
    frameloom::vulkan::Device device(vkGetInstanceProcAddr, options.device);
    gpu_driven::render(device, options);
    return options.device.validate ? examples::report_findings(device) : 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "example_gpu_driven: %s\n", error.what());
    return 1;
}
