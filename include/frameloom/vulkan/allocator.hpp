#pragma once

#include <cstddef>
#include <cstdint>

#include <vulkan/vulkan_core.h>

namespace frameloom::vulkan {

/// The memory for one heap of transients, or for one long-lived image or buffer.
struct MemoryRequest {
    VkDeviceSize size = 0;
    VkDeviceSize alignment = 1;  ///< It and `size` are multiples of the buffer-image granularity.
    std::uint32_t memory_type = 0;
    bool mapped = false;  ///< Whether `Allocation::mapped` must be set. The type is then host-visible and coherent.
    /// Whether it needs `VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT`, because a buffer in it has an address.
    bool device_address = false;
};

/// A range of device memory.
struct Allocation {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    std::byte* mapped = nullptr;  ///< The host's address of the byte at `offset`.
    void* user_data = nullptr;    ///< The allocator's own, such as a `VmaAllocation`.
};

/// Where a backend's device memory comes from. Requests are few and large.
class Allocator {
public:
    virtual ~Allocator() = default;

    /// Throws if it cannot, preferably through `check`.
    [[nodiscard]] virtual Allocation allocate(const MemoryRequest& request) = 0;
    /// Called once for each allocation, when the device has finished with it.
    virtual void release(const Allocation& allocation) noexcept = 0;
};

}  // namespace frameloom::vulkan
