#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "frameloom/vulkan/device.hpp"

// VK_KHR_cooperative_matrix, which the system's headers may lack.
namespace frameloom::vulkan {

inline constexpr const char* matrix_feature = "cooperativeMatrix";
inline constexpr auto matrix_features_type = static_cast<VkStructureType>(1000506000);

struct MatrixSupport {
    std::vector<std::array<std::uint32_t, 3>> shapes;  // M, N and K of the products of halves that add to floats.
    std::uint32_t subgroup = 0;
};

// No shapes unless the host states all the features that a kernel needs.
MatrixSupport query_matrices(const DeviceHandles& device);

}  // namespace frameloom::vulkan
