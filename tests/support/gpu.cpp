#include "support/gpu.hpp"

#include <cstdlib>
#include <optional>

namespace frameloom::test {
namespace {

std::optional<vulkan::Device> the_device;

// The layer's own statics are gone by the time that ours are destroyed, so the device must go before main returns.
class DeviceCloser : public ::testing::Environment {
    void TearDown() override { the_device.reset(); }
};

[[maybe_unused]] const auto* const device_closer = ::testing::AddGlobalTestEnvironment(new DeviceCloser);

}  // namespace

vulkan::Device& shared_device() {
    if (!the_device) {
        const char* wanted = std::getenv("FRAMELOOM_TEST_DEVICE");
        the_device.emplace(vkGetInstanceProcAddr,
                           vulkan::DeviceOptions{.device = wanted ? wanted : "", .validate = true});
    }
    return *the_device;
}

GpuTest::~GpuTest() {
    if (!the_device) return;
    constexpr std::size_t most_shown = 5;
    const auto findings = the_device->take_findings();
    for (std::size_t i = 0; i < findings.size() && i < most_shown; ++i) {
        ADD_FAILURE() << "validation finding " << i + 1 << " of " << findings.size() << ": " << findings[i];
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
