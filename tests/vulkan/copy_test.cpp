#include <numeric>

#include "support/refusal.hpp"
#include "vulkan/backend_fixture.hpp"

namespace frameloom::vulkan {
namespace {

using Copies = BackendTest;

Words counting(std::size_t count) {
    Words words(count);
    std::iota(words.begin(), words.end(), 0x01020304U);
    return words;
}

TEST_F(Copies, EveryShapeOfImageReturnsWhatWasUploaded) {
    const std::vector<ImageDescriptor> shapes{
        {.extent = {1, 1}, .format = Format::rgba8},
        {.extent = {7, 3}, .format = Format::rg16},
        {.extent = {5, 2}, .format = VK_FORMAT_R32_UINT, .layers = 3},
        {.extent = {3, 3}, .format = Format::rgba8_srgb, .layers = 6, .cube = true},
        {.extent = {3, 2}, .format = Format::bgra8, .depth = 5},
    };
    for (const ImageDescriptor& shape : shapes) {
        const Words texels =
            counting(std::size_t{shape.extent.width} * shape.extent.height * shape.layers * shape.depth);
        const auto image = copy(graph, upload(texels), transient("image", shape), {.queue = queue::transfer});
        const Buffer result = read_back(image, {.queue = queue::readback});
        run();
        EXPECT_EQ(words_of(result), texels) << Image::describe(shape);
    }
}

TEST_F(Copies, EachMipIsTheMeanOfTheOneBefore) {
    Words texels;
    for (int i = 0; i < 16; ++i) texels.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(i)));
    auto image = transient("pyramid", {.extent = {4, 4}, .format = Format::r32f, .mips = 3});
    image = generate_mips(graph, copy(graph, upload(texels), image));
    const Buffer half = read_back(image, {.mip = 1});
    const Buffer quarter = read_back(image, {.mip = 2});
    run();

    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    EXPECT_EQ(words_of(half), (Words{bits(2.5F), bits(4.5F), bits(10.5F), bits(12.5F)}));
    EXPECT_EQ(words_of(quarter), Words{bits(7.5F)});
}

TEST_F(Copies, ABlitScalesAndConverts) {
    const auto red = clear(graph, transient("red", {.extent = {3, 3}, .format = Format::rgba16f}), {1, 0, 0, 1});
    const Buffer result = read_back(blit(graph, red, transient("wide", {.extent = {5, 2}, .format = Format::bgra8})));
    run();
    EXPECT_EQ(words_of(result), Words(10, 0xFFFF0000));
}

TEST_F(Copies, ALongLivedImageKeepsItsContentAcrossFramesAndQueues) {
    const Image kept = backend.create_image("kept", {.extent = {3, 2}, .format = Format::rgba8}, {.usage = copy_usage});
    copy(graph, upload(counting(6)), kept.import_into(graph), {.queue = queue::transfer});
    submit();
    std::vector<Buffer> results;
    for (const QueueId reader : {queue::compute, queue::graphics, queue::readback}) {
        results.push_back(read_back(kept.import_into(graph), {.queue = reader}));
        submit();
    }
    backend.wait_idle();
    for (const Buffer& result : results) EXPECT_EQ(words_of(result), counting(6));
}

TEST_F(Copies, ACopyIntoPartOfABufferKeepsTheRest) {
    const Buffer result = readback_buffer(3);
    const auto filled = copy(graph, upload({1, 2, 3}), result.import_into(graph), {.queue = queue::transfer});
    graph.finalize(copy(graph, upload({9}), filled, {.buffer_offset = 4}), access::host_read);
    run();
    EXPECT_EQ(words_of(result), (Words{1, 9, 3}));
}

TEST_F(Copies, ABufferThatIsTooSmallIsRefused) {
    const auto image = transient("image", {.extent = {3, 2}, .format = Format::rgba8});
    EXPECT_TRUE(test::is_refused([&] { copy(graph, upload(counting(5)), image); }, ErrorCode::invalid_argument,
                                 {"'image'", "24 bytes", "'upload' has 20"}));
}

}  // namespace
}  // namespace frameloom::vulkan
