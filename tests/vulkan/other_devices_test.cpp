#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <dlfcn.h>
#include <unistd.h>

#include "core/text.hpp"
#include "support/pose.hpp"
#include "support/refusal.hpp"
#include "vulkan/backend_fixture.hpp"
#include "vulkan/device/features.hpp"

namespace frameloom::vulkan {
namespace {

using OtherDevices = test::GpuTest;

bool has_feature(const DeviceHandles& device, const std::string& name) {
    return std::ranges::count(shader_features(device), name) == 1;
}

// The same driver under a manifest like MoltenVK's, as the only one that the loader knows.
class OnlyAPortabilityDriver {
public:
    explicit OnlyAPortabilityDriver(const char* library) {
        std::ofstream(manifest_) << R"({"file_format_version": "1.0.1", "ICD": {"library_path": ")" << library
                                 << R"(", "api_version": "1.3.0", "is_portability_driver": true}})";
        if (const char* known = std::getenv(variable)) before_ = known;
        setenv(variable, manifest_.c_str(), 1);
    }
    ~OnlyAPortabilityDriver() {
        before_.empty() ? unsetenv(variable) : setenv(variable, before_.c_str(), 1);
        std::filesystem::remove(manifest_);
    }

private:
    static constexpr const char* variable = "VK_DRIVER_FILES";
    std::filesystem::path manifest_ =
        std::filesystem::temp_directory_path() / concat("portability-", getpid(), ".json");
    std::string before_;
};

TEST_F(OtherDevices, APortabilityDriverIsFound) {
    const Device plain(vkGetInstanceProcAddr, {.device = std::to_string(test::shared_device().summary().index)});
    if (plain.summary().kind != "CPU") GTEST_SKIP() << "a GPU's driver may be several libraries";
    Dl_info library{};
    ASSERT_NE(dladdr(reinterpret_cast<void*>(vkGetDeviceProcAddr(plain.handles().device, "vkCmdDraw")), &library), 0);

    const OnlyAPortabilityDriver only(library.dli_fname);
    const VkInstanceCreateInfo unaware{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance = VK_NULL_HANDLE;
    ASSERT_EQ(vkCreateInstance(&unaware, nullptr, &instance), VK_ERROR_INCOMPATIBLE_DRIVER);
    EXPECT_EQ(Device(vkGetInstanceProcAddr).summary().name, plain.summary().name);
}

TEST_F(OtherDevices, APortabilitySubsetIsRespected) {
    const ImageDescriptor layered{.extent = {8, 8}, .format = Format::rgba8, .layers = 2, .samples = 4};
    for (const auto& [pose, is_whole] : {std::pair("amd", true), {"apple", false}}) {
        const DeviceHandles& device = test::posing_device(pose).handles();
        Harness harness(device, {.split_barriers = true});
        EXPECT_EQ(harness.backend.supports(layered, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT), is_whole);
        EXPECT_EQ(has_feature(device, "shaderSampleRateInterpolationFunctions"), is_whole);

        const auto early = clear(harness.graph, harness.transient("early", {{1, 1}, Format::rgba8}), {1, 0, 0, 0});
        harness.read_back(clear(harness.graph, harness.transient("late", {{1, 1}, Format::rgba8})));
        harness.read_back(early);
        harness.backend.begin_frame();
        EXPECT_EQ(harness.backend.compile(harness.graph).event_count > 0, is_whole);
    }
}

TEST_F(OtherDevices, ShadersGetWhatIsOfferedAndStated) {
    DeviceHandles device = test::posing_device("amd").handles();
    for (const char* name : {"shaderFloat64", "scalarBlockLayout", "fragmentStoresAndAtomics",
                             "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", "subgroups in fragment shaders"}) {
        EXPECT_TRUE(has_feature(device, name)) << name;
        EXPECT_FALSE(has_feature(test::posing_device("minimum").handles(), name)) << name;
    }
    const std::array stated{"scalarBlockLayout"};
    device.features = {.float16 = true, .others = stated};
    EXPECT_TRUE(has_feature(device, "scalarBlockLayout") && has_feature(device, "shaderFloat16"));
    EXPECT_FALSE(has_feature(device, "fragmentStoresAndAtomics") || has_feature(device, "shaderFloat64"));
    EXPECT_FALSE(has_feature(device, "shaderClipDistance"));

    device.features = {};  // As a host of 0.1.0 has them.
    EXPECT_TRUE(has_feature(device, "scalarBlockLayout") && has_feature(device, "shaderClipDistance"));
    EXPECT_FALSE(has_feature(device, "fragmentStoresAndAtomics") || has_feature(device, "shaderFloat64"));
}

TEST_F(OtherDevices, OneResourcePastTheLargestAllocationNamesTheLimit) {
    Backend backend(test::posing_device("minimum").handles());
    EXPECT_TRUE(test::is_refused(
        [&] {
            (void)backend.create_image("large", {{4096, 4096}, Format::rgba32f, 1, 5}, {.usage = copy_usage});
        },
        ErrorCode::out_of_memory, {"'large'", "only 1024 MiB in one piece"}));
    (void)test::posing_device("minimum").take_findings();  // Newer layers report the attempt.
}

using PoseCanary = test::GpuTest;

// The tests on a pose prove something only if the validation layer judges by the pose.
TEST_F(PoseCanary, TheLayerReportsALimitOfThePose) {
    Device& device = test::posing_device("minimum");
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 5, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &binding,
    };
    const auto set = Unique<VkDescriptorSetLayout>::make(device.handles().device, vkCreateDescriptorSetLayout,
                                                         vkDestroyDescriptorSetLayout, set_info, "create a set layout");
    VkDescriptorSetLayout handle = set.get();
    const VkPipelineLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &handle,
    };
    VkPipelineLayout layout = VK_NULL_HANDLE;
    vkCreatePipelineLayout(device.handles().device, &info, nullptr, &layout);
    vkDestroyPipelineLayout(device.handles().device, layout, nullptr);
    const auto findings = device.take_findings();
    ASSERT_FALSE(findings.empty());
    EXPECT_NE(findings[0].find("maxPerStageDescriptorStorageImages"), std::string::npos) << findings[0];
}

}  // namespace
}  // namespace frameloom::vulkan
