#include "support/refusal.hpp"

#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

using Refusals = FakeDeviceTest;

TEST_F(Refusals, OfUnfitHandlesAndDevices) {
    const auto adopting = [](const std::function<void(DeviceHandles&)>& change, const BackendOptions& options = {}) {
        return [=] {
            DeviceHandles handles = fake::FakeDevice::handles();
            change(handles);
            const Backend adopted(handles, options);
        };
    };
    const auto unchanged = [](DeviceHandles&) {};
    constexpr auto invalid = ErrorCode::invalid_argument;
    EXPECT_TRUE(test::is_refused(adopting([](auto& handles) { handles.graphics = {}; }), invalid, {"graphics queue"}));
    EXPECT_TRUE(test::is_refused(adopting([](auto& handles) { handles.graphics = handles.compute; }), invalid,
                                 {"family 1", "graphics"}));
    EXPECT_TRUE(test::is_refused(adopting([](auto& handles) { handles.compute = handles.transfer; }), invalid,
                                 {"family 2", "compute"}));
    EXPECT_TRUE(test::is_refused(adopting([](auto& handles) { handles.transfer.family = 7; }), invalid, {"family 7"}));
    EXPECT_TRUE(test::is_refused(adopting([](auto& handles) { handles.features = {}; }, {.time_passes = true}), invalid,
                                 {"hostQueryReset"}));
    EXPECT_TRUE(test::is_refused(adopting(unchanged, {.frames_in_flight = 0}), invalid, {"frames_in_flight"}));

    device.has_synchronization2 = false;
    EXPECT_TRUE(test::is_refused(adopting(unchanged), ErrorCode::unsupported, {"synchronization2"}));
    device.api_version = VK_API_VERSION_1_2;
    EXPECT_TRUE(test::is_refused(adopting(unchanged), ErrorCode::unsupported, {"1.2.0", "1.3"}));
}

TEST_F(Refusals, OfImagesThatCannotBeMade) {
    struct Case {
        ImageDescriptor image;
        ErrorCode code;
        std::string_view why;
    };
    const std::vector<Case> cases{
        {{{0, 4}, Format::rgba8}, ErrorCode::invalid_argument, "no texels"},
        {{{4, 4}}, ErrorCode::invalid_argument, "no format"},
        {{.extent = {4, 4}, .format = Format::rgba8, .mips = 4}, ErrorCode::invalid_argument, "mips"},
        {{.extent = {4, 4}, .format = Format::rgba8, .layers = 5, .cube = true},
         ErrorCode::invalid_argument,
         "six layers"},
        {{.extent = {4, 4}, .format = Format::rgba8, .layers = 2, .depth = 2},
         ErrorCode::invalid_argument,
         "one layer"},
        {{.extent = {4, 4}, .format = Format::rgba8, .samples = 8}, ErrorCode::unsupported, "samples"},
        {{{4, 4}, Format::r11g11b10f}, ErrorCode::unsupported, "storage"},
        {{{UINT32_MAX, UINT32_MAX}, Format::rgba8}, ErrorCode::limit_exceeded, "32768x32768"},
    };
    for (const Case& one : cases) {
        EXPECT_FALSE(backend.supports(one.image, VK_IMAGE_USAGE_STORAGE_BIT));
        EXPECT_TRUE(
            test::is_refused([&] { (void)backend.create_image("odd", one.image, {VK_IMAGE_USAGE_STORAGE_BIT}); },
                             one.code, {"'odd'", one.why}));

        graph.reset();
        dispatch_into("use", {dispatch_into("make", {}, harness.transient("odd", one.image))},
                      lasting("out").import_into(graph));
        EXPECT_TRUE(test::is_refused([&] { harness.submit(); }, one.code, {"'odd'", one.why}));
    }
    EXPECT_TRUE(backend.supports({{4, 4}, Format::r11g11b10f}, VK_IMAGE_USAGE_SAMPLED_BIT));
}

TEST_F(Refusals, OfAccessesThatDoNotFit) {
    const auto refused = [&](std::string_view why, const std::function<void(PassBuilder&, Handle<Image>)>& declare) {
        graph.reset();
        const auto image = dispatch("image", {});
        graph.add_pass(
            "odd",
            [&](PassBuilder& pass) {
                pass.set_side_effect();
                declare(pass, image);
            },
            records_nothing);
        return test::is_refused([&] { harness.submit(); }, ErrorCode::invalid_argument, {"pass 'odd'", "'image'", why});
    };
    const auto reading = [](const Access& how) {
        return [how](PassBuilder& pass, Handle<Image> image) { pass.read(image, how); };
    };
    const auto writing = [](const Access& how) {
        return [how](PassBuilder& pass, Handle<Image> image) { (void)pass.write(image, how); };
    };

    EXPECT_TRUE(refused("for buffers", reading(access::vertex)));
    EXPECT_TRUE(refused("write()", reading(access::storage_write)));
    EXPECT_TRUE(refused("mips or layers", reading(access::sampled.mip(1))));
    EXPECT_TRUE(refused("mips or layers", reading(access::sampled.layer(0, 0))));
    EXPECT_TRUE(refused("only a write", reading(access::sampled.discarding())));
    EXPECT_TRUE(refused("outlive", reading(access::present)));
    EXPECT_TRUE(refused("is cleared", writing(access::storage_write.cleared({}))));
    EXPECT_TRUE(refused("colour format", writing(access::depth_attachment)));
    EXPECT_TRUE(refused("no multisampled", writing(access::resolve_attachment)));
    EXPECT_TRUE(refused("two layouts", [](PassBuilder& pass, Handle<Image> image) {
        (void)pass.write(pass.read(image, access::sampled), access::storage_write);
    }));
    EXPECT_TRUE(refused("size", [](PassBuilder& pass, Handle<Image> image) {
        (void)pass.write(pass.create<Image>("smaller", {{8, 8}, Format::rgba8}), access::color_attachment);
        (void)pass.write(image, access::color_attachment);
    }));
    EXPECT_TRUE(device.log.submissions.empty());
}

TEST_F(Refusals, OfImportsThatWouldGoWrong) {
    const auto refused = [&](std::string_view why, const Image& image, int times = 1) {
        graph.reset();
        for (int i = 0; i < times; ++i) dispatch_into("write", {}, image.import_into(graph));
        return test::is_refused([&] { harness.submit(); }, ErrorCode::invalid_argument, {"'image'", why});
    };
    const ImageDescriptor small{{4, 4}, Format::rgba8};
    Backend other(fake::FakeDevice::handles());
    EXPECT_TRUE(refused("twice", lasting("image"), 2));
    EXPECT_TRUE(refused("usage flag", backend.create_image("image", small, {copy_usage})));
    EXPECT_TRUE(refused("another backend", other.create_image("image", small, {VK_IMAGE_USAGE_STORAGE_BIT})));
    EXPECT_TRUE(test::is_refused([&] { (void)Image().import_into(graph); }, ErrorCode::wrong_state, {"empty"}));
}

TEST_F(Refusals, OfCallsOutOfOrder) {
    constexpr auto wrong = ErrorCode::wrong_state;
    EXPECT_TRUE(test::is_refused([&] { backend.compile(graph); }, wrong, {"begin_frame"}));
    backend.begin_frame();
    EXPECT_TRUE(test::is_refused([&] { backend.wait(1); }, wrong, {"frame 1", "not been submitted"}));
    const CompiledGraph& compiled = backend.compile(graph);
    EXPECT_TRUE(test::is_refused([&] { backend.record(compiled, std::bit_cast<VkCommandBuffer>(fake::Id{1})); }, wrong,
                                 {"host_submits"}));
    backend.submit(compiled);
    EXPECT_TRUE(test::is_refused([&] { backend.submit(compiled); }, wrong, {"once"}));
    EXPECT_TRUE(test::is_refused([&] { backend.mark_finished(1); }, wrong, {"backend submits"}));
}

TEST_F(Refusals, OfEverythingAfterAFailedSubmission) {
    dispatch_into("write", {}, lasting("out").import_into(graph));
    graph.add_pass(
        "last", [](PassBuilder& pass) { pass.set_side_effect(); },
        [&](PassContext&) {
            device.failing_call = device.fallible_calls + 2;
            device.failure = VK_ERROR_DEVICE_LOST;
        });
    EXPECT_TRUE(test::is_refused([&] { harness.submit(); }, ErrorCode::device_lost, {"submit", "lost"}));
    EXPECT_TRUE(test::is_refused([&] { backend.begin_frame(); }, ErrorCode::device_lost, {"earlier submission"}));
}

TEST(HostSubmits, SoTheBackendNeitherSubmitsNorWaits) {
    FakeRig rig({.host_submits = true});
    const Image out = rig.lasting("out");
    for (std::uint32_t frame = 0; frame < 2; ++frame) {
        EXPECT_EQ(rig.backend.begin_frame().slot, frame);
        rig.dispatch_into("write", {rig.dispatch("async", {}, queue::compute)}, out.import_into(rig.graph));
        rig.backend.record(rig.backend.compile(rig.graph), std::bit_cast<VkCommandBuffer>(fake::Id{1}));
        rig.graph.reset();
    }
    EXPECT_TRUE(
        test::is_refused([&] { rig.backend.begin_frame(); }, ErrorCode::wrong_state, {"frame 1", "mark_finished"}));
    EXPECT_TRUE(test::is_refused([&] { rig.backend.wait_idle(); }, ErrorCode::wrong_state, {"host submits"}));
    rig.backend.mark_finished(1);
    EXPECT_EQ(rig.backend.begin_frame().slot, 0U);
    EXPECT_TRUE(rig.device.log.submissions.empty());
    EXPECT_EQ(rig.device.host_waits, 0U);
}

}  // namespace
}  // namespace frameloom::vulkan
