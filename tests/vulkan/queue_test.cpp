#include <algorithm>

#include "support/refusal.hpp"
#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

using ManyQueues = FakeDeviceTest;

Semaphore host_semaphore(fake::Id id) {
    return {std::bit_cast<VkSemaphore>(id)};
}

std::vector<fake::LoggedSemaphore> with_id(const std::vector<fake::LoggedSemaphore>& semaphores, fake::Id id) {
    std::vector<fake::LoggedSemaphore> found;
    std::copy_if(semaphores.begin(), semaphores.end(), std::back_inserter(found),
                 [id](const auto& one) { return one.semaphore == id; });
    return found;
}

void declare_deferred_frame(FakeRig& rig) {
    const auto depth = rig.dispatch("depth", {});
    const auto occlusion = rig.dispatch("ssao", {depth}, queue::compute);
    const auto shadow = rig.dispatch("shadow", {});
    const auto lit = rig.dispatch("light", {shadow, occlusion});
    rig.dispatch_into("blend", {lit, occlusion}, rig.lasting("out").import_into(rig.graph));
}

TEST_F(ManyQueues, SubmissionsAreCutOnlyAtWaitsAndSignals) {
    declare_deferred_frame(*this);
    harness.submit();

    ASSERT_EQ(device.log.submissions.size(), 4U);
    EXPECT_EQ(&submission_of("light"), &submission_of("blend"));
    EXPECT_TRUE(submission_of("shadow").waits.empty());
    for (const auto& [waiter, signaller] : {std::pair("ssao", "depth"), std::pair("light", "ssao")}) {
        ASSERT_EQ(submission_of(waiter).waits.size(), 1U);
        EXPECT_EQ(submission_of(waiter).waits[0].semaphore, submission_of(signaller).signals[0].semaphore);
        EXPECT_EQ(submission_of(waiter).waits[0].value, submission_of(signaller).signals[0].value);
    }
    EXPECT_TRUE(is_faultless());
}

TEST_F(ManyQueues, ReleaseAndAcquireMatch) {
    declare_deferred_frame(*this);
    harness.submit();

    for (const auto& half : {barriers("depth", "depth").back(), barriers("ssao", "depth").at(0)}) {
        EXPECT_EQ(half.source_family, 0U);
        EXPECT_EQ(half.target_family, 1U);
        EXPECT_EQ(half.old_layout, VK_IMAGE_LAYOUT_GENERAL);
        EXPECT_EQ(half.new_layout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    }
    EXPECT_TRUE(barriers("blend", "ssao").empty());
}

TEST(QueueSwitches, FoldEverythingOrSubmitEachPass) {
    const auto submissions_with = [](const BackendOptions& options) {
        FakeRig rig(options);
        declare_deferred_frame(rig);
        rig.harness.submit();
        EXPECT_TRUE(rig.is_faultless());
        return rig.device.log.submissions.size();
    };
    EXPECT_EQ(submissions_with({.async_queues = false}), 1U);
    EXPECT_EQ(submissions_with({.merge_submissions = false}), 5U);
}

TEST_F(ManyQueues, ASharedImageIsConcurrentAndItsTransitionIsAwaited) {
    const auto image = dispatch("image", {});
    graph.mark_shared(image);
    dispatch_into("here", {image}, lasting("one").import_into(graph));
    dispatch_into("there", {image}, lasting("two").import_into(graph), queue::compute);
    harness.submit();

    EXPECT_TRUE(object("image").is_concurrent);
    EXPECT_TRUE(barriers("there", "image").empty());
    const auto wait = submission_of("there").waits.at(0);
    EXPECT_EQ(wait.value, submission_of("here").signals[0].value);
    EXPECT_EQ(wait.stages, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    EXPECT_TRUE(is_faultless());
}

TEST(LogicalQueues, KeepTheirRulesOnADeviceWithOneQueue) {
    FakeRig rig({.async_queues = false});
    const auto image = rig.dispatch("image", {});
    rig.dispatch_into("here", {image}, rig.lasting("one").import_into(rig.graph));
    rig.dispatch_into("there", {image}, rig.lasting("two").import_into(rig.graph), queue::compute);
    EXPECT_TRUE(test::is_refused([&] { rig.harness.submit(); }, ErrorCode::two_families, {"'image'"}));

    rig.graph.reset();
    rig.dispatch_into("shade", {}, rig.lasting("out").import_into(rig.graph), queue::transfer);
    EXPECT_TRUE(test::is_refused([&] { rig.harness.submit(); }, ErrorCode::invalid_argument,
                                 {"'shade'", "'out'", "transfer queue"}));
}

TEST_F(ManyQueues, AnUploadDoesNotWaitForThePreviousFrame) {
    const std::array inputs{lasting("input 0"), lasting("input 1")};
    const std::array outputs{lasting("output 0"), lasting("output 1")};
    std::vector<std::size_t> first_submissions;
    for (std::size_t frame = 0; frame < 4; ++frame) {
        const auto input =
            copy(graph, harness.upload(Words(256)), inputs[frame % 2].import_into(graph), {.queue = queue::transfer});
        harness.read_back(dispatch_into("work", {input}, outputs[frame % 2].import_into(graph)),
                          {.queue = queue::readback});
        first_submissions.push_back(device.log.submissions.size());
        harness.submit();
    }

    const auto& all = device.log.submissions;
    const auto wait = submission_of("copy to input 1").waits;
    ASSERT_EQ(wait.size(), 1U);
    for (std::size_t i = first_submissions[2]; i < all.size(); ++i) {
        EXPECT_TRUE(all[i].signals[0].semaphore != wait[0].semaphore || all[i].signals[0].value > wait[0].value);
    }
    EXPECT_NE(submission_of("copy from output 1").queue, submission_of("copy to input 1").queue);
}

TEST_F(ManyQueues, ASwapchainImageHoldsBackOnlyThePassesThatUseIt) {
    const auto scene = dispatch("scene", {});
    const auto back = lasting("back").import_into(graph, {.ready = host_semaphore(1), .done = host_semaphore(2)});
    graph.finalize(dispatch_into("compose", {scene}, back), access::present);
    dispatch_into("afterwards", {}, lasting("other").import_into(graph));
    harness.submit();

    EXPECT_TRUE(submission_of("scene").waits.empty());
    EXPECT_EQ(with_id(submission_of("compose").waits, 1).at(0).stages, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    EXPECT_EQ(barriers("compose", "back").at(0).source_stages, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    EXPECT_EQ(with_id(submission_of("compose").signals, 2).size(), 1U);
    EXPECT_NE(&submission_of("afterwards"), &submission_of("compose"));
    EXPECT_TRUE(is_faultless());
}

TEST_F(ManyQueues, TheSemaphoresOfAnUnusedImportAreStillConsumedAndSignalled) {
    (void)lasting("back").import_into(graph, {.ready = host_semaphore(1), .done = host_semaphore(2)});
    harness.submit();
    EXPECT_EQ(with_id(device.log.submissions.front().waits, 1).size(), 1U);
    EXPECT_EQ(with_id(device.log.submissions.back().signals, 2).size(), 1U);
}

TEST_F(ManyQueues, AReleaseBeforeTheFirstPassWaitsUntilTheImportIsReady) {
    const Image image = lasting("image");
    dispatch_into("fill", {}, image.import_into(graph), queue::compute);
    harness.submit();
    device.log.submissions.clear();
    dispatch_into("read", {image.import_into(graph, {.ready = host_semaphore(1)})}, lasting("out").import_into(graph));
    harness.submit();

    const auto& all = device.log.submissions;
    ASSERT_EQ(all.size(), 3U);
    EXPECT_EQ(with_id(all[0].waits, 1).size(), 1U);
    EXPECT_TRUE(all[1].commands.at(0).barriers.at(0).is_transfer());
    EXPECT_EQ(all[1].waits.at(0).value, all[0].signals[0].value);
}

TEST_F(ManyQueues, TheHostsSemaphoresBracketEveryQueue) {
    dispatch_into("alone", {}, lasting("out").import_into(graph), queue::compute);
    const std::array waits{host_semaphore(1)};
    const std::array signals{host_semaphore(2)};
    harness.submit({.waits = waits, .signals = signals});

    const auto& all = device.log.submissions;
    const auto follows = [](const fake::Submission& later, const fake::Submission& earlier) {
        return with_id(later.waits, earlier.signals[0].semaphore).at(0).value == earlier.signals[0].value;
    };
    ASSERT_EQ(all.size(), 3U);
    EXPECT_EQ(with_id(all[0].waits, 1).size(), 1U);
    EXPECT_TRUE(follows(all[1], all[0]));
    EXPECT_EQ(&all[1], &submission_of("alone"));
    EXPECT_TRUE(follows(all[2], all[1]));
    EXPECT_EQ(with_id(all[2].signals, 2).size(), 1U);
}

// A resource that the backend knows nothing of, such as an acceleration structure.
struct HostsOwn {
    struct Descriptor {};
    struct Access {};
    static HostsOwn create(const Descriptor&, const ResourceInfo&, PassContext&) { return {}; }
    void destroy() {}
};

TEST_F(ManyQueues, TheScheduleOrdersResourcesOfTheHostsOwnTypes) {
    const auto build = [](PassBuilder& pass) {
        pass.set_queue(queue::compute);
        return pass.write(pass.create<HostsOwn>("own", {}), {});
    };
    const auto own = graph.add_pass("build", build, records_nothing);
    const auto trace = [&](PassBuilder& pass) {
        pass.set_side_effect();
        pass.read(own, {});
    };
    graph.add_pass("trace", trace, records_nothing);
    harness.submit();

    const auto& all = device.log.submissions;
    ASSERT_EQ(all.size(), 2U);
    EXPECT_EQ(all[1].waits.at(0).value, all[0].signals[0].value);
    EXPECT_EQ(all[1].waits.at(0).stages, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
}

}  // namespace
}  // namespace frameloom::vulkan
