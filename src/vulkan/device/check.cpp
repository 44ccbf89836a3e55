#include "frameloom/core/error.hpp"
#include "frameloom/vulkan/functions.hpp"

#include "core/text.hpp"

namespace frameloom::vulkan {

void check(VkResult result, std::string_view action) {
    if (result >= VK_SUCCESS) return;
    const auto failure = [&](ErrorCode code, std::string_view cause) {
        return Error(code, concat("cannot ", action, ": ", cause));
    };
    switch (result) {
        case VK_ERROR_OUT_OF_HOST_MEMORY:
            throw failure(ErrorCode::out_of_memory, "the host is out of memory");
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            throw failure(ErrorCode::out_of_memory, "the device is out of memory; use smaller or fewer images");
        case VK_ERROR_DEVICE_LOST:
            throw failure(ErrorCode::device_lost,
                          "the device was lost, as after a shader that runs too long or a driver reset; "
                          "create the device anew");
        default:
            throw failure(ErrorCode::vulkan, concat("Vulkan returned VkResult ", static_cast<int>(result)));
    }
}

}  // namespace frameloom::vulkan
