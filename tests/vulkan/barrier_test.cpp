#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

using Barriers = FakeDeviceTest;
using Kind = fake::Command::Kind;

constexpr ImageDescriptor small_color{.extent = {16, 16}, .format = Format::rgba8};

void read_with(Graph& graph, std::string_view name, Handle<Image> image, const Access& how) {
    const auto setup = [&](PassBuilder& pass) {
        pass.set_side_effect();
        pass.read(image, how);
    };
    graph.add_pass(name, setup, records_nothing);
}

TEST_F(Barriers, APassHasOneCommandWithExactStagesAndLayouts) {
    const auto first = dispatch("first", {});
    const auto second = dispatch("second", {first});
    dispatch_into("third", {first, second}, lasting("out").import_into(graph));
    harness.submit();

    EXPECT_EQ(commands("second", Kind::barrier).size(), 1U);
    const fake::LoggedBarrier expected{
        .object = barriers("first", "first").at(0).object,
        .source_stages = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
        .source_access = VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT,
        .target_stages = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
        .target_access = VK_ACCESS_2_SHADER_SAMPLED_READ_BIT,
        .old_layout = VK_IMAGE_LAYOUT_GENERAL,
        .new_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
    };
    EXPECT_EQ(barriers("second", "first"), std::vector{expected});
    EXPECT_TRUE(barriers("third", "first").empty());
    EXPECT_TRUE(is_faultless());
}

TEST_F(Barriers, ReadsInOneLayoutShareTheFirstOnesBarrier) {
    const auto image = dispatch("image", {});
    read_with(graph, "in compute", image, access::sampled);
    read_with(graph, "in vertex", image, access::sampled.in(VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT));
    harness.submit();

    EXPECT_EQ(barriers("in compute", "image").at(0).target_stages,
              VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT);
    EXPECT_TRUE(commands("in vertex", Kind::barrier).empty());
}

TEST_F(Barriers, ATextureThatIsOnlyReadCostsNothingInLaterFrames) {
    const Image texture = lasting("texture");
    dispatch_into("fill", {}, texture.import_into(graph), queue::compute);
    harness.submit();
    read_with(graph, "first read", texture.import_into(graph), access::sampled);
    harness.submit();
    read_with(graph, "later read", texture.import_into(graph), access::sampled);
    harness.submit();

    EXPECT_TRUE(commands("later read", Kind::barrier).empty());
    EXPECT_TRUE(device.log.submissions.back().waits.empty());
    EXPECT_TRUE(is_faultless());
}

TEST(BarrierMerging, LeavesNoneBetweenIndependentPasses) {
    for (const bool merge : {true, false}) {
        FakeRig rig({.merge_barriers = merge});
        const auto input = rig.dispatch("input", {});
        const auto left = rig.dispatch("left", {input});
        const auto right = rig.dispatch("right", {input});
        rig.dispatch_into("join", {left, right}, rig.lasting("out").import_into(rig.graph));
        rig.harness.submit();

        EXPECT_EQ(rig.commands("right", Kind::barrier).size(), merge ? 0U : 1U);
        EXPECT_EQ(rig.commands("join", Kind::barrier).size(), 1U);
        EXPECT_TRUE(rig.is_faultless());
    }
}

TEST(SplitBarriers, JoinOnlyPassesThatAreNotNeighbours) {
    FakeRig rig({.split_barriers = true});
    const auto early = rig.dispatch("early", {});
    const auto late = rig.dispatch("late", {});
    rig.dispatch_into("join", {early, late}, rig.lasting("out").import_into(rig.graph));
    rig.harness.submit();

    EXPECT_EQ(rig.commands("early", Kind::set_event).size(), 1U);
    EXPECT_EQ(rig.commands("join", Kind::wait_event).size(), 1U);
    EXPECT_TRUE(rig.barriers("join", "early").empty());
    EXPECT_TRUE(rig.commands("late", Kind::set_event).empty());
    EXPECT_EQ(rig.barriers("join", "late").size(), 1U);
    EXPECT_TRUE(rig.is_faultless());
}

TEST_F(Barriers, EachMipHasItsOwnStateAndEqualNeighboursShareABarrier) {
    auto image = harness.transient("pyramid", {.extent = {8, 8}, .format = Format::rgba8, .mips = 4, .layers = 2});
    read_with(graph, "sample", generate_mips(graph, clear(graph, image)), access::sampled);
    harness.submit();

    const auto cleared = barriers("clear pyramid", "pyramid");
    ASSERT_EQ(cleared.size(), 1U);
    EXPECT_EQ(cleared[0].mip_count * cleared[0].layer_count, 8U);
    for (const auto& barrier : barriers("pyramid mip 2", "pyramid")) {
        EXPECT_EQ(barrier.new_layout,
                  barrier.first_mip == 1 ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        EXPECT_EQ(barrier.mip_count, 1U);
    }
    EXPECT_EQ(barriers("pyramid mip 2", "pyramid").size(), 2U);
    EXPECT_TRUE(is_faultless());
}

TEST_F(Barriers, UsageFlagsComeFromSurvivingPassesAlone) {
    const auto image = dispatch("image", {});
    read_with(graph, "kept", image, access::transfer_read);
    dispatch("culled", {image});
    harness.submit();
    EXPECT_EQ(object("image").usage, VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    EXPECT_EQ(device.log.objects.size(), 1U);
}

TEST_F(Barriers, LoadAndStoreOperationsAreInferred) {
    using Pair = std::pair<Handle<Image>, Handle<Image>>;
    const Pair targets = graph.add_pass(
        "first",
        [&](PassBuilder& pass) {
            const auto made = pass.create<Image>("depth", {.extent = {16, 16}, .format = VK_FORMAT_D32_SFLOAT});
            return Pair(pass.write(pass.create<Image>("color", small_color), access::color_attachment),
                        pass.write(made, access::depth_attachment.cleared_to_depth(1)));
        },
        records_nothing);
    const auto second = [&](PassBuilder& pass) {
        (void)pass.write(targets.first, access::color_attachment);
        (void)pass.write(lasting("out").import_into(graph), access::color_attachment.discarding());
        pass.read(targets.second, access::depth_read);
    };
    graph.add_pass("second", second, records_nothing);
    harness.submit();

    using Operations = std::vector<std::pair<VkAttachmentLoadOp, VkAttachmentStoreOp>>;
    const auto operations = [&](std::string_view pass) {
        const auto rendering = commands(pass, Kind::render).at(0);
        Operations found;
        for (const auto& attachment : rendering.attachments) found.emplace_back(attachment.loadOp, attachment.storeOp);
        return found;
    };
    EXPECT_EQ(operations("first"), (Operations{{VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_STORE},
                                               {VK_ATTACHMENT_LOAD_OP_CLEAR, VK_ATTACHMENT_STORE_OP_STORE}}));
    EXPECT_EQ(operations("second"), (Operations{{VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_DONT_CARE},
                                                {VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_STORE},
                                                {VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_NONE}}));
    EXPECT_TRUE(device.misuses.empty());
}

TEST_F(Barriers, AnImportStartsFromTheHostsStateAndReportsItsOwn) {
    const Image image = lasting("image");
    image.set_state({VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                     VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT});
    read_with(graph, "read", image.import_into(graph), access::transfer_read);
    harness.submit();

    const auto barrier = barriers("read", "image").at(0);
    EXPECT_EQ(barrier.old_layout, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    EXPECT_EQ(barrier.source_stages, VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT);
    EXPECT_EQ(barrier.source_access, VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT);
    EXPECT_EQ(image.state(), (ResourceState{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                                            VK_ACCESS_2_TRANSFER_READ_BIT, queue::graphics}));
}

}  // namespace
}  // namespace frameloom::vulkan
