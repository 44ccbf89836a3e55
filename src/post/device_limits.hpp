#pragma once

#include "frameloom/vulkan/backend.hpp"

#include "steps/device_limits.hpp"

namespace frameloom::post {

// Asks the device, and submits nothing.
steps::DeviceLimits query_limits(const vulkan::Backend& backend);

}  // namespace frameloom::post
