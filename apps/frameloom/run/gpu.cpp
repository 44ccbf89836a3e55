#include "run/gpu.hpp"

#include <fmt/format.h>

namespace frameloom::app {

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
        .cache_folder = options.no_cache ? "" : default_cache_folder(),
        .settings = std::move(settings),
        .matrix_cores = options.matrix_cores,
    };
}

void fail_on_findings(vulkan::Device& device) {
    const std::vector<std::string> findings = device.take_findings();
    if (findings.empty()) return;
    throw Error(ErrorCode::vulkan,
                fmt::format("validation has {} finding(s); the first: {}", findings.size(), findings[0]));
}

}  // namespace frameloom::app
