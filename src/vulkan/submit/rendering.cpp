#include "vulkan/submit/rendering.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {
namespace {

VkImageView attachment_view(Resource& resource, const Access& access) {
    const ImageDescriptor& image = resource.blueprint().image;
    const Range layers = *within(access.layers, image.layers);
    return resource.view({
        .mips = {access.mips.first, 1},
        .layers = layers,
        .type = layers.count > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .aspects = aspects_of(image.format.vk),
    });
}

}  // namespace

void Rendering::describe(const BoundGraph& bound, const PassInfo& pass, std::span<const Attachment> attachments) {
    info_ = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO};
    colors_.clear();
    depth_stencil_ = {};
    samples_ = 0;

    // Resolves come second, since they may be declared before what they receive.
    for (const bool resolves : {false, true}) {
        for (const Attachment& attachment : attachments) {
            if (resolves != (attachment.access->kind == AccessKind::resolve_attachment)) continue;
            Resource& resource = bound.resource(attachment.resource);
            const char* why = fit_area(attachment, resource.blueprint().image);
            if (!why) why = resolves ? add_resolve(attachment, resource) : add(attachment, resource);
            // A pass that renders by itself may draw to its attachments one after another.
            if (why && !(pass.backend_flags & renders_manually)) {
                throw Error(ErrorCode::invalid_argument,
                            concat("pass '", pass.name, "' cannot render to '", resource.name(), "': ", why));
            }
        }
    }
    info_.colorAttachmentCount = static_cast<std::uint32_t>(colors_.size());
    info_.pColorAttachments = colors_.data();
}

const char* Rendering::fit_area(const Attachment& attachment, const ImageDescriptor& image) {
    const Extent extent = mip_extent(image.extent, attachment.access->mips.first);
    const std::uint32_t layers = within(attachment.access->layers, image.layers)->count;
    VkExtent2D& area = info_.renderArea.extent;
    if (info_.layerCount == 0) {
        area = {extent.width, extent.height};
        info_.layerCount = layers;
    }
    const bool fits = extent == Extent{area.width, area.height} && layers == info_.layerCount;
    return fits ? nullptr : "its size or number of layers differs from that of the pass's first attachment";
}

const char* Rendering::add(const Attachment& attachment, Resource& resource) {
    const ImageDescriptor& image = resource.blueprint().image;
    if (samples_ != 0 && samples_ != image.samples) return "the pass's attachments differ in their samples";
    samples_ = image.samples;

    const VkRenderingAttachmentInfo described{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = attachment_view(resource, *attachment.access),
        .imageLayout = layout_for(attachment.access->kind, image.format.vk),
        .loadOp = attachment.load,
        .storeOp = attachment.store,
        .clearValue = std::bit_cast<VkClearValue>(attachment.access->clear_bits),
    };
    const VkImageAspectFlags aspects = aspects_of(image.format.vk);
    if (aspects == VK_IMAGE_ASPECT_COLOR_BIT) {
        colors_.push_back(described);
        return nullptr;
    }
    if (depth_stencil_.imageView) return "the pass already has a depth attachment";
    depth_stencil_ = described;
    if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) info_.pDepthAttachment = &depth_stencil_;
    if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT) info_.pStencilAttachment = &depth_stencil_;
    return nullptr;
}

const char* Rendering::add_resolve(const Attachment& attachment, Resource& resource) {
    const VkFormat format = resource.blueprint().image.format.vk;
    const std::size_t location = attachment.access->resolved_attachment;
    const bool has_source = is_color(format) ? location < colors_.size() : depth_stencil_.imageView != VK_NULL_HANDLE;
    if (!has_source || samples_ == 1) return "the pass has no multisampled attachment for it to resolve";

    VkRenderingAttachmentInfo& source = is_color(format) ? colors_[location] : depth_stencil_;
    if (source.resolveImageView) return "that attachment is already resolved; pick another with resolving()";
    const bool averages = is_color(format) && !is_integer(format);
    source.resolveMode = averages ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
    source.resolveImageView = attachment_view(resource, *attachment.access);
    source.resolveImageLayout = layout_for(AccessKind::resolve_attachment, format);
    return nullptr;
}

}  // namespace frameloom::vulkan
