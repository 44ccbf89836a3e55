#include <atomic>

#include "support/refusal.hpp"
#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

// Row y gets y + 1, and part n clears all rows from its first down: only the right order gives the right picture.
Handle<Image> add_split_pass(Graph& graph, std::uint32_t rows, std::uint32_t parts) {
    const auto setup = [&](PassBuilder& pass) {
        split_recording(pass, parts);
        return pass.write(pass.create<Image>("rows", {{1, rows + 1}, VK_FORMAT_R32_UINT}),
                          access::color_attachment.cleared_to_integers({99}));
    };
    return graph.add_pass("rows", setup, [rows](PassContext& context) {
        for (auto row = static_cast<std::uint32_t>(context.part().begin(rows)); row < context.part().end(rows); ++row) {
            const VkClearAttachment value{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {.uint32 = {row + 1}}}};
            const VkClearRect below{{{0, static_cast<std::int32_t>(row)}, {1, rows - row}}, 0, 1};
            vkCmdClearAttachments(context.commands(), 1, &value, 1, &below);
        }
    });
}

const Words seven_rows{1, 2, 3, 4, 5, 6, 7, 99};

TEST_F(EngineTest, ASplitPassGivesTheSamePixelsInAnyNumberOfJobs) {
    replace_backend(test::engine_device().handles(), {.time_passes = true});
    for (const std::uint32_t count : {0U, 1U, 2U, 8U}) {
        if (count > 0) jobs = {on_threads, count};
        const Buffer rows = read_back(add_split_pass(graph, 7, 3));
        run();
        EXPECT_EQ(words_of(rows), seven_rows) << count;
        EXPECT_EQ(backend.timings().passes.at(0).name, "rows");
    }
}

TEST_F(EngineTest, AHostSubmitsWhatJobsHaveRecorded) {
    const DeviceHandles& device = test::engine_device().handles();
    replace_backend(device, {.host_submits = true});
    for (int frame = 0; frame < 4; ++frame) {
        backend.begin_frame();
        const Buffer rows = read_back(add_split_pass(graph, 7, 3));
        const auto buffers = backend.record_in_parallel(backend.compile(graph), {on_threads, 3});
        EXPECT_EQ(buffers.size(), 3U + 2U);
        const VkSubmitInfo info{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
            .commandBufferCount = static_cast<std::uint32_t>(buffers.size()),
            .pCommandBuffers = buffers.data(),
        };
        ASSERT_EQ(vkQueueSubmit(device.graphics.queue, 1, &info, VK_NULL_HANDLE), VK_SUCCESS);
        vkQueueWaitIdle(device.graphics.queue);
        backend.mark_finished(backend.frame().number);
        graph.reset();
        EXPECT_EQ(words_of(rows), seven_rows);
    }
}

TEST_F(FakeDeviceTest, ScopesSpanJobsAndTheFirstPassesErrorIsThrown) {
    harness.jobs = {in_reverse, 4};
    const Image out = lasting("out");
    {
        const auto scope = graph.open_scope("scene");
        dispatch_into("c", {dispatch("b", {dispatch("a", {})})}, out.import_into(graph));
    }
    harness.run();
    EXPECT_EQ(commands("b", fake::Command::Kind::touch).at(0).labels, (std::vector<std::string>{"scene", "b"}));
    EXPECT_TRUE(is_faultless());

    for (const char* name : {"early", "late"}) {
        graph.add_pass(
            name, [](PassBuilder& pass) { pass.set_side_effect(); },
            [name](PassContext&) { throw Error(ErrorCode::unsupported, name); });
    }
    EXPECT_TRUE(test::is_refused([&] { harness.run(); }, ErrorCode::unsupported, {"early"}));
    EXPECT_EQ(device.log.submissions.size(), 1U);
}

// For ThreadSanitizer: every job makes views of one image, on a device that shares nothing between command buffers.
TEST(RecordingThreads, ShareResourcesWithoutRaces) {
    FakeRig rig({.time_passes = true, .split_barriers = true});
    rig.device.is_logging = false;
    rig.harness.jobs = {on_threads, 4};
    std::atomic<int> calls = 0;
    for (int frame = 0; frame < 6; ++frame) {
        const auto shared = clear(
            rig.graph, rig.graph.create<Image>("shared", {.extent = {8, 8}, .format = Format::rgba8, .layers = 40}));
        rig.graph.mark_shared(shared);
        for (std::uint32_t layer = 0; layer < 40; ++layer) {
            const auto setup = [&](PassBuilder& pass) {
                pass.set_side_effect();
                split_recording(pass, 1 + layer % 2);
                pass.read(shared, access::sampled.layer(layer));
                const auto target = pass.create<Image>("target", {{8, 8}, Format::rgba8});
                if (layer % 3 == 0) pass.set_queue(queue::compute);
                (void)pass.write(target, layer % 3 == 0 ? access::storage_write : access::color_attachment);
            };
            rig.graph.add_pass("use", setup, [shared, &calls](PassContext& context) {
                if (context.binding(shared).imageView) calls.fetch_add(1, std::memory_order_relaxed);
            });
        }
        rig.harness.submit();
    }
    EXPECT_EQ(calls, 6 * 60);
}

}  // namespace
}  // namespace frameloom::vulkan
