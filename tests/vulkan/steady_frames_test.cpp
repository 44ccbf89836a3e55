#include <set>

#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

// An image of one size, between others that come, go and change. Returns its objects.
Image frame_around_steady(FakeRig& rig, std::uint32_t variety) {
    const Image out = rig.lasting("out");
    rig.backend.begin_frame();
    std::vector<Handle<Image>> images;
    for (std::uint32_t other = 0; other < variety % 3; ++other)
        images.push_back(rig.dispatch("other", {}, {}, {16 + variety, 64}));
    const auto steady = rig.dispatch("steady", {});
    images.push_back(steady);
    rig.dispatch_into("last", images, out.import_into(rig.graph));
    const CompiledGraph& compiled = rig.backend.compile(rig.graph);
    Image objects = rig.backend.get(steady);
    rig.backend.submit(compiled);
    rig.graph.reset();
    return objects;
}

TEST(StableTransients, KeepTheirObjectsWhateverChangesAroundThem) {
    for (const bool is_stable : {false, true}) {
        FakeRig rig({.stable_transients = is_stable});
        std::set<VkImage> seen;
        for (std::uint32_t frame = 0; frame < 100; ++frame) seen.insert(frame_around_steady(rig, frame).handle());
        EXPECT_EQ(seen.size() == 1, is_stable) << seen.size();
        EXPECT_LE(rig.backend.memory().allocated_bytes, 4 * 2 * 116 * 64 * 4U) << "four times the largest frame";
        EXPECT_TRUE(rig.is_faultless());
    }
}

TEST(StableTransients, TellTheHostOnceBeforeTheyAreDestroyed) {
    FakeRig rig({.stable_transients = true});
    const Image steady = frame_around_steady(rig, 0);
    const fake::Id id = fake::id_of(steady.handle());
    int calls = 0;
    steady.on_destroy([&] { calls += rig.device.live_objects.contains(id) ? 1 : 100; });
    for (int frame = 0; frame < 100; ++frame) frame_around_steady(rig, 0);
    EXPECT_EQ(calls, 0);
    for (int frame = 0; frame < 70; ++frame) rig.harness.submit();
    EXPECT_EQ(calls, 1);
    EXPECT_FALSE(rig.device.live_objects.contains(id));
    EXPECT_TRUE(rig.is_faultless());
}

TEST_F(FakeDeviceTest, TheObjectsAfterCompilingAreThoseOfThePassAndNoneForWhatIsCulled) {
    backend.begin_frame();
    const auto culled = dispatch("culled", {});
    const auto kept = dispatch("kept", {});
    VkImage in_pass = VK_NULL_HANDLE;
    graph.add_pass(
        "look",
        [&](PassBuilder& pass) {
            pass.set_side_effect();
            pass.read(kept, access::sampled);
        },
        [&](PassContext& context) { in_pass = context.get(kept).handle(); });
    const CompiledGraph& compiled = backend.compile(graph);
    VkImage before = backend.get(kept).handle();
    EXPECT_FALSE(backend.get(culled));
    backend.submit(compiled);
    EXPECT_EQ(before, in_pass);
}

TEST(AReservedHeap, ServesFramesOfAnySizeUpToIt) {
    for (const bool is_stable : {false, true}) {
        FakeRig rig({.stable_transients = is_stable});
        const Image out = rig.lasting("out");
        const auto frame = [&](std::uint32_t side) {
            rig.dispatch_into("last", {rig.dispatch("scene", {}, {}, {side, side})}, out.import_into(rig.graph));
            rig.harness.submit();
        };
        rig.backend.reserve_heap(4 * 256 * 256);
        frame(128);
        const auto memory = rig.device.live_memory;
        for (std::uint32_t side = 128; side <= 256; ++side) frame(side);
        for (int small = 0; small < 100; ++small) frame(128);
        EXPECT_EQ(rig.device.live_memory, memory);

        rig.backend.reserve_heap(0);
        for (int small = 0; small < 100; ++small) frame(128);
        EXPECT_EQ(rig.backend.memory().allocated_bytes, is_stable ? 4 * 256 * 256U : 4 * 128 * 128U);
    }
}

TEST_F(FakeDeviceTest, BarriersAreReusedThoughImportsAndSemaphoresTakeTurns) {
    const std::array swapchain{lasting("first"), lasting("second"), lasting("third")};
    const Image texture = lasting("texture");
    dispatch_into("load", {}, texture.import_into(graph), queue::compute);
    harness.submit();
    for (fake::Id frame = 0; frame < 80; ++frame) {
        const Semaphore acquired{std::bit_cast<VkSemaphore>(60 + frame % 2)};
        const auto scene = dispatch("scene", {texture.import_into(graph)}, queue::compute);
        dispatch_into("show", {scene}, swapchain.at(frame % 3).import_into(graph, {.ready = acquired}));
        harness.submit();
        EXPECT_TRUE(frame < 6 || backend.reused_barriers()) << frame;
        EXPECT_EQ(submission_of("show").waits.back().semaphore, 60 + frame % 2);
    }
    EXPECT_TRUE(is_faultless());
}

TEST_F(FakeDeviceTest, AReusedFrameRendersToItsOwnImport) {
    const std::array swapchain{lasting("first"), lasting("second")};
    for (std::size_t frame = 0; frame < 8; ++frame) {
        const Image& target = swapchain.at(frame % 2);
        graph.add_pass(
            "draw", [&](PassBuilder& pass) { (void)pass.write(target.import_into(graph), access::color_attachment); },
            records_nothing);
        harness.submit();
        EXPECT_EQ(commands("draw", fake::Command::Kind::render).back().attachments.at(0).imageView, target.view());
    }
    EXPECT_TRUE(backend.reused_barriers());
}

TEST_F(FakeDeviceTest, AnyChangeOfAnAccessOrAStateEndsTheReuse) {
    const Image target = lasting("target");
    const auto frame = [&](const Access& access) {
        graph.add_pass(
            "draw", [&](PassBuilder& pass) { (void)pass.write(target.import_into(graph), access); }, records_nothing);
        harness.submit();
        return backend.reused_barriers();
    };
    constexpr Access usual = access::color_attachment.cleared({});
    const auto settle = [&] {
        for (int warm = 0; warm < 3; ++warm) frame(usual);
        ASSERT_TRUE(frame(usual));
    };
    for (const Access& other :
         {access::color_attachment.cleared({0, 0, 0, 1}), access::color_attachment.cleared_to_integers({}),
          usual.within({0, 0, {4, 4}}), usual.mip(0), access::storage_write}) {
        settle();
        EXPECT_FALSE(frame(other));
    }
    settle();
    target.set_state({.layout = VK_IMAGE_LAYOUT_GENERAL});
    EXPECT_FALSE(frame(usual));
}

}  // namespace
}  // namespace frameloom::vulkan
