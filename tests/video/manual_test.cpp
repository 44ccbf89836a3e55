#include "frameloom/effects/effects.hpp"

#include "video/pictures.hpp"

namespace frameloom::test {
namespace {

// The sample of docs/video.md.
template <class Decode, class Encode>
void sharpen_video(const vulkan::Device& device, const Decode& decode, const Encode& encode) {
    vulkan::Backend backend(device.handles(), {.frames_in_flight = 3});
    video::Processor processor(backend, effects::sharpen());
    const video::FrameRequest request{.output = video::semiplanar_yuv_format()};  // NV12

    while (const std::optional<video::Picture> picture = decode()) {
        if (processor.full()) encode(*processor.receive().output);
        processor.submit({.picture = *picture}, request);
    }
    while (processor.pending() > 0) encode(*processor.receive().output);
}

using VideoManual = GpuTest;

TEST_F(VideoManual, ItsSampleLeavesFlatGreyFramesAsTheyAre) {
    const auto grey = [](int frame) {
        return [frame](std::size_t component, auto, auto) { return component == 0 ? 600 + 40 * frame : 512; };
    };
    int decoded = 0;
    int encoded = 0;
    const auto decode = [&]() -> std::optional<video::Picture> {
        if (decoded == 5) return std::nullopt;
        return make_picture({8, 8}, video::planar_yuv_format({2, 2}, 10), grey(decoded++));
    };
    sharpen_video(shared_device(), decode, [&](const video::Picture& nv12) {
        const auto in_8_bits = [code = grey(encoded++)](auto component, auto x, auto y) {
            return code(component, x, y) / 4;
        };
        EXPECT_EQ(largest_error(nv12, in_8_bits), 0);
    });
    EXPECT_EQ(encoded, 5);
}

}  // namespace
}  // namespace frameloom::test
