// What an engine gained: staging, history, ranges of buffers, strict checks, other orders and recording in jobs.

#include <array>
#include <cstring>

#include <frameloom/vulkan/history.hpp>
#include <frameloom/vulkan/passes.hpp>
#include <frameloom/vulkan/staging.hpp>

#include "../require.hpp"

int main() {
    using namespace frameloom;
    const vulkan::Device device(vkGetInstanceProcAddr, {.features = {"multiview"}});
    REQUIRE(device.handles().features.has("multiview"));
    vulkan::Backend backend(
        device.handles(),
        {.order = PassOrder::fewest_barriers, .stable_transients = true, .strict = true, .poison = true});
    vulkan::Staging staging(backend);
    vulkan::HistoryPair<vulkan::Buffer> history(backend, "words");
    const Executor in_turn = [](std::size_t count, const auto& job) {
        for (std::size_t index = 0; index < count; ++index) job(index);
    };

    vulkan::Graph graph;
    for (std::uint32_t frame = 0; frame < 3; ++frame) {
        backend.begin_frame();
        graph.reset();
        const auto words =
            history.import_into(graph, {8, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
        REQUIRE(words.is_valid == (frame > 0));
        const std::array<std::uint32_t, 2> written{frame, frame};
        vulkan::fill(graph, staging.upload(graph, std::as_bytes(std::span(written)), words.current), 7, {4, 4});
        const auto before = words.is_valid ? std::optional(staging.read_back(graph, words.previous)) : std::nullopt;
        backend.submit_in_parallel(backend.compile(graph), {in_turn, 2});
        backend.wait_idle();
        const std::array<std::uint32_t, 2> expected{frame - 1, 7};
        REQUIRE(!before || (before->is_ready() && std::memcmp(before->bytes().data(), expected.data(), 8) == 0));
    }
}
