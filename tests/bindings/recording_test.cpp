#include <array>
#include <cstring>

#include "bindings/c_chain.hpp"
#include "support/gpu.hpp"
#include "support/host_commands.hpp"

namespace frameloom::test {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

// An emulator's frame: it clears its own image, has the chain recorded, and copies the result out.
class CRecording : public GpuTest {
protected:
    static constexpr VkImageUsageFlags copies = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

    void attach(const CChain& chain) const {
        const vulkan::DeviceHandles& own = backend.handles();
        const frameloom_device device{
            sizeof device, own.get_instance_proc_addr, own.instance,        own.physical_device,
            own.device,    own.graphics.queue,         own.graphics.family, 1};
        must(frameloom_chain_attach(chain.handle, &device));
    }

    // The last texel of the result, for a source whose stored values are `color`.
    Rgba draw(const CChain& chain, Rgba color, Format source_format, Format target_format, VkImageUsageFlags usage) {
        const vulkan::Image source =
            backend.create_image("source", {{4, 3}, source_format}, {copies | VK_IMAGE_USAGE_SAMPLED_BIT});
        const vulkan::Image target = backend.create_image("target", {{8, 6}, target_format}, {copies | usage});
        const vulkan::Buffer bytes =
            backend.create_buffer("bytes", {4 * (4 * 3 + 8 * 6)},
                                  {.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                   .host = vulkan::HostAccess::readback});
        for (std::size_t at = 0; at < bytes.size(); at += 4) std::memcpy(&bytes.bytes()[at], color.data(), 4);
        const frameloom_image from{sizeof from,
                                   source.handle(),
                                   source.descriptor().format.vk,
                                   4,
                                   3,
                                   source.usage(),
                                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                   VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        const frameloom_image to{sizeof to,      target.handle(),           target.descriptor().format.vk,       8, 6,
                                 target.usage(), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
        host.submit([&](VkCommandBuffer commands) {
            const VkImageMemoryBarrier first_use{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                                 .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                                 .newLayout = from.layout,
                                                 .image = from.image,
                                                 .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
            vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                                 nullptr, 0, nullptr, 1, &first_use);
            VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {4, 3, 1}};
            vkCmdCopyBufferToImage(commands, bytes.handle(), from.image, from.layout, 1, &region);
            const frameloom_recording recording{sizeof recording, commands, &from, &to};
            must(frameloom_chain_record(chain.handle, &recording));
            region.bufferOffset = 4 * 4 * 3;
            region.imageExtent = {8, 6, 1};
            vkCmdCopyImageToBuffer(commands, to.image, to.final_layout, bytes.handle(), 1, &region);
            const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                          VK_ACCESS_HOST_READ_BIT};
            vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                                 0, nullptr, 0, nullptr);
        });
        host.wait();
        Rgba last;
        std::memcpy(last.data(), bytes.bytes().last(4).data(), 4);
        return last;
    }

    vulkan::Backend backend{shared_device().handles()};
    vulkan::HostCommands host{backend.handles()};
};

TEST_F(CRecording, APresetGoesFromOneImageToAnotherWhateverTheTargetAllows) {
    const CChain chain = gain_chain();
    attach(chain);
    must(frameloom_chain_set_text(chain.handle, "gain", "0.5"));
    for (const VkImageUsageFlags usage :
         std::array<VkImageUsageFlags, 3>{0, VK_IMAGE_USAGE_STORAGE_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT})
        EXPECT_EQ(draw(chain, {200, 100, 40, 255}, Format::rgba8, Format::rgba8, usage), (Rgba{100, 50, 20, 255}));
    EXPECT_EQ(
        draw(chain, {200, 100, 40, 255}, Format::rgba8_srgb, Format::bgra8_srgb, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
        (Rgba{20, 50, 100, 255}));
}

// Half of white's light is 188 in sRGB, and three quarters are 225.
TEST_F(CRecording, ALinearChainSeesLightAndRemembersItsFrames) {
    const CChain chain(
        {{"trail.toml",
          "version = 1\n[[pass]]\nname = 'trail'\nfragment = 'trail.frag'\nformat = 'rgba16f'\npersistent = true\n"
          "inputs = [{ sampler = 'before', from = 'trail', previous_frame = true }]\n"},
         {"trail.frag", R"(layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
                            layout(binding = 0) uniform sampler2D sourceTex; layout(binding = 1) uniform sampler2D before;
                            void main() { color = vec4((texture(sourceTex, uv) + texture(before, uv)).rgb / 2, 1); })"}});
    attach(chain);
    const auto next = [&] { return draw(chain, {255, 255, 255, 255}, Format::rgba8, Format::rgba8, 0)[0]; };
    EXPECT_NEAR(next(), 187.5, 0.6);
    EXPECT_NEAR(next(), 224.6, 0.7);
    must(frameloom_chain_reset(chain.handle));
    EXPECT_NEAR(next(), 187.5, 0.6);
}

TEST_F(CRecording, AChainEitherRecordsOrSubmits) {
    const CChain chain({{"copy", ""}});
    const frameloom_recording recording{sizeof recording};
    EXPECT_EQ(code_of(frameloom_chain_record(chain.handle, &recording)), FRAMELOOM_ERROR_WRONG_STATE);
    const frameloom_device none{sizeof none};
    EXPECT_EQ(code_of(frameloom_chain_attach(chain.handle, &none)), FRAMELOOM_ERROR_INVALID_ARGUMENT);
    attach(chain);
    EXPECT_EQ(code_of(frameloom_chain_record(chain.handle, &recording)), FRAMELOOM_ERROR_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace frameloom::test
