#include "vulkan/gpu_performer.hpp"

namespace frameloom::vulkan {
namespace {

constexpr std::uint32_t opaque_red = 0xFF0000FF;
constexpr std::uint32_t opaque_white = 0xFFFFFFFF;

std::uint32_t word_of(float value) {
    return std::bit_cast<std::uint32_t>(value);
}

class Drawing : public BackendTest {
protected:
    ~Drawing() override { backend.wait_idle(); }

    // A buffer that a pass on the transfer queue fills, so that its reader needs a barrier or a transfer.
    Handle<Buffer> filled_on_the_device(std::string_view name, const Words& words) {
        const auto setup = [&](PassBuilder& pass) {
            pass.set_queue(queue::transfer);
            return pass.write(pass.create<Buffer>(name, {words.size() * 4}), access::transfer_write);
        };
        return graph.add_pass(name, setup, [words](Handle<Buffer> buffer, PassContext& context) {
            vkCmdUpdateBuffer(context.commands(), context.get(buffer).handle(), 0, words.size() * 4, words.data());
        });
    }

    // Draws a white rectangle at depth 0.25, from the left edge to `right`, from vertices, indices and arguments in
    // three buffers. `attach` declares the attachments and returns those to read back.
    template <class Attach>
    auto draw_rectangle(float right, DrawSetup setup, const Attach& attach) {
        Words corners;
        for (const float y : {-1.0F, 1.0F}) {
            for (const float x : {-1.0F, right})
                corners.insert(corners.end(), {word_of(x), word_of(y), word_of(0.25F)});
        }
        const auto vertices = filled_on_the_device("vertices", corners);
        const auto indices = filled_on_the_device("indices", {0, 1, 2, 2, 1, 3});
        const auto arguments = filled_on_the_device("arguments", {6, 1, 0, 0, 0});
        setup.vertex = "positions.vert";
        setup.fragment = "white.frag";
        setup.color = VK_FORMAT_R8G8B8A8_UNORM;
        const auto declare = [&](PassBuilder& pass) {
            pass.read(vertices, access::vertex);
            pass.read(indices, access::index);
            pass.read(arguments, access::indirect);
            return attach(pass);
        };
        return graph.add_pass("draw", declare, [=, this](PassContext& context) {
            VkBuffer vertex_buffer = context.get(vertices).handle();
            const VkDeviceSize start = 0;
            performer.bind_for_drawing(context.commands(), setup);
            vkCmdBindVertexBuffers(context.commands(), 0, 1, &vertex_buffer, &start);
            vkCmdBindIndexBuffer(context.commands(), context.get(indices).handle(), 0, VK_INDEX_TYPE_UINT32);
            vkCmdDrawIndexedIndirect(context.commands(), context.get(arguments).handle(), 0, 1, 0);
        });
    }

    static Handle<Image> red_target(PassBuilder& pass, std::uint32_t samples = 1) {
        return pass.write(pass.create<Image>("color", {.extent = {4, 1}, .format = Format::rgba8, .samples = samples}),
                          access::color_attachment.cleared({1, 0, 0, 1}));
    }

    GpuPerformer performer{backend.handles()};
};

TEST_F(Drawing, DepthIsWrittenThenTestedWithoutBeingWritten) {
    const auto [first, depth] =
        draw_rectangle(0, {.depth = VK_FORMAT_D32_SFLOAT, .writes_depth = true}, [](PassBuilder& pass) {
            const auto made = pass.create<Image>("depth", {.extent = {4, 1}, .format = VK_FORMAT_D32_SFLOAT});
            return std::pair(red_target(pass), pass.write(made, access::depth_attachment.cleared_to_depth(1)));
        });
    const auto second = draw_rectangle(1, {.depth = VK_FORMAT_D32_SFLOAT}, [tested = depth](PassBuilder& pass) {
        pass.read(tested, access::depth_read);
        pass.read(tested, access::sampled);
        return red_target(pass);
    });
    const std::array results{read_back(first), read_back(second), read_back(depth)};
    run();

    EXPECT_EQ(words_of(results[0]), (Words{opaque_white, opaque_white, opaque_red, opaque_red}));
    EXPECT_EQ(words_of(results[1]), (Words{opaque_red, opaque_red, opaque_white, opaque_white}));
    EXPECT_EQ(words_of(results[2]), (Words{word_of(0.25F), word_of(0.25F), word_of(1), word_of(1)}));
}

TEST_F(Drawing, MultisampledColourAndDepthAreResolved) {
    const DrawSetup setup{.depth = VK_FORMAT_D32_SFLOAT, .writes_depth = true, .samples = 4};
    const auto [color, depth] = draw_rectangle(0.25F, setup, [](PassBuilder& pass) {
        const auto resolved =
            pass.write(pass.create<Image>("resolved", {{4, 1}, Format::rgba8}), access::resolve_attachment);
        red_target(pass, 4);
        (void)pass.write(pass.create<Image>("depth", {.extent = {4, 1}, .format = VK_FORMAT_D32_SFLOAT, .samples = 4}),
                         access::depth_attachment.cleared_to_depth(1));
        const auto flat = pass.create<Image>("resolved depth", {{4, 1}, VK_FORMAT_D32_SFLOAT});
        return std::pair(resolved, pass.write(flat, access::resolve_attachment));
    });
    const std::array results{read_back(color), read_back(depth)};
    run();

    // The edge halves the third texel, and two of the four standard sample positions lie on each side.
    const Words colors = words_of(results[0]);
    EXPECT_EQ(colors[1], opaque_white);
    EXPECT_NEAR((colors[2] >> 8) & 0xFF, 127.5, 0.5);
    EXPECT_EQ(colors[3], opaque_red);
    EXPECT_EQ(words_of(results[1])[1], word_of(0.25F));
    EXPECT_EQ(words_of(results[1])[3], word_of(1));
}

TEST_F(Drawing, EachFaceOfACubeIsAnAttachmentOfItsOwn) {
    auto cube =
        transient("cube", {.extent = {2, 2}, .format = VK_FORMAT_R32_UINT, .mips = 2, .layers = 6, .cube = true});
    for (std::uint32_t face = 0; face < 6; ++face) {
        const Access clearing = access::color_attachment.mip(1).layer(face).cleared_to_integers({10 + face});
        cube = graph.add_pass(
            "face", [&](PassBuilder& pass) { return pass.write(cube, clearing); }, records_nothing);
    }
    const Buffer faces = read_back(cube, {.mip = 1});
    run();
    EXPECT_EQ(words_of(faces), (Words{10, 11, 12, 13, 14, 15}));
}

TEST_F(Drawing, StencilIsClearedWithItsDepth) {
    const ImageDescriptor both{{4, 1}, VK_FORMAT_D32_SFLOAT_S8_UINT};
    const auto clearing = [&](PassBuilder& pass) {
        return pass.write(pass.create<Image>("both", both), access::depth_attachment.cleared_to_depth(0.5F, 7));
    };
    const auto image = graph.add_pass("clear", clearing, records_nothing);
    const Buffer depth = read_back(image);
    const Buffer stencil = readback_buffer(1);
    const auto copying = [&](PassBuilder& pass) {
        pass.read(image, access::transfer_read);
        return pass.write(stencil.import_into(graph), access::transfer_write);
    };
    const auto copied = graph.add_pass("copy stencil", copying, [&](PassContext& context) {
        const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_STENCIL_BIT, 0, 0, 1},
                                       .imageExtent = {4, 1, 1}};
        vkCmdCopyImageToBuffer(context.commands(), context.get(image).handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               stencil.handle(), 1, &region);
    });
    graph.finalize(copied, access::host_read);
    run();
    EXPECT_EQ(words_of(depth), Words(4, word_of(0.5F)));
    EXPECT_EQ(words_of(stencil), Words{0x07070707});
}

TEST_F(Drawing, AnSrgbImageIsStoredToThroughItsUnormView) {
    const auto storing = [](PassBuilder& pass) {
        return pass.write(pass.create<Image>("encoded", {{1, 1}, Format::rgba8_srgb}), access::storage_write);
    };
    const auto encoded = graph.add_pass("store", storing, [&](Handle<Image> image, PassContext& context) {
        performer.dispatch_once(context.commands(), "store_grey.comp", context.get(image).as_storage());
    });
    const Buffer bytes = read_back(encoded);
    const Buffer linear = read_back(blit(graph, encoded, transient("linear", {{1, 1}, Format::r32f})));
    run();
    EXPECT_EQ(words_of(bytes), Words{0xFFBCBCBC});
    EXPECT_NEAR(std::bit_cast<float>(words_of(linear)[0]), 0.5029, 0.002);
}

using Timings = BackendTest;

TEST_F(Timings, NameEachPassOfTheLatestFinishedFrame) {
    replace_backend(test::shared_device().handles(), {.time_passes = true});
    EXPECT_EQ(backend.timings().frame, 0U);
    for (int frame = 0; frame < 3; ++frame) {
        const ImageDescriptor large{{1024, 1024}, Format::rgba8};
        read_back(blit(graph, clear(graph, transient("small", {{2, 2}, Format::rgba8})), transient("large", large)));
        submit();
    }
    backend.wait_idle();

    std::vector<std::string> names;
    double total = 0;
    for (const PassTime& pass : backend.timings().passes) {
        if (pass.name != "declare") names.push_back(pass.name);
        total += pass.gpu_ms;
    }
    EXPECT_EQ(backend.timings().frame, 3U);
    EXPECT_EQ(names, (std::vector<std::string>{"clear small", "blit to large", "copy from large"}));
    EXPECT_GT(total, 0);
}

}  // namespace
}  // namespace frameloom::vulkan
