#include "vulkan/submit/clears.hpp"

#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {
namespace {

// It is NaN as a float, and as each of two half floats.
constexpr std::uint32_t all_ones = UINT32_MAX;

Access poison_for(VkFormat format) {
    // A depth must be from 0 to 1, and either end may be what the pass meant to clear to.
    if (!is_color(format)) return Access().cleared_to_depth(0.5F, 0xff);
    if (numbers_of(format) == Numbers::normalized) return Access().cleared({1, 0, 1, 1});
    constexpr std::uint32_t positive_nan = all_ones >> 1;  // Some float formats have no sign.
    const std::uint32_t word = is_integer(format) ? all_ones : positive_nan;
    return Access().cleared_to_integers({word, word, word, word});
}

}  // namespace

void record_clear(VkCommandBuffer commands, const Resource& image, const std::array<std::uint32_t, 4>& bits) {
    const ImageDescriptor& descriptor = image.blueprint().image;
    const VkImageSubresourceRange all{aspects_of(descriptor.format.vk), 0, descriptor.mips, 0, descriptor.layers};
    const auto value = std::bit_cast<VkClearValue>(bits);
    const Functions& vk = image.context().vk;
    constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    if (is_color(descriptor.format.vk)) {
        vk.vkCmdClearColorImage(commands, image.image(), layout, &value.color, 1, &all);
    } else {
        vk.vkCmdClearDepthStencilImage(commands, image.image(), layout, &value.depthStencil, 1, &all);
    }
}

void record_poison(VkCommandBuffer commands, const Resource& resource) {
    if (resource.image())
        return record_clear(commands, resource, poison_for(resource.blueprint().image.format.vk).clear_bits);
    resource.context().vk.vkCmdFillBuffer(commands, resource.buffer(), 0, VK_WHOLE_SIZE, all_ones);
}

}  // namespace frameloom::vulkan
