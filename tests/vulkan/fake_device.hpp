#pragma once

#include <bit>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "frameloom/vulkan/device.hpp"

#include "vulkan/command_log.hpp"

namespace frameloom::vulkan::fake {

template <class VulkanHandle>
Id id_of(VulkanHandle handle) {
    return std::bit_cast<Id>(handle);
}

// A function table that poses as a device with three queue families, and writes down what it is asked to do.
// It is the slowest device there can be: nothing finishes until the host waits for it. One may exist at a time.
class FakeDevice {
public:
    FakeDevice();
    ~FakeDevice();
    FakeDevice(const FakeDevice&) = delete;
    FakeDevice& operator=(const FakeDevice&) = delete;

    [[nodiscard]] static DeviceHandles handles();

    // Adds to a command buffer what a pass's own commands would do.
    void touch(VkCommandBuffer commands, const Touch& touch);

    CommandLog log;
    bool is_logging = true;  // If not, command buffers may be recorded on several threads.
    // Wrong bindings, and objects destroyed twice or while a submission may still use them.
    std::vector<std::string> misuses;
    std::map<Id, VkDeviceSize> live_memory;
    std::set<Id> live_objects;
    std::size_t creations = 0;
    std::size_t host_waits = 0;
    std::uint32_t api_version = VK_API_VERSION_1_3;
    bool has_synchronization2 = true;
    bool has_extensions =
        false;  // For meshes, rays, shading rates and conditional rendering. Their commands do nothing.
    VkDeviceSize max_allocation_size = VkDeviceSize{1} << 30;

    // The call with this number, counting all that can fail from 1, returns `failure`.
    std::size_t failing_call = 0;
    VkResult failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    std::size_t fallible_calls = 0;

private:
    friend struct Driver;

    struct Recording {
        Id pool = 0;
        std::vector<Command> commands;
    };

    std::mutex creating_;
    Id last_id_ = 100;
    std::map<Id, Recording> recordings_;
    std::map<Id, std::uint32_t> pool_families_;
    std::map<Id, std::uint32_t> memory_types_;
    std::map<Id, std::uint64_t> awaited_;               // By semaphore, the most that the host has waited for.
    std::map<Id, std::map<Id, std::uint64_t>> in_use_;  // By object, the signals after which it is free.
};

}  // namespace frameloom::vulkan::fake
