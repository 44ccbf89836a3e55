#include "run/gpu.hpp"

#include <cstdlib>

#include "core/text.hpp"

namespace frameloom::app {
namespace {

// By the XDG base directory rules, which ignore a relative path.
std::filesystem::path cache_folder() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::filesystem::path(value != nullptr ? value : "");
    };
    if (const auto cache = variable("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "frameloom";
    const auto home = variable("HOME");
    return home.is_absolute() ? home / ".cache" / "frameloom" : "";
}

}  // namespace

vulkan::DeviceOptions device_options(const GpuOptions& options) {
    return {.device = options.device, .validate = options.validate};
}

vulkan::BackendOptions backend_options(const GpuOptions& options, bool time_passes) {
    // One frame each for upload, rendering and readback.
    return {.frames_in_flight = 3, .time_passes = time_passes, .memory = options.memory};
}

PostOptions post_options(const GpuOptions& options, Values settings) {
    return {
        .stage = options.stage,
        .fuse = !options.no_fuse,
        .cache_folder = options.no_cache ? "" : cache_folder(),
        .settings = std::move(settings),
    };
}

void fail_on_findings(vulkan::Device& device) {
    const std::vector<std::string> findings = device.take_findings();
    if (findings.empty()) return;
    throw Error(ErrorCode::vulkan, concat("validation has ", findings.size(), " finding(s); the first: ", findings[0]));
}

}  // namespace frameloom::app
