#include "vulkan/expect_error.hpp"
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
    EXPECT_TRUE(throws(invalid, {"graphics queue"}, adopting([](auto& handles) { handles.graphics = {}; })));
    EXPECT_TRUE(
        throws(invalid, {"family 1", "graphics"}, adopting([](auto& handles) { handles.graphics = handles.compute; })));
    EXPECT_TRUE(
        throws(invalid, {"family 2", "compute"}, adopting([](auto& handles) { handles.compute = handles.transfer; })));
    EXPECT_TRUE(throws(invalid, {"family 7"}, adopting([](auto& handles) { handles.transfer.family = 7; })));
    EXPECT_TRUE(throws(invalid, {"hostQueryReset"},
                       adopting([](auto& handles) { handles.features = {}; }, {.time_passes = true})));
    EXPECT_TRUE(throws(invalid, {"frames_in_flight"}, adopting(unchanged, {.frames_in_flight = 0})));

    device.has_synchronization2 = false;
    EXPECT_TRUE(throws(ErrorCode::unsupported, {"synchronization2"}, adopting(unchanged)));
    device.api_version = VK_API_VERSION_1_2;
    EXPECT_TRUE(throws(ErrorCode::unsupported, {"1.2.0", "1.3"}, adopting(unchanged)));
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
        EXPECT_TRUE(throws(one.code, {"'odd'", one.why},
                           [&] { (void)backend.create_image("odd", one.image, {VK_IMAGE_USAGE_STORAGE_BIT}); }));

        graph.reset();
        dispatch_into("use", {dispatch_into("make", {}, harness.transient("odd", one.image))},
                      lasting("out").import_into(graph));
        EXPECT_TRUE(throws(one.code, {"'odd'", one.why}, [&] { harness.submit(); }));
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
        return throws(ErrorCode::invalid_argument, {"pass 'odd'", "'image'", why}, [&] { harness.submit(); });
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
        return throws(ErrorCode::invalid_argument, {"'image'", why}, [&] { harness.submit(); });
    };
    const ImageDescriptor small{{4, 4}, Format::rgba8};
    Backend other(fake::FakeDevice::handles());
    EXPECT_TRUE(refused("twice", lasting("image"), 2));
    EXPECT_TRUE(refused("usage flag", backend.create_image("image", small, {copy_usage})));
    EXPECT_TRUE(refused("another backend", other.create_image("image", small, {VK_IMAGE_USAGE_STORAGE_BIT})));
    EXPECT_TRUE(throws(ErrorCode::wrong_state, {"empty"}, [&] { (void)Image().import_into(graph); }));
}

TEST_F(Refusals, OfCallsOutOfOrder) {
    constexpr auto wrong = ErrorCode::wrong_state;
    EXPECT_TRUE(throws(wrong, {"begin_frame"}, [&] { backend.compile(graph); }));
    backend.begin_frame();
    EXPECT_TRUE(throws(wrong, {"frame 1", "not been submitted"}, [&] { backend.wait(1); }));
    const CompiledGraph& compiled = backend.compile(graph);
    EXPECT_TRUE(throws(wrong, {"host_submits"},
                       [&] { backend.record(compiled, std::bit_cast<VkCommandBuffer>(fake::Id{1})); }));
    backend.submit(compiled);
    EXPECT_TRUE(throws(wrong, {"once"}, [&] { backend.submit(compiled); }));
    EXPECT_TRUE(throws(wrong, {"backend submits"}, [&] { backend.mark_finished(1); }));
}

TEST_F(Refusals, OfEverythingAfterAFailedSubmission) {
    dispatch_into("write", {}, lasting("out").import_into(graph));
    graph.add_pass(
        "last", [](PassBuilder& pass) { pass.set_side_effect(); },
        [&](PassContext&) {
            device.failing_call = device.fallible_calls + 2;
            device.failure = VK_ERROR_DEVICE_LOST;
        });
    EXPECT_TRUE(throws(ErrorCode::device_lost, {"submit", "lost"}, [&] { harness.submit(); }));
    EXPECT_TRUE(throws(ErrorCode::device_lost, {"earlier submission"}, [&] { backend.begin_frame(); }));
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
    EXPECT_TRUE(throws(ErrorCode::wrong_state, {"frame 1", "mark_finished"}, [&] { rig.backend.begin_frame(); }));
    EXPECT_TRUE(throws(ErrorCode::wrong_state, {"host submits"}, [&] { rig.backend.wait_idle(); }));
    rig.backend.mark_finished(1);
    EXPECT_EQ(rig.backend.begin_frame().slot, 0U);
    EXPECT_TRUE(rig.device.log.submissions.empty());
    EXPECT_EQ(rig.device.host_waits, 0U);
}

}  // namespace
}  // namespace frameloom::vulkan
