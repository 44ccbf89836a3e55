#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace frameloom::vulkan {
namespace {

TEST(DeviceHelper, ListsOneDefaultAndOpensIt) {
    const auto devices = list_devices(vkGetInstanceProcAddr);
    const auto is_default = [](const DeviceSummary& device) { return device.is_default; };
    ASSERT_EQ(std::count_if(devices.begin(), devices.end(), is_default), 1);

    const Device device(vkGetInstanceProcAddr);
    EXPECT_EQ(device.summary().name, std::find_if(devices.begin(), devices.end(), is_default)->name);
    EXPECT_NE(device.handles().graphics.queue, nullptr);
    EXPECT_FALSE(device.validates_strictly());
}

TEST(DeviceHelper, PicksByIndexOrByPartOfANameInAnyCase) {
    const auto wanted = test::shared_device().summary();
    auto part = wanted.name.substr(1, 6);
    for (char& letter : part) letter = static_cast<char>(std::toupper(letter));

    EXPECT_EQ(Device(vkGetInstanceProcAddr, {.device = part}).summary().name, wanted.name);
    EXPECT_EQ(Device(vkGetInstanceProcAddr, {.device = std::to_string(wanted.index)}).summary().name, wanted.name);
    EXPECT_TRUE(test::is_refused([] { Device(vkGetInstanceProcAddr, {.device = "abacus"}); },
                                 ErrorCode::invalid_argument, {"'abacus'", wanted.name}));
}

TEST(DeviceHelper, TakesTheComputeAndTransferFamiliesThatTheDeviceHas) {
    const DeviceHandles& handles = test::shared_device().handles();
    std::array<VkQueueFamilyProperties, 16> families{};
    std::uint32_t count = families.size();
    vkGetPhysicalDeviceQueueFamilyProperties(handles.physical_device, &count, families.data());

    constexpr VkQueueFlags copying = VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT;
    const auto offers = [&](VkQueueFlags exactly) {
        return std::any_of(families.begin(), families.end(), [&](const auto& family) {
            return (family.queueFlags & ~VkQueueFlags{VK_QUEUE_PROTECTED_BIT}) == exactly &&
                   family.minImageTransferGranularity.width == 1;
        });
    };
    if (!offers(copying) || !offers(copying | VK_QUEUE_COMPUTE_BIT)) {
        EXPECT_NE(handles.graphics.queue, nullptr);
        return;
    }
    EXPECT_EQ((std::set{handles.graphics.family, handles.compute.family, handles.transfer.family}).size(), 3U);
    EXPECT_NE(handles.readback.queue, handles.transfer.queue);
    RecordProperty("families", 3);
}

TEST(DeviceHelper, NamesAMissingExtension) {
    EXPECT_TRUE(test::is_refused([] { Device(vkGetInstanceProcAddr, {.instance_extensions = {"VK_no_such"}}); },
                                 ErrorCode::unsupported, {"VK_no_such"}));
    EXPECT_TRUE(test::is_refused([] { Device(vkGetInstanceProcAddr, {.device_extensions = {"VK_no_such"}}); },
                                 ErrorCode::unsupported, {"VK_no_such"}));
}

template <VkResult result>
PFN_vkVoidFunction loader_that_fails_with(VkInstance instance, const char* name) {
    const PFN_vkCreateInstance refuse = [](auto, auto, auto) { return result; };
    return name == std::string_view("vkCreateInstance") ? reinterpret_cast<PFN_vkVoidFunction>(refuse)
                                                        : vkGetInstanceProcAddr(instance, name);
}

TEST(DeviceHelper, SaysWhatToInstall) {
    EXPECT_TRUE(test::is_refused([] { (void)list_devices(loader_that_fails_with<VK_ERROR_INCOMPATIBLE_DRIVER>); },
                                 ErrorCode::unsupported, {"no Vulkan driver", "mesa-vulkan-drivers"}));
    EXPECT_TRUE(test::is_refused([] { Device(loader_that_fails_with<VK_ERROR_LAYER_NOT_PRESENT>, {.validate = true}); },
                                 ErrorCode::unsupported, {"vulkan-validationlayers"}));
}

}  // namespace
}  // namespace frameloom::vulkan
