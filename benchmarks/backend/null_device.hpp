#pragma once

#include "frameloom/vulkan/device.hpp"

namespace frameloom::benchmarks {

// A device with one queue whose commands do nothing, so that what is counted is Frameloom's own work.
vulkan::DeviceHandles null_device();

}  // namespace frameloom::benchmarks
