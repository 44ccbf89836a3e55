#include <algorithm>

#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

using fake::FaultKind;
using fake::LoggedBarrier;

// Records two sound frames on two families. Each test then damages the log, and the checker must notice.
class CheckerCanary : public FakeDeviceTest {
protected:
    void SetUp() override {
        const Image out = lasting("out");
        for (int frame = 0; frame < 2; ++frame) {
            const auto blurred =
                dispatch("blur", {dispatch("ssao", {dispatch("depth", {})}, queue::compute)}, queue::compute);
            const auto lit = dispatch("light", {blurred});
            dispatch_into("grade", {dispatch("bloom", {lit})}, out.import_into(graph));
            harness.submit();
        }
        ASSERT_TRUE(is_faultless());
    }

    // The last barrier on an image under the pass's label, in the second frame.
    LoggedBarrier& barrier(std::string_view pass, std::string_view image) {
        LoggedBarrier* last = nullptr;
        for (auto& command : submission_of(pass).commands) {
            for (LoggedBarrier& one : command.barriers) {
                if (command.label == pass && one.object && device.log.objects.at(one.object).name == image) last = &one;
            }
        }
        if (!last) throw std::out_of_range("the pass has no barrier on that image");
        return *last;
    }

    [[nodiscard]] bool reports(FaultKind kind) const {
        const auto faults = fake::find_faults(device.log);
        return std::any_of(faults.begin(), faults.end(), [kind](const auto& fault) { return fault.kind == kind; });
    }
};

TEST_F(CheckerCanary, AMissingWait) {
    submission_of("light").waits.clear();
    EXPECT_TRUE(reports(FaultKind::ordering));
}

TEST_F(CheckerCanary, AWaitForTheWrongStage) {
    submission_of("light").waits.at(0).stages = VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
    EXPECT_TRUE(reports(FaultKind::ordering));
}

TEST_F(CheckerCanary, ABarrierForTheWrongAccess) {
    barrier("bloom", "light").target_access = VK_ACCESS_2_SHADER_STORAGE_READ_BIT;
    EXPECT_TRUE(reports(FaultKind::ordering));
}

TEST_F(CheckerCanary, AFrameThatDoesNotWaitForTheOneBefore) {
    dispatch_into("next frame", {dispatch("early", {}, queue::compute)}, lasting("other").import_into(graph),
                  queue::compute);
    harness.submit();
    ASSERT_TRUE(is_faultless());
    submission_of("early").waits.clear();
    EXPECT_TRUE(reports(FaultKind::aliasing));
}

TEST_F(CheckerCanary, AWrongLayout) {
    barrier("bloom", "light").new_layout = VK_IMAGE_LAYOUT_GENERAL;
    EXPECT_TRUE(reports(FaultKind::layout));
}

TEST_F(CheckerCanary, ATransitionThatThrowsTheContentAway) {
    barrier("bloom", "light").old_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    EXPECT_TRUE(reports(FaultKind::lost_content));
}

TEST_F(CheckerCanary, AMissingRelease) {
    barrier("depth", "depth") = {};
    EXPECT_TRUE(reports(FaultKind::ownership));
}

TEST_F(CheckerCanary, APlainBarrierInPlaceOfATransfer) {
    barrier("depth", "depth") = {};
    LoggedBarrier& acquire = barrier("ssao", "depth");
    acquire.source_family = acquire.target_family = VK_QUEUE_FAMILY_IGNORED;
    EXPECT_TRUE(reports(FaultKind::ownership));
}

TEST_F(CheckerCanary, AnImagePlacedOnALiveNeighbour) {
    object("bloom").offset = object("light").offset;
    EXPECT_TRUE(reports(FaultKind::aliasing));
}

TEST_F(CheckerCanary, ATakeoverThatDoesNotWaitForTheOldOwner) {
    ASSERT_EQ(object("bloom").offset, object("blur").offset);
    barrier("bloom", "bloom").source_stages = 0;
    EXPECT_TRUE(reports(FaultKind::aliasing));
}

TEST_F(CheckerCanary, ABufferOnAPageOfALiveImage) {
    fake::Object& neighbour = object("bloom");
    neighbour.requirements.size = object("light").requirements.size = 256;
    neighbour.offset = object("light").offset + 512;
    ASSERT_FALSE(reports(FaultKind::aliasing));
    neighbour.is_image = false;
    EXPECT_TRUE(reports(FaultKind::aliasing));
}

}  // namespace
}  // namespace frameloom::vulkan
