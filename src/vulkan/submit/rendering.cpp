#include "vulkan/submit/rendering.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {
namespace {

VkImageView attachment_view(Resource& resource, const Access& access) {
    return resource.view(view_for(access, resource.blueprint().image));
}

void resolve_into(VkRenderingAttachmentInfo& source, VkResolveModeFlagBits mode, Resource& target,
                  const Access& access) {
    source.resolveMode = mode;
    source.resolveImageView = attachment_view(target, access);
    source.resolveImageLayout = layout_for(access, target.blueprint());
}

template <class Properties>
Properties properties_of(const DeviceContext& context, VkStructureType type) {
    Properties properties{.sType = type};
    context.physical_device.read_properties(&properties);
    return properties;
}

constexpr const char* no_source = "the pass has no multisampled attachment for it to resolve";
constexpr const char* other_format = "its format differs from that of the attachment that it resolves";
constexpr const char* resolved_twice = "that attachment is already resolved; pick another with resolving()";

}  // namespace

void Rendering::update(const BoundGraph& bound, const FramePlan& plan, const FrameStep& step) {
    const auto attachments = std::span(plan.attachments).subspan(step.attachments.first, step.attachments.count);
    const auto object_of = [&](const Attachment& attachment) { return bound.resource(attachment.resource).serial; };
    if (plan_ == plan.serial && std::ranges::equal(objects_, attachments, {}, {}, object_of)) return;
    plan_ = 0;
    describe(bound, bound.graph().pass(step.pass), attachments);
    objects_.clear();
    for (const Attachment& attachment : attachments) objects_.push_back(object_of(attachment));
    plan_ = plan.serial;
}

void Rendering::describe(const BoundGraph& bound, const PassInfo& pass, std::span<const Attachment> attachments) {
    traits_ = &bound.traits(pass.id);
    info_ = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .viewMask = traits_->view_mask};
    colors_.clear();
    color_formats_.clear();
    samples_ = 0;

    // Resolves and shading rates come second, since they may be declared before what they belong to.
    for (const bool is_second : {false, true}) {
        for (const Attachment& attachment : attachments) {
            const Access& access = *attachment.access;
            if (is_second != (access.kind >= AccessKind::resolve_attachment)) continue;
            Resource& resource = bound.resource(attachment.resource);
            const bool is_rate = access.kind == AccessKind::shading_rate;
            const char* why = is_rate ? add_shading_rate(access, resource) : fit_area(access, resource);
            if (!why && !is_rate) why = is_second ? add_resolve(access, resource) : add(attachment, resource);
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

const char* Rendering::fit_area(const Access& access, const Resource& resource) {
    const ImageDescriptor& image = resource.blueprint().image;
    const Extent extent = mip_extent(image.extent, access.mips.first);
    const std::uint32_t layers = within(access.layers, drawable_layers(image, access.mips.first))->count;
    const bool names_area = traits_->area != TexelRect{};
    const TexelRect area = names_area ? traits_->area : TexelRect{0, 0, extent};
    if (info_.layerCount == 0) {
        info_.renderArea = {{static_cast<std::int32_t>(area.x), static_cast<std::int32_t>(area.y)},
                            {area.extent.width, area.extent.height}};
        info_.layerCount = layers;
    }
    if (names_area && !area.fits(extent)) return "the render area is empty, or reaches beyond it";
    if (info_.viewMask != 0) {
        if (!resource.context().has_multiview) return "enable the feature multiview, and name it in Features::others";
        if (static_cast<std::uint32_t>(std::bit_width(info_.viewMask)) > layers)
            return "it lacks a layer for one of the views";
    }
    const bool fits = area.extent == Extent{info_.renderArea.extent.width, info_.renderArea.extent.height} &&
                      (layers == info_.layerCount || info_.viewMask != 0);
    return fits ? nullptr : "its size or number of layers differs from that of the pass's first attachment";
}

const char* Rendering::add(const Attachment& attachment, Resource& resource) {
    const Access& access = *attachment.access;
    const ImageDescriptor& image = resource.blueprint().image;
    if (samples_ != 0 && samples_ != image.samples) return "the pass's attachments differ in their samples";
    samples_ = image.samples;

    const VkRenderingAttachmentInfo described{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = attachment_view(resource, access),
        .imageLayout = layout_for(access, resource.blueprint()),
        .loadOp = attachment.load,
        .storeOp = attachment.store,
        .clearValue = std::bit_cast<VkClearValue>(access.clear_bits),
    };
    if (access.kind == AccessKind::color_attachment) {
        colors_.push_back(described);
        color_formats_.push_back(seen_format(access, image));
        const bool has_room = colors_.size() <= resource.context().properties.limits.maxColorAttachments;
        return has_room ? nullptr : "the pass has more colour attachments than the device's maxColorAttachments";
    }
    const VkImageAspectFlags aspects = access.aspects ? access.aspects : aspects_of(image.format.vk);
    const bool has_depth = aspects & VK_IMAGE_ASPECT_DEPTH_BIT;
    const bool has_stencil = aspects & VK_IMAGE_ASPECT_STENCIL_BIT;
    for (const auto& [known, is_wanted] :
         {std::pair(info_.pDepthAttachment, has_depth), {info_.pStencilAttachment, has_stencil}}) {
        if (known && (is_wanted || known->imageView != described.imageView))
            return "the pass already has a depth attachment";
    }
    if (has_depth) info_.pDepthAttachment = &(depth_ = described);
    if (has_stencil) info_.pStencilAttachment = &(stencil_ = described);
    depth_format_ = image.format;
    return nullptr;
}

const char* Rendering::add_resolve(const Access& access, Resource& resource) {
    const ImageFormat format = seen_format(access, resource.blueprint().image);
    if (samples_ <= 1) return no_source;
    if (!is_color(format.vk)) return add_depth_resolve(access, resource);

    const std::size_t location = access.resolved_attachment;
    if (location >= colors_.size()) return no_source;
    if (colors_[location].resolveImageView) return resolved_twice;
    const auto mode = is_integer(format.vk) ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT : VK_RESOLVE_MODE_AVERAGE_BIT;
    resolve_into(colors_[location], mode, resource, access);
    return format == color_formats_[location] ? nullptr : other_format;
}

const char* Rendering::add_depth_resolve(const Access& access, Resource& resource) {
    if (!info_.pDepthAttachment && !info_.pStencilAttachment) return no_source;
    if ((info_.pDepthAttachment ? depth_ : stencil_).resolveImageView) return resolved_twice;
    if (access.aspects) return "depth and stencil are resolved together";

    auto depth_mode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
    auto stencil_mode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
    if (access.resolve_mode > VK_RESOLVE_MODE_SAMPLE_ZERO_BIT) {
        const auto offer = properties_of<VkPhysicalDeviceDepthStencilResolveProperties>(
            resource.context(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_STENCIL_RESOLVE_PROPERTIES);
        depth_mode = static_cast<VkResolveModeFlagBits>(access.resolve_mode);
        if (!offer.independentResolve) stencil_mode = depth_mode;
        if (!(offer.supportedDepthResolveModes & depth_mode) ||
            (info_.pStencilAttachment && !(offer.supportedStencilResolveModes & stencil_mode))) {
            return "the device does not offer that resolve mode for it";
        }
    }
    resolve_into(depth_, depth_mode, resource, access);
    resolve_into(stencil_, stencil_mode, resource, access);
    return resource.blueprint().image.format == depth_format_ ? nullptr : other_format;
}

const char* Rendering::add_shading_rate(const Access& access, Resource& resource) {
    if (info_.layerCount == 0) return "a shading rate needs a colour or depth attachment";
    if (info_.pNext) return "the pass already has a shading rate";
    const auto offer = properties_of<VkPhysicalDeviceFragmentShadingRatePropertiesKHR>(
        resource.context(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_PROPERTIES_KHR);
    const auto [width, height] = access.area.extent;
    const auto allows = [&](std::uint32_t side, std::uint32_t VkExtent2D::*which) {
        return std::has_single_bit(side) && side >= offer.minFragmentShadingRateAttachmentTexelSize.*which &&
               side <= offer.maxFragmentShadingRateAttachmentTexelSize.*which;
    };
    if (!allows(width, &VkExtent2D::width) || !allows(height, &VkExtent2D::height) ||
        std::max(width / height, height / width) > offer.maxFragmentShadingRateAttachmentTexelSizeAspectRatio) {
        return "the device does not offer that size of texel for a shading rate";
    }
    const Extent texels = mip_extent(resource.blueprint().image.extent, access.mips.first);
    const auto& [corner, size] = info_.renderArea;
    if (std::uint64_t{texels.width} * width < corner.x + size.width ||
        std::uint64_t{texels.height} * height < corner.y + size.height) {
        return "it has too few texels to cover the render area";
    }
    shading_rate_ = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR,
        .imageView = attachment_view(resource, access),
        .imageLayout = rule_of(AccessKind::shading_rate).layout,
        .shadingRateAttachmentTexelSize = {width, height},
    };
    info_.pNext = &shading_rate_;
    return nullptr;
}

}  // namespace frameloom::vulkan
