#pragma once

#include "vulkan/resources/resource.hpp"

namespace frameloom::vulkan {

// Sets every mip and layer of an image that is ready for `access::transfer_write`, to the bits of a `VkClearValue`.
void record_clear(VkCommandBuffer commands, const Resource& image, const std::array<std::uint32_t, 4>& bits);

// Fills an image or a buffer with what stands out most in its format.
void record_poison(VkCommandBuffer commands, const Resource& resource);

}  // namespace frameloom::vulkan
