#include <cstring>
#include <thread>

#include "frameloom/vulkan/passes.hpp"

#include "support/refusal.hpp"
#include "video/pictures.hpp"

namespace frameloom::test {
namespace {

class Frames : public GpuTest {
protected:
    [[nodiscard]] video::Picture flat(double code, Extent extent = {6, 4}) const {
        return make_picture(extent, rgba, [code](auto, auto, auto) { return code; });
    }

    static double first_code(const video::FrameResults& results) { return samples_of(*results.output)(0, 0, 0); }

    vulkan::Backend backend{shared_device().handles(), {.frames_in_flight = 3}};
    video::PictureFormat rgba = video::interleaved_format("rgba");
    video::ProcessorOptions options{.post = {.stage = Stage::fragment}};
    video::Processor processor{backend, copying_chain(ColorMode::stored), options};
};

TEST_F(Frames, ComeBackInOrderAndLastForAsLongAsTheyAreHeld) {
    std::vector<video::FrameResults> held;
    for (std::uint32_t frame = 0; frame < 20; ++frame) {
        if (processor.full()) held.push_back(processor.receive());
        processor.submit({.picture = flat(frame, {6 + frame / 7, 4})}, {.output = rgba, .taps = {"copy"}});
    }
    while (processor.pending() > 0) held.push_back(processor.receive());
    ASSERT_EQ(held.size(), 20U);
    for (std::uint32_t frame = 0; frame < 20; ++frame) {
        EXPECT_EQ(held[frame].output->extent.width, 6 + frame / 7);
        EXPECT_EQ(largest_error(*held[frame].output, [frame](auto, auto, auto) { return frame; }), 0) << frame;
        EXPECT_EQ(held[frame].taps.at("copy").bytes.back(), static_cast<std::byte>(frame));
    }
}

TEST_F(Frames, UseTheMemoryOfResultsThatWereLetGoOnAnyThread) {
    video::FrameResults results = run_frame(processor, flat(1), {.output = rgba});
    const std::byte* memory = results.output->planes[0].data;
    std::thread([&] { results = {}; }).join();
    EXPECT_EQ(run_frame(processor, flat(2), {.output = rgba}).output->planes[0].data, memory);
}

TEST_F(Frames, HaveTheRowAlignmentThatIsAskedFor) {
    const video::PictureFormat nv12 = video::semiplanar_yuv_format();
    const video::Picture input = make_picture({70, 5}, rgba, noise_in(rgba));
    const video::Picture tight = *run_frame(processor, input, {.output = nv12}).output;
    const video::Picture aligned = *run_frame(processor, input, {.output = nv12, .row_alignment = 64}).output;
    for (std::size_t plane = 0; plane < 2; ++plane) {
        EXPECT_EQ(tight.planes.at(plane).stride, 70);
        EXPECT_EQ(aligned.planes.at(plane).stride, 128);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(aligned.planes.at(plane).data) % 64, 0U);
    }
    EXPECT_EQ(largest_error(aligned, samples_of(tight)), 0);
}

TEST_F(Frames, MayLieBottomUp) {
    const video::Picture stored = make_picture({5, 3}, rgba, noise_in(rgba));
    video::Picture flipped = stored;
    flipped.planes[0] = {stored.planes[0].data + 2 * stored.planes[0].stride, -stored.planes[0].stride};
    const SampleAt expected = [&](auto channel, auto x, auto y) { return samples_of(stored)(channel, x, 2 - y); };
    EXPECT_EQ(largest_error(*run_frame(processor, flipped, {.output = rgba}).output, expected), 0);
}

TEST_F(Frames, WithNoOwnerAreCopiedEveryTime) {
    std::array<std::byte, 4> pixel{};
    for (int code = 1; code < 8; ++code) {
        pixel.fill(static_cast<std::byte>(code));
        processor.submit({.picture = {{1, 1}, rgba, {video::Plane{pixel.data(), 4}}}}, {.output = rgba});
        pixel.fill({});
        EXPECT_EQ(first_code(processor.receive()), code);
    }
}

TEST_F(Frames, WithNoDataAreZeros) {
    for (int frame = 0; frame < 4; ++frame) EXPECT_EQ(first_code(run_frame(processor, flat(9), {.output = rgba})), 9);
    for (int frame = 0; frame < 4; ++frame) {
        const video::Picture zeros = *run_frame(processor, {{6, 4}, rgba}, {.output = rgba}).output;
        EXPECT_EQ(largest_error(zeros, [](auto, auto, auto) { return 0; }), 0);
    }
}

TEST_F(Frames, InLentMemoryAreReadWhereTheyLie) {
    constexpr std::size_t stride = 64;
    video::Uploader uploader(backend, options.post);
    PostStack stack(backend, video::for_pictures(copying_chain(ColorMode::stored)), options.post);
    vulkan::Graph graph;
    EXPECT_EQ(uploader.lend(4 * stride), nullptr);
    backend.begin_frame();
    (void)uploader.add_to(graph, {.picture = flat(0)}, ColorMode::stored);
    std::shared_ptr<std::byte> memory = uploader.lend(4 * stride);
    ASSERT_NE(memory, nullptr);

    graph.reset();
    backend.begin_frame();
    std::memset(memory.get(), 1, 4 * stride);
    const video::Picture lent{{6, 3}, rgba, {video::Plane{memory.get() + stride, stride}}, {}, memory};
    const auto result = stack.add_to(graph, uploader.add_to(graph, {.picture = lent}, ColorMode::stored));
    // This breaks the owner's promise, to show that no copy was taken.
    for (int row = 0; row < 4; ++row) std::memset(memory.get() + row * stride, 10 * row, 6 * 4);
    const vulkan::Buffer host = backend.create_buffer(
        "result", {6 * 3 * 4}, {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = vulkan::HostAccess::readback});
    graph.finalize(vulkan::copy(graph, result, host.import_into(graph)), vulkan::access::host_read);
    backend.submit(backend.compile(graph));
    backend.wait_idle();
    for (std::size_t at = 0; at < host.size(); ++at)
        EXPECT_EQ(std::to_integer<std::size_t>(host.bytes()[at]), 10 + at / 24 * 10);
}

TEST_F(Frames, KeepTheirLentMemoryFromOthersUntilTheDeviceHasReadIt) {
    const video::PictureFormat planes = video::planar_yuv_format({1, 1}, 8, true);
    std::vector<double> alphas;
    std::size_t lent = 0;
    for (int frame = 0; frame < 30; ++frame) {
        if (processor.full()) alphas.push_back(samples_of(*processor.receive().output)(3, 15, 15));
        video::Picture picture = make_picture({16, 16}, planes, [frame](auto, auto, auto) { return frame; });
        if (const std::shared_ptr<std::byte> memory = processor.uploader().lend(4 * 256)) {
            std::memset(memory.get(), frame, 4 * 256);
            for (std::size_t plane = 0; plane < 4; ++plane) picture.planes.at(plane).data = memory.get() + 256 * plane;
            picture.owner = memory;
            ++lent;
        }
        processor.submit({.picture = picture}, {.output = rgba});
    }
    EXPECT_GE(lent, 25U);
    for (std::size_t frame = 0; frame < alphas.size(); ++frame) EXPECT_EQ(alphas[frame], frame);
}

TEST_F(Frames, AreOpaqueIfTheInputIsAndScaledToTheSizeAskedFor) {
    Recipe veil = copying_chain(ColorMode::stored);
    const std::string code = "layout(location = 0) out vec4 color; void main() { color = vec4(0.2); }";
    veil.make = fixed_recipe({{.name = "veil", .program = FragmentProgram{{.glsl = code}}}}).make;
    options.size = Extent{3, 9};
    video::Processor scaling(backend, veil, options);
    const video::PictureFormat rgb = video::interleaved_format("rgb");
    const video::Picture opaque =
        *run_frame(scaling, make_picture({6, 4}, rgb, noise_in(rgb)), {.output = rgba}).output;
    EXPECT_EQ(opaque.extent, options.size);
    EXPECT_EQ(largest_error(opaque, [](auto channel, auto, auto) { return channel == 3 ? 255 : 51; }), 0);
    EXPECT_EQ(largest_error(*run_frame(scaling, flat(0), {.output = rgba}).output, [](auto, auto, auto) { return 51; }),
              0);
}

TEST_F(Frames, ArePlannedWithNoDeviceAsTheyRun) {
    const video::PictureFormat nv12 = video::semiplanar_yuv_format();
    video::FrameInputs inputs{.picture = make_picture({6, 4}, nv12, noise_in(nv12))};
    inputs.picture.orientation.swap_axes = true;
    const Plan plan = video::plan_frame(copying_chain(ColorMode::stored), inputs);
    processor.submit(inputs, {});
    EXPECT_FALSE(processor.receive().output);
    for (const Plan& made : {plan, processor.stack().plan()}) {
        ASSERT_EQ(made.passes.size(), 2U);
        EXPECT_EQ(made.output().shape, (Shape{{4, 6}, Format::rgba8}));
    }
}

TEST_F(Frames, ThatBreakARuleAreRefusedAndTheNextOneRuns) {
    const auto expect_refused = [&](const std::function<void(video::Picture&)>& spoil, std::string_view words) {
        video::Picture picture = flat(1);
        spoil(picture);
        EXPECT_TRUE(
            is_refused([&] { processor.submit({.picture = picture}, {}); }, ErrorCode::invalid_argument, {words}));
    };
    expect_refused([](video::Picture& picture) { picture.planes[0].stride = 23; }, "takes 24 bytes");
    expect_refused([](video::Picture& picture) { picture.extent.height = 0; }, "6x0");
    expect_refused([](video::Picture& picture) { picture.format.components[3].plane = 1; }, "plane 1 has no data");
    expect_refused([](video::Picture& picture) { picture.format.components[3].plane = 9; }, "no gap");
    expect_refused([](video::Picture& picture) { picture.format.components[0].step = 0; }, "a step is");
    expect_refused([](video::Picture& picture) { picture.format.components.clear(); }, "one component");
    expect_refused([](video::Picture& picture) { picture.format.subsampling = {2, 2}; }, "only chroma");
    for (const char* channels : {"", "rg", "rgbb", "rgbaz", "yr"}) {
        EXPECT_TRUE(
            is_refused([&] { (void)video::interleaved_format(channels); }, ErrorCode::invalid_argument, {"no order"}));
    }
    EXPECT_TRUE(is_refused([&] { (void)processor.receive(); }, ErrorCode::wrong_state, {"no frame"}));

    // It fails after its upload was declared, so the picture must not count as being on the device.
    const video::Picture picture = flat(5);
    EXPECT_TRUE(is_refused([&] { processor.submit({.picture = picture}, {.taps = {"none"}}); },
                           ErrorCode::invalid_argument, {"'none'"}));
    for (int frame = 0; frame < 7; ++frame) EXPECT_EQ(first_code(run_frame(processor, picture, {.output = rgba})), 5);
}

}  // namespace
}  // namespace frameloom::test
