#include "vulkan/resources/views.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/resources/resource.hpp"

namespace frameloom::vulkan {
namespace {

Error view_refusal(const Resource& resource, std::string_view why, ErrorCode code = ErrorCode::invalid_argument) {
    const Blueprint& blueprint = resource.blueprint();
    const std::string shape =
        blueprint.is_image ? Image::describe(blueprint.image) : Buffer::describe({blueprint.buffer_size});
    return {code, concat("a view of '", resource.name(), "' (", shape, ") ", why)};
}

VkImageViewType natural_view_type(const ImageDescriptor& image, Range layers) {
    if (image.depth > 1) return VK_IMAGE_VIEW_TYPE_3D;
    if (image.cube && layers.count == 6) return VK_IMAGE_VIEW_TYPE_CUBE;
    if (image.cube && layers.count % 6 == 0) return VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    return layers.count > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

ViewOptions completed(const Resource& resource, const ViewOptions& options) {
    const ImageDescriptor& image = resource.blueprint().image;
    const bool is_flat = options.type == VK_IMAGE_VIEW_TYPE_2D || options.type == VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    const auto mips = within(options.mips, image.mips);
    const auto layers = within(options.layers, is_flat ? drawable_layers(image, options.mips.first) : image.layers);
    if (!mips || !layers) throw view_refusal(resource, "names mips or layers that it lacks");
    return {
        .mips = *mips,
        .layers = *layers,
        .format = options.format == ImageFormat{} ? image.format : options.format,
        .type = options.type ? *options.type : natural_view_type(image, *layers),
        .aspects = options.aspects ? options.aspects : main_aspect(image.format.vk),
    };
}

bool type_fits(VkImageViewType type, const Resource& resource, const ViewOptions& view) {
    const VkImageCreateFlags flags = image_flags(resource.context(), resource.blueprint());
    const bool is_volume = resource.blueprint().image.depth > 1;
    const bool can_be_flat = !is_volume || ((flags & VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT) && view.mips.count == 1);
    const bool has_cubes = flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    switch (type) {
        case VK_IMAGE_VIEW_TYPE_2D:
            return can_be_flat && view.layers.count == 1;
        case VK_IMAGE_VIEW_TYPE_2D_ARRAY:
            return can_be_flat;
        case VK_IMAGE_VIEW_TYPE_CUBE:
            return has_cubes && view.layers.count == 6;
        case VK_IMAGE_VIEW_TYPE_CUBE_ARRAY:
            return has_cubes && view.layers.count % 6 == 0;
        default:
            return is_volume && type == VK_IMAGE_VIEW_TYPE_3D;
    }
}

// A borrowed image may have been made in ways that its descriptor does not tell.
void check_view(const Resource& resource, const ViewOptions& view) {
    if (resource.is_borrowed()) return;
    const Blueprint& blueprint = resource.blueprint();
    if (!allows_view(blueprint, view.format.vk)) {
        throw view_refusal(
            resource,
            concat(
                "cannot be in ", to_string(view.format),
                "; that needs texels of the same size, and an access with as() or VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT"));
    }
    if (!type_fits(*view.type, resource, view)) throw view_refusal(resource, "has a type that does not fit it");
    if (!is_color(view.format.vk) ? view.aspects & ~aspects_of(view.format.vk)
                                  : view.aspects & (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)) {
        throw view_refusal(resource, "names an aspect that it lacks");
    }
}

Unique<VkImageView> make_view(const Resource& resource, const ViewOptions& options) {
    const DeviceContext& context = resource.context();
    // An image with extended usage has some that this view's format lacks, and the view must disown those.
    const VkImageViewUsageCreateInfo usage{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
        .usage = allowed_usage(resource.blueprint().usage, context.format_features(options.format.vk)),
    };
    constexpr VkImageUsageFlags copying = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if ((usage.usage & ~copying) == 0) {
        throw Error(ErrorCode::invalid_argument, concat("'", resource.name(), "' has no use that needs a view in ",
                                                        to_string(options.format), "; declare such an access"));
    }
    const VkImageViewCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = &usage,
        .image = resource.image(),
        .viewType = *options.type,
        .format = options.format.vk,
        .subresourceRange = {options.aspects, options.mips.first, options.mips.count, options.layers.first,
                             options.layers.count},
    };
    auto made = Unique<VkImageView>::make(context.device, context.vk.vkCreateImageView, context.vk.vkDestroyImageView,
                                          info, concat("create a view of '", resource.name(), "'"));
    context.set_name(VK_OBJECT_TYPE_IMAGE_VIEW, made.get(), resource.name());
    return made;
}

void check_texel_view(const Resource& resource, ImageFormat format, ByteRange range) {
    const VkBufferUsageFlags usage = resource.blueprint().usage;
    VkFormatFeatureFlags needed = 0;
    if (usage & VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT) needed |= VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    if (usage & VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT) needed |= VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
    if (needed == 0) throw view_refusal(resource, "needs texel usage; declare an access with as()");

    const std::uint32_t texel = texel_block(format.vk).bytes;
    if (texel == 0 || (needed & ~resource.context().format_properties(format.vk).bufferFeatures)) {
        throw view_refusal(resource, concat("cannot be in ", to_string(format), " on this device"),
                           ErrorCode::unsupported);
    }
    const VkPhysicalDeviceLimits& limits = resource.context().properties.limits;
    if (range.offset % limits.minTexelBufferOffsetAlignment != 0 || range.size % texel != 0) {
        throw view_refusal(resource, concat("needs whole texels, from a multiple of ",
                                            limits.minTexelBufferOffsetAlignment, " bytes"));
    }
    if (range.size / texel > limits.maxTexelBufferElements) {
        throw view_refusal(resource, concat("can have at most ", limits.maxTexelBufferElements, " texels"),
                           ErrorCode::limit_exceeded);
    }
}

}  // namespace

VkImageView Views::of_image(const Resource& resource, const ViewOptions& options) {
    const ViewOptions wanted = completed(resource, options);
    for (const OfImage& known : of_image_) {
        if (known.options == wanted) return known.view.get();
    }
    check_view(resource, wanted);
    return of_image_.emplace_back(OfImage{wanted, make_view(resource, wanted)}).view.get();
}

VkBufferView Views::of_buffer(const Resource& resource, ImageFormat format, ByteRange range) {
    const auto bytes = within(range, resource.blueprint().buffer_size);
    if (!bytes) throw view_refusal(resource, "names bytes that it lacks");
    for (const OfBuffer& known : of_buffer_) {
        if (known.format == format && known.range == *bytes) return known.view.get();
    }
    check_texel_view(resource, format, *bytes);
    const VkBufferViewCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = resource.buffer(),
        .format = format.vk,
        .offset = bytes->offset,
        .range = bytes->size,
    };
    const DeviceContext& context = resource.context();
    auto made =
        Unique<VkBufferView>::make(context.device, context.vk.vkCreateBufferView, context.vk.vkDestroyBufferView, info,
                                   concat("create a view of '", resource.name(), "'"));
    return of_buffer_.emplace_back(OfBuffer{format, *bytes, std::move(made)}).view.get();
}

}  // namespace frameloom::vulkan
