#include <set>

#include "core/text.hpp"
#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

using Labels = std::vector<std::string>;

// Four chains of four passes, declared one chain after another.
Labels declare_four_chains(FakeRig& rig) {
    Labels names;
    for (int chain = 0; chain < 4; ++chain) {
        std::vector<Handle<Image>> inputs;
        for (int link = 0; link < 3; ++link)
            inputs = {rig.dispatch(names.emplace_back(concat(chain, ".", link)), inputs)};
        rig.dispatch_into(names.emplace_back(concat(chain, ".3")), inputs,
                          rig.lasting(concat("out ", chain)).import_into(rig.graph));
    }
    return names;
}

std::size_t barrier_commands_of_four_chains(const BackendOptions& options) {
    FakeRig rig(options);
    const Labels passes = declare_four_chains(rig);
    rig.harness.submit();
    EXPECT_TRUE(rig.is_faultless());
    std::size_t count = 0;
    for (const std::string& pass : passes) count += rig.commands(pass, fake::Command::Kind::barrier).size();
    return count;
}

TEST(Reordering, FourChainsOfFourPassesTakeFourBarrierCommands) {
    EXPECT_GE(barrier_commands_of_four_chains({}), 13U);
    EXPECT_EQ(barrier_commands_of_four_chains({.order = PassOrder::fewest_barriers}), 4U);
}

TEST(Reordering, AShuffleExposesADependencyThatWasNotDeclared) {
    FakeRig rig({.order = PassOrder::shuffled});
    std::set<int> seen;
    for (int frame = 0; frame < 16; ++frame) {
        int shared = 0;
        const auto only_runs = [](PassBuilder& pass) { pass.set_side_effect(); };
        rig.graph.add_pass("set", only_runs, [&](PassContext&) { shared = 1; });
        rig.graph.add_pass("get", only_runs, [&](PassContext&) { seen.insert(shared); });
        rig.harness.submit();
    }
    EXPECT_EQ(seen, (std::set{0, 1}));
}

using ScopedPasses = FakeDeviceTest;

TEST_F(ScopedPasses, LabelsNestOnEveryQueue) {
    Handle<Image> image;
    {
        const OpenScope outer = graph.open_scope("shadows");
        image = dispatch("cull", {});
        {
            const OpenScope inner = graph.open_scope("near");
            image = dispatch("draw", {image});
        }
        const OpenScope inner = graph.open_scope("far");
        image = dispatch("draw far", {image});
        image = dispatch("filter", {image}, queue::compute);
    }
    dispatch_into("light", {image}, lasting("out").import_into(graph));
    harness.submit();
    for (const Labels& labels : {Labels{"shadows", "cull"},
                                 {"shadows", "near", "draw"},
                                 {"shadows", "far", "draw far"},
                                 {"shadows", "far", "filter"},
                                 Labels{"light"}}) {
        EXPECT_EQ(commands(labels.back(), fake::Command::Kind::touch).at(0).labels, labels);
    }
}

class ScopedPassesOnTheGpu : public test::GpuTest {};

TEST_F(ScopedPassesOnTheGpu, TimingsNameTheScope) {
    Harness harness(test::shared_device().handles(), {.time_passes = true});
    const auto only_runs = [](PassBuilder& pass) { pass.set_side_effect(); };
    harness.graph.add_pass("outside", only_runs, records_nothing);
    {
        const OpenScope outer = harness.graph.open_scope("a");
        const OpenScope inner = harness.graph.open_scope("b");
        harness.graph.add_pass("inside", only_runs, records_nothing);
    }
    harness.submit();
    harness.backend.wait_idle();
    Labels found;
    for (const PassTime& pass : harness.backend.timings().passes) found.push_back(pass.scope + ":" + pass.name);
    EXPECT_EQ(found, (Labels{":outside", "a/b:inside"}));
}

}  // namespace
}  // namespace frameloom::vulkan
