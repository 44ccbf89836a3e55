#include "support/gpu.hpp"

#include <cstdlib>
#include <map>

#include "support/pose.hpp"

namespace frameloom::test {
namespace {

std::map<std::string, vulkan::Device> devices_by_pose;

// The layer's own statics are gone by the time that ours are destroyed, so the devices must go before main returns.
class DeviceCloser : public ::testing::Environment {
    void TearDown() override { devices_by_pose.clear(); }
};

[[maybe_unused]] const auto* const device_closer = ::testing::AddGlobalTestEnvironment(new DeviceCloser);

}  // namespace

vulkan::Device& posing_device(std::string_view pose) {
    const auto known = devices_by_pose.find(std::string(pose));
    return known != devices_by_pose.end() ? known->second
                                          : devices_by_pose.emplace(pose, open_device(pose)).first->second;
}

vulkan::Device& shared_device() {
    const char* pose = std::getenv("FRAMELOOM_TEST_POSE");
    return posing_device(pose ? pose : "");
}

vulkan::Device& engine_device() {
    const std::string key = "with an engine's features";
    if (const auto known = devices_by_pose.find(key); known != devices_by_pose.end()) return known->second;
    const std::vector<std::string> features{"separateDepthStencilLayouts",
                                            "multiview",
                                            "bufferDeviceAddress",
                                            "taskShader",
                                            "rayQuery",
                                            "rayTracingPipeline",
                                            "attachmentFragmentShadingRate",
                                            "conditionalRendering"};
    return devices_by_pose.emplace(key, open_device("", features)).first->second;
}

GpuTest::~GpuTest() {
    constexpr std::size_t most_shown = 5;
    for (auto& [pose, device] : devices_by_pose) {
        const auto findings = device.take_findings();
        for (std::size_t i = 0; i < findings.size() && i < most_shown; ++i) {
            ADD_FAILURE() << "validation finding " << i + 1 << " of " << findings.size() << ": " << findings[i];
        }
    }
}

void StrictGpuTest::SetUp() {
    if (shared_device().validates_strictly()) return;
    constexpr const char* reason = "this validation layer is too old to see the planted hazard";
    if (std::getenv("CI")) FAIL() << reason << ", and CI may skip no canary";
    GTEST_SKIP() << reason;
}

::testing::AssertionResult hazard_was_reported() {
    for (const auto& finding : shared_device().take_findings()) {
        if (finding.find("SYNC-HAZARD") != std::string::npos) return ::testing::AssertionSuccess() << finding;
    }
    return ::testing::AssertionFailure() << "the validation layer reported no hazard";
}

}  // namespace frameloom::test
