#include <thread>

#include "frameloom/graph/detail/graph_link.hpp"

#include "graph/fixture.hpp"

namespace frameloom::test {
namespace {

struct IdleQueues : QueueBackend {
    std::uint64_t completed(QueueId /*queue*/) override { return 0; }
    std::uint64_t timeline_base(QueueId /*queue*/) override { return 0; }
};

TEST(LanesOnThreads, EachPassRunsOnceWithItsOwnResources) {
    Scene scene;
    scene.add("a", {.writes = {"x"}});
    scene.add("b", {.reads = {"x"}, .writes = {"y"}});
    scene.add("c", {.reads = {"y"}, .side_effect = true});
    const CompiledGraph& compiled = scene.compile();
    const detail::GraphLink link(scene.graph);
    std::array<LogContext, 3> contexts;
    IdleQueues queues;
    RecycleQueue recycle;
    link.execute_in_lanes(scene.context, queues, recycle, contexts.size(), [&] {
        std::vector<std::thread> threads;
        threads.reserve(contexts.size());
        for (std::size_t lane = 0; lane < contexts.size(); ++lane) {
            threads.emplace_back([&, lane] { link.run(lane, compiled.passes[lane], contexts[lane]); });
        }
        for (std::thread& thread : threads) thread.join();
    });
    EXPECT_EQ(scene.context.log, (Lines{"create x", "create y"}));
    EXPECT_EQ(contexts[0].log, (Lines{"write x out", "run a"}));
    EXPECT_EQ(contexts[1].log, (Lines{"read x in", "write y out", "run b"}));
    EXPECT_EQ(contexts[2].log, (Lines{"read y in", "run c"}));
}

TEST(GraphLinks, NoticeAResetAndADestruction) {
    auto scene = std::make_unique<Scene>();
    scene->compile();
    const detail::GraphLink first(scene->graph);
    EXPECT_TRUE(first.is_alive());
    scene->graph.reset();
    scene->compile();
    const detail::GraphLink second(scene->graph);
    EXPECT_FALSE(first.is_alive());
    EXPECT_TRUE(second.is_alive());
    scene.reset();
    EXPECT_FALSE(second.is_alive());
}

}  // namespace
}  // namespace frameloom::test
