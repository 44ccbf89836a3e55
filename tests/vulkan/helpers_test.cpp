#include "frameloom/vulkan/history.hpp"
#include "frameloom/vulkan/staging.hpp"

#include "support/refusal.hpp"
#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

class Helpers : public EngineTest {
protected:
    Helpers() : EngineTest({.strict = true}) {}

    std::uint64_t end_frame() {
        backend.submit(backend.compile(graph));
        graph.reset();
        return backend.frame().number;
    }
    Words awaited(const PendingReadback& readback) {
        backend.wait_idle();
        Words words(readback.bytes().size() / 4);
        std::memcpy(words.data(), readback.bytes().data(), readback.bytes().size());
        return words;
    }

    Staging staging{backend};
};

TEST_F(Helpers, UploadsAndReadbacksOfFramesInFlightKeepApart) {
    std::vector<std::pair<PendingReadback, PendingReadback>> pending;
    for (std::uint32_t frame = 0; frame < 6; ++frame) {
        backend.begin_frame();
        const Words words{frame, 10 + frame, 20 + frame, 30 + frame};
        const auto bytes = std::as_bytes(std::span(words));
        auto buffer = fill(graph, graph.create<Buffer>("buffer", {24}), 7);
        buffer = staging.upload(graph, bytes, buffer, {.queue = queue::transfer, .buffer_offset = 4});
        const auto image = staging.upload(graph, bytes, graph.create<Image>("image", {{2, 2}, Format::rgba8}));
        const auto twin = copy(graph, image, graph.create<Image>("twin", {{2, 2}, VK_FORMAT_R32_UINT}));
        pending.emplace_back(staging.read_back(graph, buffer),
                             staging.read_back(graph, twin, {.queue = queue::readback}));
        EXPECT_FALSE(pending.back().first.is_ready());
        end_frame();
    }
    for (std::uint32_t frame = 0; frame < 6; ++frame) {
        EXPECT_EQ(awaited(pending[frame].first), (Words{7, frame, 10 + frame, 20 + frame, 30 + frame, 7}));
        EXPECT_EQ(awaited(pending[frame].second), (Words{frame, 10 + frame, 20 + frame, 30 + frame}));
    }
}

TEST_F(Helpers, AReadbackOfAFrameThatWasDroppedIsNeverReady) {
    backend.begin_frame();
    const PendingReadback dropped = staging.read_back(graph, fill(graph, graph.create<Buffer>("buffer", {4})));
    graph.reset();
    run();
    EXPECT_TRUE(test::is_refused([&] { (void)dropped.bytes(); }, ErrorCode::wrong_state, {"not ready"}));
}

TEST_F(Helpers, NothingIsStagedBetweenFrames) {
    backend.begin_frame();
    (void)staging.allocate(4);
    end_frame();
    EXPECT_TRUE(test::is_refused([&] { (void)staging.allocate(4); }, ErrorCode::wrong_state, {"begin_frame"}));
}

TEST_F(Helpers, DepthAndIntegersAreCleared) {
    backend.begin_frame();
    const auto depth = staging.read_back(
        graph, clear_depth(graph, graph.create<Image>("depth", {{1, 1}, VK_FORMAT_D32_SFLOAT}), 0.75F));
    const auto words = staging.read_back(
        graph, clear_to_integers(graph, graph.create<Image>("words", {{1, 1}, VK_FORMAT_R32_UINT}), {7}));
    end_frame();
    EXPECT_EQ(awaited(depth), Words{std::bit_cast<std::uint32_t>(0.75F)});
    EXPECT_EQ(awaited(words), Words{7});
}

TEST_F(Helpers, AHistoryHoldsTheLastFrameThatWasSubmitted) {
    HistoryPair<Buffer> history(backend, "history");
    // The word that the frame finds, or nothing if the history is not valid.
    const auto step = [&](std::uint32_t word, VkDeviceSize size = 4, bool submits = true) {
        backend.begin_frame();
        const auto [previous, current, is_valid] =
            history.import_into(graph, {size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
        const PendingReadback found = is_valid ? staging.read_back(graph, previous) : PendingReadback();
        fill(graph, current, word);
        if (submits) end_frame();
        graph.reset();
        return is_valid && submits ? awaited(found) : Words{};
    };
    EXPECT_EQ(step(1), Words{});
    EXPECT_EQ(step(2), Words{1});
    step(99, 4, false);
    EXPECT_EQ(step(3), Words{2});
    history.forget();
    EXPECT_EQ(step(4), Words{});
    EXPECT_EQ(step(5), Words{4});
    EXPECT_EQ(step(6, 8), Words{});
    EXPECT_EQ(step(7, 8), (Words{6, 6}));
}

TEST_F(FakeDeviceTest, StagingCreatesNothingOnceWarmAndGivesBackWhatIsIdle) {
    Staging staging(backend);
    const auto frame = [&](VkDeviceSize size) {
        backend.begin_frame();
        EXPECT_EQ(staging.allocate(size).range.offset % 256, 0U);
        EXPECT_EQ(staging.allocate(3).range.offset % 256, 0U);
        (void)staging.read_back(graph, fill(graph, graph.create<Buffer>("buffer", {4})));
        backend.submit(backend.compile(graph));
        graph.reset();
    };
    for (int warm = 0; warm < 4; ++warm) frame(100);
    const auto before = std::pair(device.creations, device.live_memory.size());
    for (VkDeviceSize size = 1; size < 20; ++size) frame(size * 50);
    EXPECT_EQ(device.creations, before.first);
    frame(8 << 20);
    for (int idle = 0; idle < 70; ++idle) frame(100);
    EXPECT_EQ(device.live_memory.size(), before.second);
    EXPECT_TRUE(device.misuses.empty());
}

}  // namespace
}  // namespace frameloom::vulkan
