// Runs frames of one graph and nothing else, for counting instructions.

#include <algorithm>
#include <charconv>
#include <iostream>

#include "workloads.hpp"

namespace {

// 0 if the text is no count.
std::size_t parse_count(std::string_view text) {
    std::size_t count = 0;
    return std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size() ? count : 0;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace frameloom::workloads;
    const std::size_t passes = argc > 1 ? parse_count(argv[1]) : 0;
    const std::size_t frames = argc > 2 ? parse_count(argv[2]) : 0;
    const std::string_view name = argc > 3 ? argv[3] : reference.name;
    const auto* workload =
        std::find_if(all.begin(), all.end(), [&](const Workload& each) { return each.name == name; });
    if (passes == 0 || frames == 0 || workload == all.end() || argc > 4) {
        std::cerr << "usage: graph_frames PASSES FRAMES [reference|changing|wide|three_queues]\n";
        return 2;
    }
    FrameLoop loop;
    for (std::size_t frame = 0; frame < frames; ++frame) loop.run(*workload, passes);
    const frameloom::CompiledGraph& last = loop.graph().compiled();
    std::cout << loop.passes_run() << " passes run; heap " << last.heaps[0].size << " bytes, peak live "
              << last.peak_live_bytes << " bytes\n";
}
