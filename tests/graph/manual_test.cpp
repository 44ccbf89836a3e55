// The samples of docs/graph.md.

#include <string>

#include <gtest/gtest.h>

#include "frameloom/graph/graph.hpp"
#include "frameloom/graph/verify.hpp"

namespace frameloom::manual {
namespace {

struct Context : PassResources {
    std::string commands;
};

struct Buffer {
    struct Descriptor {
        std::uint64_t bytes = 0;
    };
    enum class Access { storage, uniform };

    static Buffer create(const Descriptor&, const ResourceInfo& info, Context&) { return {info.placement.offset}; }
    void destroy() {}

    std::uint64_t address = 0;
};

TEST(Manual, AFrameWithABackendOfOnesOwn) {
    Context context;

    BasicGraph<Context> graph;
    const auto lights = graph.add_pass(
        "cull lights",
        [](BasicPassBuilder<Context>& pass) {
            return pass.write(pass.create<Buffer>("lights", {.bytes = 4096}), Buffer::Access::storage);
        },
        [](Handle<Buffer> list, Context& running) {
            running.commands += "fill " + std::to_string(running.get(list).address) + ";";
        });
    graph.add_pass(
        "shade",
        [&](BasicPassBuilder<Context>& pass) {
            pass.read(lights, Buffer::Access::uniform);
            pass.set_side_effect();
        },
        [](Context& running) { running.commands += "draw;"; });

    graph.compile({.memory_requirements = [](const ResourceInfo& resource) {
        return MemoryRequirements{.size = resource.descriptor<Buffer>()->bytes, .alignment = 256};
    }});
    graph.execute(context);

    for (const Violation& violation : verify(take_snapshot(graph))) ADD_FAILURE() << violation.message;
    EXPECT_EQ(context.commands, "fill 0;draw;");
    EXPECT_EQ(graph.compiled().heaps[0].size, 4096U);
}

}  // namespace
}  // namespace frameloom::manual
