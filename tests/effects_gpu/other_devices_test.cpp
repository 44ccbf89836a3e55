#include "frameloom/effects/catalog.hpp"

#include "effects_gpu/reference.hpp"
#include "support/pose.hpp"

namespace frameloom::test {
namespace {

class OnTheLeastDevice : public GpuTest, public testing::WithParamInterface<effects::Effect> {};

INSTANTIATE_TEST_SUITE_P(, OnTheLeastDevice,
                         testing::ValuesIn(effects::all_effects().begin(), effects::all_effects().end()),
                         [](const auto& test) { return std::string(test.param.name); });

// The other tests hold the full device to plain CPU versions. Full floats are what the least device cannot filter.
TEST_P(OnTheLeastDevice, AnEffectGivesWhatTheFullDeviceDoes) {
    const Picture picture = waves({24, 16});
    const auto second_frame = [&](const vulkan::Device& device) {
        Rig rig(GetParam().recipe(), {.stage = Stage::compute}, {}, device);
        Shot shot{.color = picture, .motion = Shot::flat(picture.extent, {0.1F, 0.05F, 0, 0})};
        render(rig, shot, Format::rgba32f);
        return render(rig, shot, Format::rgba32f);
    };
    EXPECT_LE(max_difference(second_frame(posing_device("minimum")), second_frame(shared_device())), filter_error);
}

}  // namespace
}  // namespace frameloom::test
