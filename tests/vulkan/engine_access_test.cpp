#include "support/refusal.hpp"
#include "vulkan/fake_fixture.hpp"
#include "vulkan/gpu_performer.hpp"

namespace frameloom::vulkan {
namespace {

class EngineAccesses : public EngineTest {
protected:
    EngineAccesses() : EngineTest({.strict = true}) {}
    ~EngineAccesses() override { backend.wait_idle(); }

    template <class Record = decltype(records_nothing)>
    Handle<Image> write(Handle<Image> image, const Access& access, const Record& record = records_nothing) {
        return graph.add_pass(
            "write", [&](PassBuilder& pass) { return pass.write(image, access); }, record);
    }
    Handle<Image> words(std::uint32_t layers = 1, std::uint32_t depth = 1) {
        return graph.create<Image>("words",
                                   {.extent = {2, 2}, .format = VK_FORMAT_R32_UINT, .layers = layers, .depth = depth});
    }
    Words result(Handle<Image> image) {
        const Buffer buffer = read_back(image);
        run();
        return words_of(buffer);
    }
    static Access cleared_to(std::uint32_t word) { return access::color_attachment.cleared_to_integers({word}); }

    GpuPerformer performer{backend.handles()};
};

TEST_F(EngineAccesses, ARenderAreaLeavesTheRestAndAllowsALargerDepthBuffer) {
    auto image = write(words(), cleared_to(1));
    const auto depth = graph.create<Image>("depth", {{8, 8}, VK_FORMAT_D32_SFLOAT});
    graph.add_pass(
        "part",
        [&](PassBuilder& pass) {
            (void)pass.write(depth, access::depth_attachment.cleared_to_depth(1));
            image = pass.write(image, cleared_to(2).within({1, 0, {1, 2}}));
        },
        records_nothing);
    EXPECT_EQ(result(image), (Words{1, 2, 1, 2}));
}

TEST_F(EngineAccesses, SlicesOfAVolumeAreDrawnOneByOne) {
    auto volume = write(words(1, 3), cleared_to(1));
    volume = write(volume, cleared_to(2).layer(1));
    EXPECT_EQ(result(volume), (Words{1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1}));
}

TEST_F(EngineAccesses, AViewMaskRendersToItsLayersAlone) {
    const auto layers = write(write(words(3), cleared_to(1)), cleared_to(2).views(0b101));
    EXPECT_EQ(result(layers), (Words{2, 2, 2, 2, 1, 1, 1, 1, 2, 2, 2, 2}));
}

TEST_F(EngineAccesses, StencilIsWrittenWhileDepthIsSampled) {
    constexpr VkFormat format = VK_FORMAT_D32_SFLOAT_S8_UINT;
    auto both =
        write(graph.create<Image>("both", {{2, 2}, format}), access::depth_attachment.cleared_to_depth(0.25F, 1));
    const Buffer stencil = readback_buffer(1);
    graph.add_pass(
        "mark",
        [&](PassBuilder& pass) {
            pass.read(both, access::sampled.depth_only());
            pass.read(both, access::depth_read.depth_only());
            both = pass.write(both, access::depth_attachment.stencil_only().cleared_to_depth(0, 7));
        },
        records_nothing);
    auto target = stencil.import_into(graph);
    graph.add_pass(
        "copy stencil",
        [&](PassBuilder& pass) {
            pass.read(both, access::transfer_read.stencil_only());
            target = pass.write(target, access::transfer_write);
        },
        [both, &stencil](PassContext& context) {
            const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_STENCIL_BIT, 0, 0, 1},
                                           .imageExtent = {2, 2, 1}};
            vkCmdCopyImageToBuffer(context.commands(), context.get(both).handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                   stencil.handle(), 1, &region);
        });
    graph.finalize(target, access::host_read);
    EXPECT_EQ(result(both), Words(4, std::bit_cast<std::uint32_t>(0.25F)));
    EXPECT_EQ(words_of(stencil), Words{0x07070707});
}

TEST_F(EngineAccesses, DepthThatIsNeverTestedAgainstIsSampledInThePlainLayout) {
    const auto depth = clear_depth(graph, graph.create<Image>("depth", {{2, 2}, VK_FORMAT_D32_SFLOAT}), 1);
    VkImageLayout layout{};
    const auto setup = [&](PassBuilder& pass) {
        pass.set_side_effect();
        pass.read(depth, access::sampled);
    };
    graph.add_pass("sample", setup,
                   [&](PassContext& context) { layout = context.get(depth).as_sampled({}).imageLayout; });
    run();
    EXPECT_EQ(layout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

TEST_F(EngineAccesses, ADepthResolveTakesTheModeThatItIsGiven) {
    VkPhysicalDeviceDepthStencilResolveProperties offer{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_STENCIL_RESOLVE_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &offer};
    vkGetPhysicalDeviceProperties2(backend.handles().physical_device, &properties);
    for (const VkResolveModeFlagBits mode :
         {VK_RESOLVE_MODE_AVERAGE_BIT, VK_RESOLVE_MODE_MIN_BIT, VK_RESOLVE_MODE_MAX_BIT}) {
        auto resolved = graph.create<Image>("resolved", {{2, 2}, VK_FORMAT_D32_SFLOAT});
        VkResolveModeFlagBits used{};
        graph.add_pass(
            "resolve",
            [&](PassBuilder& pass) {
                const auto samples =
                    pass.create<Image>("samples", {.extent = {2, 2}, .format = VK_FORMAT_D32_SFLOAT, .samples = 4});
                (void)pass.write(samples, access::depth_attachment.cleared_to_depth(0.5F));
                resolved = pass.write(resolved, access::resolve_attachment.resolving_by(mode));
            },
            [&](PassContext& context) { used = context.rendering_info().pDepthAttachment->resolveMode; });
        if (offer.supportedDepthResolveModes & mode) {
            EXPECT_EQ(result(resolved), Words(4, std::bit_cast<std::uint32_t>(0.5F)));
            EXPECT_EQ(used, mode);
        } else {
            EXPECT_TRUE(test::is_refused([&] { result(resolved); }, ErrorCode::invalid_argument, {"resolve mode"}));
            graph.reset();
        }
    }
}

TEST_F(EngineAccesses, ATransientIsWrittenInAnotherFormat) {
    const auto image = graph.create<Image>("floats", {{2, 2}, Format::r32f});
    EXPECT_EQ(result(write(image, cleared_to(0x12345678).as(VK_FORMAT_R32_UINT))), Words(4, 0x12345678));
}

TEST_F(EngineAccesses, ABindingIsThePartThatWasDeclared) {
    const auto image =
        clear(graph, graph.create<Image>("grey", {.extent = {2, 2}, .format = Format::rgba8, .mips = 2}));
    const auto written = graph.add_pass(
        "store", [&](PassBuilder& pass) { return pass.write(image, access::storage_write.mip(1)); },
        [&](Handle<Image> target, PassContext& context) {
            performer.dispatch_once(context.commands(), "store_grey.comp", context.binding(target));
        });
    const Buffer small = read_back(written, {.mip = 1});
    EXPECT_EQ(result(written), Words(4, 0));
    EXPECT_NE(words_of(small), Words{0});
}

TEST_F(EngineAccesses, ARangeOfABufferIsReadAsTexelsAndWrittenThroughItsAddress) {
    auto source = fill(graph, graph.create<Buffer>("texels", {512}), 0);
    source = fill(graph, source, 0x04030201, {256, 4});
    const Buffer sums =
        backend.create_buffer("sums", {8, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT},
                              {.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, .host = HostAccess::readback});
    auto target = sums.import_into(graph);
    const auto constant =
        fill(graph, graph.create<Buffer>("constant", {4, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT}), 100);
    graph.add_pass(
        "sum",
        [&](PassBuilder& pass) {
            pass.read(source, access::sampled.as(VK_FORMAT_R8G8B8A8_UINT).bytes(256, 8));
            pass.read(constant, access::storage_read);
            target = pass.write(target, access::storage_write);
        },
        [&](PassContext& context) {
            performer.dispatch_on_texels(context.commands(), context.texel_binding(source),
                                         {context.get(constant).address(), sums.address()});
        });
    graph.finalize(target, access::host_read);
    run();
    EXPECT_EQ(words_of(sums), (Words{100 + 1 + 2 + 3 + 4, 100}));
}

TEST_F(EngineAccesses, ConditionalRenderingSeesThePredicateOfTheSameFrame) {
    if (!has("conditionalRendering")) GTEST_SKIP() << "the device lacks conditional rendering";
    const auto command = [&](const char* name) { return vkGetDeviceProcAddr(backend.handles().device, name); };
    for (const std::uint32_t predicate : {1U, 0U, 1U}) {
        const auto buffer = fill(graph, graph.create<Buffer>("predicate", {4}), predicate, {}, queue::compute);
        auto image = graph.create<Image>("target", {{2, 2}, Format::rgba8});
        graph.add_pass(
            "draw",
            [&](PassBuilder& pass) {
                pass.read(buffer, access::conditional);
                image = pass.write(image, access::color_attachment.cleared({}));
            },
            [&](PassContext& context) {
                const VkConditionalRenderingBeginInfoEXT info{VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
                                                              nullptr, context.get(buffer).handle()};
                performer.bind_for_drawing(context.commands(),
                                           {.fragment = "white.frag", .color = VK_FORMAT_R8G8B8A8_UNORM});
                reinterpret_cast<PFN_vkCmdBeginConditionalRenderingEXT>(command("vkCmdBeginConditionalRenderingEXT"))(
                    context.commands(), &info);
                vkCmdDraw(context.commands(), 3, 1, 0, 0);
                reinterpret_cast<PFN_vkCmdEndConditionalRenderingEXT>(command("vkCmdEndConditionalRenderingEXT"))(
                    context.commands());
            });
        EXPECT_EQ(result(image), Words(4, predicate ? 0xFFFFFFFF : 0));
    }
}

TEST_F(EngineAccesses, AShadingRateJoinsTheRenderingOrNamesItsExtension) {
    constexpr Extent texel{16, 16};
    const auto rates = clear_to_integers(graph, graph.create<Image>("rates", {{1, 1}, VK_FORMAT_R8_UINT}), {5});
    auto image = words();
    Extent attached;
    graph.add_pass(
        "coarse",
        [&](PassBuilder& pass) {
            pass.read(rates, access::shading_rate(texel));
            image = pass.write(image, cleared_to(3));
        },
        [&](PassContext& context) {
            const auto* info =
                static_cast<const VkRenderingFragmentShadingRateAttachmentInfoKHR*>(context.rendering_info().pNext);
            attached = {info->shadingRateAttachmentTexelSize.width, info->shadingRateAttachmentTexelSize.height};
        });
    if (!has("attachmentFragmentShadingRate")) {
        EXPECT_TRUE(test::is_refused([&] { result(image); }, ErrorCode::unsupported, {"'rates'"}));
        return;
    }
    EXPECT_EQ(result(image), Words(4, 3));
    EXPECT_EQ(attached, texel);
}

TEST_F(EngineAccesses, ABindingTableIsReadOnTheComputeQueueOrNamesItsExtension) {
    const auto table = fill(graph, graph.create<Buffer>("table", {64}));
    VkDeviceAddress address = 1;
    graph.add_pass(
        "trace",
        [&](PassBuilder& pass) {
            pass.set_queue(queue::compute);
            pass.set_side_effect();
            pass.read(table, access::shader_binding_table);
        },
        [&](PassContext& context) { address = context.get(table).address(); });
    if (!has("rayTracingPipeline")) {
        EXPECT_TRUE(test::is_refused([&] { run(); }, ErrorCode::unsupported, {"VK_KHR_ray_tracing_pipeline"}));
        return;
    }
    run();
    EXPECT_EQ(address % 64, 0U);
}

TEST_F(FakeDeviceTest, DefaultStagesCoverMeshShadersOnlyWhereTheDeviceHasThem) {
    for (const bool has_meshes : {false, true}) {
        device.has_extensions = has_meshes;
        harness.replace_backend(fake::FakeDevice::handles());
        const auto read = dispatch(has_meshes ? "with" : "without", {});
        graph.add_pass(
            "draw",
            [&](PassBuilder& pass) {
                pass.set_side_effect();
                pass.read(read, access::sampled);
                (void)pass.write(pass.create<Image>("target", {{4, 4}, Format::rgba8}), access::color_attachment);
            },
            records_nothing);
        harness.run();
        const VkPipelineStageFlags2 stages = barriers("draw", has_meshes ? "with" : "without").at(0).target_stages;
        EXPECT_EQ((stages & VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT) != 0, has_meshes);
    }
}

TEST_F(FakeDeviceTest, WithoutRayQueriesNoBarrierOnAStructureNamesTheComputeStage) {
    DeviceHandles handles = fake::FakeDevice::handles();
    handles.features.others = {};
    use_extensions(handles, {});
    const auto structure = fill(graph, graph.create<Buffer>("structure", {4}));
    const auto setup = [&](PassBuilder& pass) {
        pass.set_side_effect();
        pass.read(structure, access::acceleration_trace);
    };
    graph.add_pass("trace", setup, records_nothing);
    harness.run();
    EXPECT_EQ(barriers("trace", "structure").at(0).target_stages, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
}

TEST_F(FakeDeviceTest, WritesToDisjointRangesNeedNoBarrierAndOverlappingOnesDo) {
    const Buffer buffer = backend.create_buffer("ranges", {8 * range_stride}, {VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    auto handle = buffer.import_into(graph);
    for (VkDeviceSize part = 0; part < 8; ++part) handle = fill(graph, handle, 0, {part * range_stride, range_stride});
    fill(graph, handle, 0, {2 * range_stride, 2 * range_stride});
    harness.run();
    const auto found = commands("fill ranges", fake::Command::Kind::barrier);
    ASSERT_EQ(found.size(), 1U);
    ASSERT_EQ(found[0].barriers.size(), 2U);
    EXPECT_EQ(found[0].barriers[0].first_layer + found[0].barriers[1].first_layer, 2U + 3U);
    EXPECT_TRUE(is_faultless());
}

TEST_F(FakeDeviceTest, TheRangesOfAnExclusiveBufferChangeFamiliesTogether) {
    const Buffer buffer = backend.create_buffer("ranges", {2 * range_stride}, {VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    fill(graph, fill(graph, buffer.import_into(graph)), 1, {range_stride}, queue::transfer);
    harness.run();
    EXPECT_EQ(buffer.state().queue, queue::transfer);
    const fake::LoggedBarrier acquire = barriers("fill ranges", "ranges").back();
    EXPECT_EQ(std::tuple(acquire.first_layer, acquire.layer_count, acquire.target_family), std::tuple(0U, 1U, 2U));
    EXPECT_TRUE(is_faultless());
}

TEST_F(FakeDeviceTest, ARingBufferIsNotCutEverFiner) {
    const Buffer ring = backend.create_buffer("ring", {1 << 20}, {VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    for (VkDeviceSize frame = 0; frame < 1000; ++frame) {
        fill(graph, ring.import_into(graph), 0, {frame * 12, 8});
        harness.submit();
    }
    device.log.submissions.clear();
    fill(graph, ring.import_into(graph));
    harness.submit();
    const std::size_t count = barriers("fill ring", "ring").size();
    EXPECT_GE(count, 1U) << "the frame before is still in flight";
    EXPECT_LE(count, 70U);
}

TEST_F(FakeDeviceTest, AnExternalImageIsAcquiredAfterItsSemaphoreAndReleasedBeforeTheNext) {
    const Image image = lasting("decoded");
    image.set_state({.layout = VK_IMAGE_LAYOUT_GENERAL, .external_family = VK_QUEUE_FAMILY_FOREIGN_EXT});
    const Semaphore ready{std::bit_cast<VkSemaphore>(fake::Id{60})};
    const auto handle = image.import_into(graph, {.ready = ready});
    dispatch_into("read", {handle}, lasting("out").import_into(graph), queue::compute);
    harness.run();
    const fake::LoggedBarrier acquire = barriers("read", "decoded").at(0);
    EXPECT_EQ(std::pair(acquire.source_family, acquire.target_family), std::pair(VK_QUEUE_FAMILY_FOREIGN_EXT, 1U));
    EXPECT_EQ(acquire.old_layout, VK_IMAGE_LAYOUT_GENERAL);
    EXPECT_TRUE(submission_of("read").waits.at(0).stages & VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    EXPECT_EQ(image.state().external_family, VK_QUEUE_FAMILY_IGNORED);

    graph.finalize(image.import_into(graph), access::release_to(VK_QUEUE_FAMILY_FOREIGN_EXT));
    harness.run();
    const fake::LoggedBarrier release = device.log.submissions.back().commands.back().barriers.at(0);
    EXPECT_EQ(release.target_family, VK_QUEUE_FAMILY_FOREIGN_EXT);
    EXPECT_EQ(release.new_layout, VK_IMAGE_LAYOUT_GENERAL);
    EXPECT_EQ(image.state().external_family, VK_QUEUE_FAMILY_FOREIGN_EXT);
}

}  // namespace
}  // namespace frameloom::vulkan
