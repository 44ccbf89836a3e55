#pragma once

#include <optional>

#include "vulkan/device/device_context.hpp"

namespace frameloom::vulkan {

inline constexpr VkImageCreateFlags for_other_views =
    VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;

// All that decides how an image or a buffer is created. A buffer has one mip and one layer.
struct Blueprint {
    static Blueprint of(const ImageDescriptor& descriptor, const ImageOptions& options) {
        return {true, options.shared, options.usage | descriptor.usage, descriptor.flags, descriptor};
    }
    static Blueprint of(const BufferDescriptor& descriptor, const BufferOptions& options) {
        return {false, options.shared, options.usage | descriptor.usage, descriptor.flags, {}, descriptor.size};
    }

    [[nodiscard]] bool has_address() const { return !is_image && (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT); }

    bool is_image = false;
    bool shared = false;
    VkFlags usage = 0;
    VkFlags flags = 0;
    ImageDescriptor image;
    VkDeviceSize buffer_size = 0;

    bool operator==(const Blueprint&) const = default;
};

struct BlueprintHash {
    std::size_t operator()(const Blueprint& blueprint) const;
};

// With those that its descriptor and usage imply.
VkImageCreateFlags image_flags(const DeviceContext& context, const Blueprint& blueprint);
// Whether an image that is made from it may have a view in that format.
bool allows_view(const Blueprint& blueprint, VkFormat format);

// Why the device cannot make it, as an error that names it.
std::optional<Error> find_objection(const DeviceContext& context, const Blueprint& blueprint, std::string_view name);

// Throws that objection. Creates nothing.
VkMemoryRequirements requirements_of(const DeviceContext& context, const Blueprint& blueprint, std::string_view name);

Unique<VkImage> make_image(const DeviceContext& context, const Blueprint& blueprint, std::string_view name);
Unique<VkBuffer> make_buffer(const DeviceContext& context, const Blueprint& blueprint, std::string_view name);

}  // namespace frameloom::vulkan
