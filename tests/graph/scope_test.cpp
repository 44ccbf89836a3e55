#include "graph/fixture.hpp"

namespace frameloom::test {
namespace {

TEST(Scopes, APassHasThePathOfTheScopesThatAreOpen) {
    Scene scene;
    scene.add("before", {.side_effect = true});
    {
        const OpenScope outer = scene.graph.open_scope(std::string("shadows"));
        scene.add("cull", {.side_effect = true});
        {
            const OpenScope inner = scene.graph.open_scope("cascade 0");
            scene.add("draw", {.side_effect = true});
        }
        scene.add("filter", {.side_effect = true});
    }
    scene.add("after", {.side_effect = true});
    scene.compile();
    Lines paths;
    for (const Snapshot::Pass& pass : take_snapshot(scene.graph).passes) paths.push_back(pass.scope);
    EXPECT_EQ(paths, (Lines{"", "shadows", "shadows/cascade 0", "shadows", ""}));
    EXPECT_EQ(scene.pass("draw").scope->parent, scene.pass("cull").scope);
}

TEST(Scopes, AScopeEndsWithItsFrameAndMayOutliveItsGraph) {
    auto scene = std::make_unique<Scene>();
    const OpenScope outer = scene->graph.open_scope("outer");
    {
        const OpenScope inner = scene->graph.open_scope("inner");
        scene->graph.reset();
    }
    scene->add("next", {.side_effect = true});
    scene->compile();
    EXPECT_EQ(scene->pass("next").scope, nullptr);
    scene.reset();
}

TEST(CreatedOutsideAPass, ATransientLivesFromItsFirstWrite) {
    Scene scene;
    scene.handles["t"] = scene.graph.create<Texture>("t", {});
    EXPECT_TRUE(is_refused([&] { scene.add("early", {.reads = {"t"}}); }, ErrorCode::unwritten_read, {"early"}));

    scene.graph.reset();
    scene.handles["t"] = scene.graph.create<Texture>("t", {});
    (void)scene.graph.create<Texture>("never used", {});
    scene.add("other", {.side_effect = true});
    scene.add("fill", {.writes = {"t"}});
    scene.add("show", {.reads = {"t"}, .side_effect = true});
    EXPECT_EQ(scene.compile().unshared_bytes, 100U);
    scene.graph.execute(scene.context);
    EXPECT_EQ(scene.context.log,
              (Lines{"run other", "create t", "write t out", "run fill", "read t in", "run show", "destroy t"}));
}

}  // namespace
}  // namespace frameloom::test
