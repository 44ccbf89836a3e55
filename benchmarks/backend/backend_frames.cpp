// Runs frames of the reference graph through the Vulkan backend and nothing else, for counting instructions.

#include <cstdlib>
#include <iostream>

#include "frameloom/vulkan/backend.hpp"

#include "null_device.hpp"

namespace {

using namespace frameloom;
using namespace frameloom::vulkan;

// Pass i draws to image i and samples images i-1, i-3 and i-8. The last pass reaches `further` back, and is kept.
void declare(Graph& graph, std::vector<Handle<Image>>& images, std::size_t further, std::size_t& passes_run) {
    for (std::size_t i = 0; i < images.size(); ++i) {
        const bool is_last = i + 1 == images.size();
        const auto setup = [&](PassBuilder& pass) {
            for (const std::size_t back : {std::size_t{1}, std::size_t{3}, is_last ? 8 + further : 8}) {
                if (back <= i) pass.read(images[i - back], access::sampled);
            }
            if (is_last) pass.set_side_effect();
            const ImageDescriptor shape{{1920U >> i % 4, 1080U >> i % 4}, i % 3 == 0 ? Format::rgba16f : Format::rgba8};
            return pass.write(pass.create<Image>("image", shape), access::color_attachment);
        };
        images[i] = graph.add_pass("pass", setup, [&passes_run](PassContext&) { ++passes_run; });
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const std::size_t passes = argc > 2 ? std::strtoul(argv[1], nullptr, 10) : 0;
    const std::size_t frames = argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 0;
    const std::string_view workload = argc > 3 ? argv[3] : "reference";
    if (passes == 0 || frames == 0 || argc > 4 || (workload != "reference" && workload != "changing")) {
        std::cerr << "usage: backend_frames PASSES FRAMES [reference|changing]\n";
        return 2;
    }
    Backend backend(benchmarks::null_device());
    Graph graph;
    std::vector<Handle<Image>> images(passes);
    std::size_t passes_run = 0;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        graph.reset();
        backend.begin_frame();
        declare(graph, images, workload == "changing" ? frame % 2 : 0, passes_run);
        backend.submit(backend.compile(graph));
    }
    std::cout << passes_run << " passes run; heap " << backend.memory().allocated_bytes << " bytes\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
