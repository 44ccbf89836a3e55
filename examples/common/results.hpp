#pragma once

#include <string>

#include "frameloom/vulkan/backend.hpp"

namespace examples {

// Of an image with 8-bit RGBA texels, in a frame of its own. It waits for the device.
void write_png(frameloom::vulkan::Backend& backend, const frameloom::vulkan::Image& picture, const std::string& file);

// Prints what validation has found, and returns the exit status.
int report_findings(frameloom::vulkan::Device& device);

}  // namespace examples
