#include "post/stack_fixture.hpp"

namespace frameloom::test {
namespace {

// The shared device, with two of its commands counted.
struct CountingDevice {
    static inline int submissions = 0;
    static inline int allocations = 0;

    static PFN_vkVoidFunction real(VkDevice device, const char* name) {
        const vulkan::DeviceHandles& shared = shared_device().handles();
        return reinterpret_cast<PFN_vkGetDeviceProcAddr>(
            shared.get_instance_proc_addr(shared.instance, "vkGetDeviceProcAddr"))(device, name);
    }
    static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* infos,
                                                 VkFence fence) {
        ++submissions;
        return reinterpret_cast<PFN_vkQueueSubmit2>(real(shared_device().handles().device, "vkQueueSubmit2"))(
            queue, count, infos, fence);
    }
    static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                                                   const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
        ++allocations;
        return reinterpret_cast<PFN_vkAllocateMemory>(real(device, "vkAllocateMemory"))(device, info, callbacks,
                                                                                        memory);
    }
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_command(VkDevice device, const char* name) {
        if (std::string_view(name) == "vkQueueSubmit2") return reinterpret_cast<PFN_vkVoidFunction>(submit);
        if (std::string_view(name) == "vkAllocateMemory") return reinterpret_cast<PFN_vkVoidFunction>(allocate);
        return real(device, name);
    }
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_command(VkInstance instance, const char* name) {
        if (std::string_view(name) == "vkGetDeviceProcAddr")
            return reinterpret_cast<PFN_vkVoidFunction>(device_command);
        return shared_device().handles().get_instance_proc_addr(instance, name);
    }

    static vulkan::DeviceHandles handles() {
        submissions = allocations = 0;
        vulkan::DeviceHandles counted = shared_device().handles();
        counted.get_instance_proc_addr = instance_command;
        return counted;
    }
};

// Takes its memory past the counting device.
class OwnAllocator : public vulkan::Allocator {
public:
    vulkan::Allocation allocate(const vulkan::MemoryRequest& request) override {
        const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = request.size,
                                        .memoryTypeIndex = request.memory_type};
        vulkan::Allocation made;
        vulkan::check(vkAllocateMemory(device_, &info, nullptr, &made.memory), "allocate");
        void* mapped = nullptr;
        if (request.mapped) vulkan::check(vkMapMemory(device_, made.memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map");
        made.mapped = static_cast<std::byte*>(mapped);
        ++requests;
        return made;
    }
    void release(const vulkan::Allocation& allocation) noexcept override {
        vkFreeMemory(device_, allocation.memory, nullptr);
    }

    int requests = 0;

private:
    VkDevice device_ = shared_device().handles().device;
};

// Fused, it skips a half-float target, so that it needs all of a profile.
Recipe through_halves() {
    PassSpec first = digit(1);
    first.format = Format::rgba16f;
    return fixed_recipe({first, digit(2)});
}

int submissions_until_declared(const PostOptions& options) {
    vulkan::Backend backend(CountingDevice::handles());
    PostStack stack(backend, through_halves(), options);
    HostFrame(backend).add(stack);
    return CountingDevice::submissions;
}

using HostInCharge = GpuTest;

TEST_F(HostInCharge, AStackWithAProfileSubmitsNothing) {
    EXPECT_EQ(submissions_until_declared({.profile = DeviceProfile{.faster_stage = Stage::compute}}), 0);
    EXPECT_GT(submissions_until_declared({.stage = Stage::compute}), 0);
}

TEST_F(HostInCharge, TheProfileChoosesTheStageUnlessOneIsGiven) {
    for (const Stage faster : {Stage::fragment, Stage::compute}) {
        for (const std::optional<Stage> given : {std::optional<Stage>(), std::optional(Stage::fragment)}) {
            Rig rig(through_halves(), {.stage = given, .profile = DeviceProfile{faster}});
            EXPECT_EQ(next_value(rig), 12);
            EXPECT_EQ(rig.stack.status()[0].stage, given.value_or(faster));
        }
    }
}

TEST_F(HostInCharge, MeasuringTakesTheHostsMemoryAndItsExecutor) {
    OwnAllocator allocator;
    const vulkan::Backend backend(CountingDevice::handles(), {.allocator = &allocator});
    std::size_t jobs = 0;
    const Executor executor = [&jobs](std::size_t count, const std::function<void(std::size_t)>& job) {
        for (std::size_t index = 0; index < count; ++index, ++jobs) job(index);
    };
    (void)measure_device(backend, {.executor = executor});
    EXPECT_EQ(CountingDevice::allocations, 0);
    EXPECT_GT(allocator.requests, 0);
    EXPECT_GT(jobs, 0);
}

TEST_F(HostInCharge, NothingIsCompiledPastTheExecutor) {
    std::vector<std::size_t> batches;
    const Executor executor = [&batches](std::size_t count, const std::function<void(std::size_t)>& job) {
        batches.push_back(count);
        for (std::size_t index = 0; index < count; ++index) job(index);
    };
    Rig rig(through_halves(), {.profile = DeviceProfile{Stage::compute}, .executor = executor});
    EXPECT_EQ(next_value(rig), 12);
    EXPECT_EQ(batches, (std::vector<std::size_t>{2, 1, 1}));  // Two shaders, their one kernel, and its pipeline.
}

}  // namespace
}  // namespace frameloom::test
