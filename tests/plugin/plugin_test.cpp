// With static libraries the plugin has a copy of them, and with shared ones it uses the host's.

#include "plugin/plugin.hpp"

#include <dlfcn.h>

#include "frameloom/vulkan/backend.hpp"
#include "frameloom/vulkan/passes.hpp"

#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

// It has the name of the plugin's.
struct Secret {};

const Plugin& plugin() {
    static void* const library = dlopen(PLUGIN_FILE, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw std::runtime_error(dlerror());
    return *static_cast<const Plugin*>(dlsym(library, "test_plugin"));
}

using HiddenPlugin = GpuTest;

TEST_F(HiddenPlugin, DeclaresPassesAndCreatesImagesAndBuffers) {
    vulkan::Backend backend(shared_device().handles());
    const vulkan::Buffer result = backend.create_buffer(
        "result", {16}, {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = vulkan::HostAccess::readback});
    vulkan::Graph graph;
    backend.begin_frame();
    const auto bytes = plugin().copy_to_buffer(graph, plugin().paint(graph));
    graph.finalize(vulkan::copy(graph, bytes, result.import_into(graph)), vulkan::access::host_read);
    backend.submit(backend.compile(graph));
    backend.wait_idle();

    constexpr std::array orange{255, 102, 0, 255};
    for (std::size_t index = 0; index < 16; ++index) {
        EXPECT_EQ(static_cast<int>(result.bytes()[index]), orange[index % 4]) << index;
    }
}

TEST_F(HiddenPlugin, SharesATypeThatHasASharedNameAndNoOther) {
    BasicGraph<> graph;
    const Handle<Score> score = plugin().score(graph);
    const AnyHandle secret = plugin().keep_secret(graph);
    EXPECT_TRUE(graph.info(score).is<Score>());
    EXPECT_FALSE(graph.info(score).is<vulkan::Image>());
    EXPECT_FALSE(graph.info(secret).is<Score>());
    EXPECT_FALSE(graph.info(secret).is<Secret>());

    int points = 0;
    graph.add_pass(
        "read",
        [&](auto& pass) {
            pass.read(score);
            pass.set_side_effect();
        },
        [&](PassResources& context) { points = context.get(score).points; });
    graph.compile();
    PassResources context;
    graph.execute(context);
    EXPECT_EQ(points, 42);
}

TEST_F(HiddenPlugin, ErrorsAreCaughtOnEitherSide) {
    EXPECT_TRUE(is_refused(plugin().refuse, ErrorCode::unsupported));
    EXPECT_EQ(plugin().catch_from([] { throw Error(ErrorCode::io, "the host refuses"); }), ErrorCode::io);
}

}  // namespace
}  // namespace frameloom::test
