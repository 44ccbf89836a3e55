#include "vulkan/resources/blueprint.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {
namespace {

template <class CreateInfo>
void set_sharing(CreateInfo& info, const DeviceContext& context, const Blueprint& blueprint) {
    const auto& families = context.queues.distinct_families;
    if (!blueprint.shared || families.size() < 2) return;
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = static_cast<std::uint32_t>(families.size());
    info.pQueueFamilyIndices = families.data();
}

bool is_stored_through_view(const Blueprint& blueprint) {
    return (blueprint.usage & VK_IMAGE_USAGE_STORAGE_BIT) && is_stored_through_another(blueprint.image.format.vk);
}

std::array<VkFormat, 3> storage_view_formats(VkFormat format) {
    return {format, without_srgb(format), VK_FORMAT_R8G8B8A8_UNORM};
}

// A VkImageCreateInfo with what it points to.
struct ImageCreation {
    ImageCreation(const DeviceContext& context, const Blueprint& blueprint) {
        const ImageDescriptor& image = blueprint.image;
        info = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .flags = image_flags(context, blueprint),
            .imageType = image.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
            .format = image.format.vk,
            .extent = {image.extent.width, image.extent.height, image.depth},
            .mipLevels = image.mips,
            .arrayLayers = image.layers,
            .samples = static_cast<VkSampleCountFlagBits>(image.samples),
            .tiling = VK_IMAGE_TILING_OPTIMAL,
            .usage = blueprint.usage,
        };
        set_sharing(info, context, blueprint);
        if (is_stored_through_view(blueprint) && !(blueprint.flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT)) list_views();
    }
    ImageCreation(const ImageCreation&) = delete;
    ImageCreation& operator=(const ImageCreation&) = delete;

    // Listing the views' formats lets a driver keep the image compressed.
    void list_views() {
        view_formats = storage_view_formats(info.format);
        const auto count = std::unique(view_formats.begin(), view_formats.end()) - view_formats.begin();
        format_list = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO,
            .viewFormatCount = static_cast<std::uint32_t>(count),
            .pViewFormats = view_formats.data(),
        };
        info.pNext = &format_list;
    }

    VkImageCreateInfo info{};
    std::array<VkFormat, 3> view_formats{};
    VkImageFormatListCreateInfo format_list{};
};

VkBufferCreateInfo buffer_creation(const DeviceContext& context, const Blueprint& blueprint) {
    VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .flags = blueprint.flags,
        .size = blueprint.buffer_size,
        .usage = blueprint.usage,
    };
    set_sharing(info, context, blueprint);
    return info;
}

// What no device accepts, or null.
const char* malformation(const ImageDescriptor& image) {
    const auto [width, height] = image.extent;
    if (width == 0 || height == 0 || image.depth == 0 || image.layers == 0) return "it has no texels";
    if (image.format.vk == VK_FORMAT_UNDEFINED) return "it has no format";
    if (image.mips == 0 || image.mips > full_mip_count({std::max(width, height), image.depth})) {
        return "its size does not have that many mips";
    }
    if (!std::has_single_bit(image.samples) || image.samples > 64) return "samples must be a power of two up to 64";
    if (image.depth > 1 && image.layers > 1) return "a 3D image has one layer";
    if (image.cube && (width != height || image.layers % 6 != 0)) return "a cube is square, with six layers to each";
    if (image.samples > 1 && (image.mips > 1 || image.depth > 1 || image.cube)) {
        return "a multisampled image has one mip, and is neither 3D nor a cube";
    }
    return nullptr;
}

std::string usage_names(VkImageUsageFlags usage) {
    constexpr std::array names{"copying from", "copying to", "sampling", "storage", "drawing to", "depth testing"};
    std::string text;
    for (std::size_t bit = 0; bit < names.size(); ++bit) {
        if ((usage >> bit) & 1U) text += concat(text.empty() ? "" : " and ", names[bit]);
    }
    return text.empty() ? "that use of" : text;
}

std::optional<Error> image_objection(const DeviceContext& context, const Blueprint& blueprint, std::string_view name) {
    const ImageDescriptor& image = blueprint.image;
    const auto objection = [&](ErrorCode code, std::string_view why) {
        return Error(code, concat("cannot create image '", name, "' (", Image::describe(image), "): ", why));
    };
    if (const char* why = malformation(image)) return objection(ErrorCode::invalid_argument, why);

    const ImageCreation creation(context, blueprint);
    const VkImageCreateInfo& info = creation.info;
    VkFormatFeatureFlags features = context.format_features(info.format);
    if (is_stored_through_view(blueprint)) features |= VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
    if (blueprint.flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) features = ~0U;  // Each access is checked instead.
    if (const VkImageUsageFlags lacking = info.usage & ~allowed_usage(info.usage, features)) {
        return objection(ErrorCode::unsupported,
                         concat("the device does not allow ", usage_names(lacking), " this format; choose another"));
    }

    VkImageFormatProperties limits{};
    if (context.vk.vkGetPhysicalDeviceImageFormatProperties(context.handles.physical_device, info.format,
                                                            info.imageType, info.tiling, info.usage, info.flags,
                                                            &limits) != VK_SUCCESS) {
        return objection(ErrorCode::unsupported, "the device does not offer this format for such an image");
    }
    if (!(limits.sampleCounts & image.samples)) {
        return objection(ErrorCode::unsupported, "the device does not offer that many samples for it");
    }
    if (image.samples > 1 && image.layers > 1 && !context.has_multisampled_arrays) {
        return objection(ErrorCode::unsupported, "the feature multisampleArrayImage is not enabled on this device");
    }
    const auto [width, height, depth] = limits.maxExtent;
    if (image.extent.width > width || image.extent.height > height || image.depth > depth ||
        image.layers > limits.maxArrayLayers || image.mips > limits.maxMipLevels) {
        return objection(ErrorCode::limit_exceeded, concat("the device's largest is ", width, "x", height, "x", depth,
                                                           " with ", limits.maxArrayLayers, " layers"));
    }
    return std::nullopt;
}

}  // namespace

std::size_t BlueprintHash::operator()(const Blueprint& blueprint) const {
    const ImageDescriptor& image = blueprint.image;
    std::uint64_t hash = blueprint.buffer_size;
    for (const std::uint32_t part : {image.extent.width, image.extent.height, blueprint.usage, image.mips,
                                     static_cast<std::uint32_t>(image.format.vk)}) {
        hash = hash * 1000003 + part;
    }
    return static_cast<std::size_t>(hash);
}

VkImageCreateFlags image_flags(const DeviceContext& context, const Blueprint& blueprint) {
    VkImageCreateFlags flags = blueprint.flags;
    if (blueprint.image.cube) flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (is_stored_through_view(blueprint)) flags |= for_other_views;
    if (blueprint.image.depth > 1 && (blueprint.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) &&
        context.has_slice_views) {
        flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    }
    return flags;
}

bool allows_view(const Blueprint& blueprint, VkFormat format) {
    const VkFormat own = blueprint.image.format.vk;
    if (format == own) return true;
    if (blueprint.flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) return can_be_seen_as(own, format);
    return is_stored_through_view(blueprint) && std::ranges::count(storage_view_formats(own), format) > 0;
}

std::optional<Error> find_objection(const DeviceContext& context, const Blueprint& blueprint, std::string_view name) {
    const auto objection = [&](ErrorCode code, std::string_view why) {
        return Error(code, concat("cannot create '", name, "': ", why));
    };
    if (blueprint.usage == 0) return objection(ErrorCode::invalid_argument, "it has no usage flags");
    for (const ExtensionStages& known : extension_stages) {
        const VkFlags its_usage = blueprint.is_image ? known.image_usage : known.buffer_usage;
        if (!(known.stages & context.absent_stages) || !(blueprint.usage & its_usage)) continue;
        return objection(ErrorCode::unsupported, concat("its use needs ", known.extension));
    }
    if (blueprint.is_image) return image_objection(context, blueprint, name);

    constexpr VkDeviceSize max_buffer_size = VkDeviceSize{1} << 40;
    if (blueprint.buffer_size == 0) return objection(ErrorCode::invalid_argument, "a buffer needs at least one byte");
    if (blueprint.buffer_size > max_buffer_size) return objection(ErrorCode::limit_exceeded, "it is over a tebibyte");
    return std::nullopt;
}

VkMemoryRequirements requirements_of(const DeviceContext& context, const Blueprint& blueprint, std::string_view name) {
    if (const auto objection = find_objection(context, blueprint, name)) throw Error(*objection);
    // These three have the same bits for images and buffers.
    constexpr VkFlags sparse =
        VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT | VK_IMAGE_CREATE_SPARSE_ALIASED_BIT;
    const VkFlags bound_otherwise = blueprint.is_image ? VK_IMAGE_CREATE_PROTECTED_BIT | VK_IMAGE_CREATE_DISJOINT_BIT
                                                       : VkFlags{VK_BUFFER_CREATE_PROTECTED_BIT};
    if (blueprint.flags & (sparse | bound_otherwise)) {
        throw Error(ErrorCode::invalid_argument,
                    concat("cannot create '", name,
                           "': it is sparse, protected or disjoint; create it yourself and borrow it"));
    }

    VkMemoryRequirements2 result{.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    if (blueprint.is_image) {
        const ImageCreation creation(context, blueprint);
        const VkDeviceImageMemoryRequirements query{
            .sType = VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS,
            .pCreateInfo = &creation.info,
        };
        context.vk.vkGetDeviceImageMemoryRequirements(context.device, &query, &result);
    } else {
        const VkBufferCreateInfo info = buffer_creation(context, blueprint);
        const VkDeviceBufferMemoryRequirements query{
            .sType = VK_STRUCTURE_TYPE_DEVICE_BUFFER_MEMORY_REQUIREMENTS,
            .pCreateInfo = &info,
        };
        context.vk.vkGetDeviceBufferMemoryRequirements(context.device, &query, &result);
    }
    if (result.memoryRequirements.size == 0) {
        throw Error(ErrorCode::limit_exceeded, concat("cannot create '", name, "': it is too large for the device"));
    }
    // No device asks more of a build's scratch memory, a binding table or an acceleration structure.
    VkDeviceSize& alignment = result.memoryRequirements.alignment;
    if (blueprint.has_address()) alignment = std::max<VkDeviceSize>(alignment, 256);
    return result.memoryRequirements;
}

Unique<VkImage> make_image(const DeviceContext& context, const Blueprint& blueprint, std::string_view name) {
    return Unique<VkImage>::make(context.device, context.vk.vkCreateImage, context.vk.vkDestroyImage,
                                 ImageCreation(context, blueprint).info, concat("create image '", name, "'"));
}

Unique<VkBuffer> make_buffer(const DeviceContext& context, const Blueprint& blueprint, std::string_view name) {
    return Unique<VkBuffer>::make(context.device, context.vk.vkCreateBuffer, context.vk.vkDestroyBuffer,
                                  buffer_creation(context, blueprint), concat("create buffer '", name, "'"));
}

}  // namespace frameloom::vulkan
