#include <cstdlib>
#include <map>
#include <random>

#include <malloc.h>

#include "post/heap_counter.hpp"
#include "post/stack_fixture.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

class CountingAllocator : public vulkan::Allocator {
public:
    void attach(const vulkan::Backend& backend) {
        vk_ = backend.functions();
        device_ = backend.handles().device;
    }

    vulkan::Allocation allocate(const vulkan::MemoryRequest& request) override {
        const VkMemoryAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .allocationSize = request.size,
            .memoryTypeIndex = request.memory_type,
        };
        VkDeviceMemory memory = VK_NULL_HANDLE;
        void* mapped = nullptr;
        vulkan::check(vk_.vkAllocateMemory(device_, &info, nullptr, &memory), "allocate");
        if (request.mapped) vulkan::check(vk_.vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map");
        sizes_[memory] = request.size;
        return {.memory = memory, .mapped = static_cast<std::byte*>(mapped)};
    }

    void release(const vulkan::Allocation& allocation) noexcept override {
        sizes_.erase(allocation.memory);
        vk_.vkFreeMemory(device_, allocation.memory, nullptr);
    }

    [[nodiscard]] std::uint64_t bytes() const {
        std::uint64_t sum = 0;
        for (const auto& [memory, size] : sizes_) sum += size;
        return sum;
    }

private:
    vulkan::Functions vk_;
    VkDevice device_ = VK_NULL_HANDLE;
    std::map<VkDeviceMemory, std::uint64_t> sizes_;
};

// Random resizes and edits on a counter followed by digits, with a model of what each frame must give.
class Soak {
public:
    explicit Soak(Rig& rig) : rig_(rig) {}

    void random_frame() {
        switch (random_() % 16) {
            case 0:
                size_ = {1 + below(60), 1 + below(60)};
                break;
            case 1:
                toggle_inserted();
                break;
            case 2:
                rig_.stack.set_enabled("p1", enabled_ = !enabled_);
                break;
            case 3:
                rig_.stack.set("counter.step", step_ = static_cast<float>(below(3)));
                break;
            case 4:
                rig_.stack.reset_state();
                count_ = 0;
                break;
            case 5:
                EXPECT_TRUE(is_refused([&] { rig_.stack.remove("none"); }, ErrorCode::invalid_argument));
                break;
            default:
                break;
        }
        frame();
    }

    // A driver may compile, and keep, code for each kind of size that it meets: one texel, a power of two, any other.
    void visit_each_kind_of_size() {
        for (const std::uint32_t width : {1, 2, 3}) {
            for (const std::uint32_t height : {1, 2, 3}) {
                size_ = {width, height};
                for (int repeat = 0; repeat < 4; ++repeat) frame();
            }
        }
    }

    // The same chain and size every time, for long enough that all else has been recycled.
    void settle() {
        size_ = {64, 64};
        if (!inserted_) toggle_inserted();
        rig_.stack.set_enabled("p1", enabled_ = true);
        for (int repeat = 0; repeat < 20; ++repeat) frame();
        while (!expected_.empty()) receive();
    }

private:
    std::uint32_t below(std::uint32_t limit) { return random_() % limit; }

    void toggle_inserted() {
        if (inserted_) {
            rig_.stack.remove("p2");
        } else {
            rig_.stack.insert_after("p1", digit(2));
        }
        inserted_ = !inserted_;
    }

    void frame() {
        if (rig_.runner.full()) receive();
        rig_.runner.submit({.input = {size_, Format::rgba8}});
        float value = (count_ += step_);
        if (enabled_) value = value * 10 + 1;
        if (inserted_) value = value * 10 + 2;
        expected_.push_back(value);
    }

    void receive() {
        ASSERT_EQ(Picture(rig_.runner.receive().output).texels.back()[0], expected_.front());
        expected_.erase(expected_.begin());
    }

    Rig& rig_;
    std::mt19937 random_{7};
    Extent size_{64, 64};
    bool inserted_ = false;
    bool enabled_ = true;
    float step_ = 1;
    float count_ = 0;
    std::vector<float> expected_;
};

void run_on_this_thread(std::size_t count, const std::function<void(std::size_t)>& job) {
    for (std::size_t index = 0; index < count; ++index) job(index);
}

struct Growth {
    std::int64_t host_bytes = 0;
    std::int64_t device_bytes = 0;
};

// Over the last two thirds of the frames. FRAMELOOM_SOAK_FRAMES sets their number.
Growth soak_on(const vulkan::Device& device, int usual_frames) {
    const char* const asked = std::getenv("FRAMELOOM_SOAK_FRAMES");
    const int frames = asked != nullptr ? std::stoi(asked) : usual_frames;
    PassSpec spread = glsl_pass("spread", "color = texelFetch(sourceTex, ivec2(0), 0);");
    spread.size = Size::of_input();

    CountingAllocator allocator;
    Growth growth;
    {
        Rig rig(fixed_recipe({counter(), spread, digit(1)}),
                {.stage = Stage::compute, .fuse = false, .executor = run_on_this_thread},
                {.frames_in_flight = 3, .allocator = &allocator}, device);
        allocator.attach(rig.backend);
        Soak soak(rig);
        const auto host_and_device_bytes_after = [&](int count) {
            for (int frame = 0; frame < count && !testing::Test::HasFailure(); ++frame) soak.random_frame();
            soak.settle();
            return std::pair<std::int64_t, std::int64_t>(bytes_held_by_this_thread(), allocator.bytes());
        };
        soak.settle();
        soak.visit_each_kind_of_size();
        const auto [host_before, device_before] = host_and_device_bytes_after(frames / 3);
        const auto [host_after, device_after] = host_and_device_bytes_after(frames - frames / 3);
        growth = {.host_bytes = host_after - host_before, .device_bytes = device_after - device_before};
    }
    EXPECT_EQ(allocator.bytes(), 0);
    testing::Test::RecordProperty("host_growth", std::to_string(growth.host_bytes));
    return growth;
}

using RandomResizesAndEdits = GpuTest;

TEST_F(RandomResizesAndEdits, GiveTheRightFramesWithNoFindingAndGrowNoDeviceMemory) {
    EXPECT_LE(soak_on(shared_device(), 600).device_bytes, 0);
}

// The driver's heap is left out: Mesa 26's lavapipe keeps about 7 KB a frame here, mostly tables of sampling functions,
// until the device is destroyed. A Vulkan object that Frameloom keeps still counts, by the memory that holds its
// handle. The validation layer is left out too, since it is C++ and grows by about 50 bytes a frame.
TEST_F(RandomResizesAndEdits, GrowNoHostMemory) {
    if (mallinfo2().uordblks == 0) GTEST_SKIP() << "a sanitizer has replaced the allocator, and is too slow for this";
    const std::int64_t before = bytes_held_by_this_thread();
    const std::vector<std::string> planted(100, std::string(2000, 'x'));
    ASSERT_GE(bytes_held_by_this_thread() - before, 200'000) << "the measure is blind";

    const vulkan::Device device(vkGetInstanceProcAddr, {.device = shared_device().summary().name});
    EXPECT_LE(soak_on(device, 10'000).host_bytes, 32 << 10);
}

}  // namespace
}  // namespace frameloom::test
