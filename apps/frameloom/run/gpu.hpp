#pragma once

#include "cli/options.hpp"

namespace frameloom::app {

// The options for the library's objects, from those of the command line.
[[nodiscard]] vulkan::DeviceOptions device_options(const GpuOptions& options);
[[nodiscard]] vulkan::BackendOptions backend_options(const GpuOptions& options, bool time_passes);
[[nodiscard]] PostOptions post_options(const GpuOptions& options, Values settings);

// Throws `vulkan` if the validation layer has found anything since the last call.
void fail_on_findings(vulkan::Device& device);

}  // namespace frameloom::app
