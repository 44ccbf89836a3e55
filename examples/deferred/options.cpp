#include "options.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>

#include <getopt.h>

namespace deferred {
namespace {

constexpr const char* help_text = R"(Usage: example_deferred [OPTIONS]
  --headless OUT.png    Open no window, and write the last frame
  --size WxH            Of the picture or the window (1280x720)
  --frames N            How many to render (32, or until the window closes)
  --show-normals        Show the debug pass, which is otherwise culled
  --no-taa              Leave out temporal anti-aliasing and its jitter
  --post-stage STAGE    fragment or compute, where a measurement would pick the faster
  --device NAME         An index, or part of a name
  --validate            Run under Vulkan validation, and fail on any finding
  --timings             Print each pass's GPU time
  --one-queue           Fold every queue onto the graphics queue
  --split-barriers      Use events between passes that are not neighbours
  --memory MODE         How transients share memory: heap, slots or unshared
  --order ORDER         Of the passes: declared, fewest-barriers, least-memory or shuffled
)";

constexpr option known_options[]{
    {"headless", required_argument, nullptr, 'o'},
    {"size", required_argument, nullptr, 's'},
    {"frames", required_argument, nullptr, 'f'},
    {"show-normals", no_argument, nullptr, 'n'},
    {"post-stage", required_argument, nullptr, 'p'},
    {"no-taa", no_argument, nullptr, 'a'},
    {"device", required_argument, nullptr, 'd'},
    {"validate", no_argument, nullptr, 'v'},
    {"timings", no_argument, nullptr, 't'},
    {"one-queue", no_argument, nullptr, 'q'},
    {"split-barriers", no_argument, nullptr, 'b'},
    {"memory", required_argument, nullptr, 'm'},
    {"order", required_argument, nullptr, 'r'},
    {"help", no_argument, nullptr, 'h'},
    {},
};

[[noreturn]] void refuse(std::string_view text, const char* expected) {
    std::fprintf(stderr, "example_deferred: '%s' is not %s\n%s", std::string(text).c_str(), expected, help_text);
    std::exit(2);
}

std::uint32_t parse_count(std::string_view text) {
    std::uint32_t count = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, count).ptr != end || count == 0) refuse(text, "a number above 0");
    return count;
}

frameloom::Extent parse_size(std::string_view text) {
    const std::size_t cross = text.find('x');
    if (cross == std::string_view::npos) refuse(text, "a size");
    return {parse_count(text.substr(0, cross)), parse_count(text.substr(cross + 1))};
}

frameloom::Stage parse_stage(std::string_view text) {
    if (text == "fragment") return frameloom::Stage::fragment;
    if (text == "compute") return frameloom::Stage::compute;
    refuse(text, "a stage");
}

frameloom::MemoryMode parse_memory(std::string_view text) {
    if (text == "heap") return frameloom::MemoryMode::heap;
    if (text == "slots") return frameloom::MemoryMode::slots;
    if (text == "unshared") return frameloom::MemoryMode::unshared;
    refuse(text, "a memory mode");
}

frameloom::PassOrder parse_order(std::string_view text) {
    if (text == "declared") return frameloom::PassOrder::declared;
    if (text == "fewest-barriers") return frameloom::PassOrder::fewest_barriers;
    if (text == "least-memory") return frameloom::PassOrder::least_memory;
    if (text == "shuffled") return frameloom::PassOrder::shuffled;
    refuse(text, "an order");
}

}  // namespace

Options parse_options(int count, char** arguments) {
    Options options;
    for (int found = 0; (found = getopt_long(count, arguments, "h", known_options, nullptr)) != -1;) {
        // clang-format off
        switch (found) {
            case 'o': options.picture_file = optarg; break;
            case 's': options.size = parse_size(optarg); break;
            case 'f': options.frames = parse_count(optarg); break;
            case 'n': options.show_normals = true; break;
            case 'a': options.taa = false; break;
            case 'p': options.post_stage = parse_stage(optarg); break;
            case 'd': options.device.device = optarg; break;
            case 'v': options.device.validate = true; break;
            case 't': options.backend.time_passes = true; break;
            case 'q': options.backend.async_queues = false; break;
            case 'b': options.backend.split_barriers = true; break;
            case 'm': options.backend.memory = parse_memory(optarg); break;
            case 'r': options.backend.order = parse_order(optarg); break;
            case 'h': std::fputs(help_text, stdout); std::exit(0);
            default: std::fputs(help_text, stderr); std::exit(2);
        }
        // clang-format on
    }
    if (optind < count) refuse(arguments[optind], "an option");
    return options;
}

}  // namespace deferred
