#include "vulkan/device/matrices.hpp"

#include "frameloom/vulkan/functions.hpp"

#include "vulkan/device/physical_device.hpp"

namespace frameloom::vulkan {
namespace {

struct MatrixProperties {
    static constexpr std::uint32_t half = 0, single = 1, subgroup_scope = 3;

    VkStructureType type = static_cast<VkStructureType>(1000506001);
    void* next = nullptr;
    std::array<std::uint32_t, 3> shape{};
    std::array<std::uint32_t, 4> component_types{};  // Of A, B, C and the result.
    VkBool32 saturates = VK_FALSE;
    std::uint32_t scope = 0;
};

using ListMatrices = VkResult(VKAPI_PTR*)(VkPhysicalDevice, std::uint32_t*, MatrixProperties*);

}  // namespace

MatrixSupport query_matrices(const DeviceHandles& device) {
    const Features& features = device.features;
    if (!features.has(matrix_feature) || !features.has("vulkanMemoryModel") || !features.has("computeFullSubgroups") ||
        !(features.float16 || features.has("shaderFloat16"))) {
        return {};
    }
    const auto list = reinterpret_cast<ListMatrices>(
        device.get_instance_proc_addr(device.instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
    if (list == nullptr) return {};
    std::uint32_t count = 0;
    check(list(device.physical_device, &count, nullptr), "count the shapes of matrices");
    std::vector<MatrixProperties> offered(count);
    check(list(device.physical_device, &count, offered.data()), "list the shapes of matrices");

    VkPhysicalDeviceSubgroupProperties subgroups{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    PhysicalDevice{device.get_instance_proc_addr, device.instance, device.physical_device}.read_properties(&subgroups);
    MatrixSupport support{.subgroup = subgroups.subgroupSize};
    constexpr std::array wanted{MatrixProperties::half, MatrixProperties::half, MatrixProperties::single,
                                MatrixProperties::single};
    for (const MatrixProperties& product : offered) {
        if (product.component_types == wanted && product.scope == MatrixProperties::subgroup_scope &&
            !product.saturates)
            support.shapes.push_back(product.shape);
    }
    return support;
}

}  // namespace frameloom::vulkan
