#pragma once

#include <cstddef>

namespace frameloom::vulkan {

// How often this thread has called operator new.
std::size_t allocations_so_far();

}  // namespace frameloom::vulkan
