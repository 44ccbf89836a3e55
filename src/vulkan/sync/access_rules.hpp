#pragma once

#include <string_view>

#include "vulkan/resources/blueprint.hpp"
#include "vulkan/sync/tracked_state.hpp"

namespace frameloom::vulkan {

// What Vulkan has to say about one kind of access.
struct AccessRule {
    std::string_view name;
    Scope scope;           // With no stages, those of the pass's shaders.
    VkImageLayout layout;  // Undefined if images cannot be used so.
    VkImageUsageFlags image_usage;
    VkBufferUsageFlags buffer_usage;
    bool on_buffers;

    [[nodiscard]] bool writes() const { return scope.access & write_accesses; }
};

const AccessRule& rule_of(AccessKind kind);

constexpr bool is_attachment(AccessKind kind) {
    return kind <= AccessKind::resolve_attachment;
}

constexpr ImageFormat seen_format(const Access& access, const ImageDescriptor& image) {
    return access.format == ImageFormat{} ? image.format : access.format;
}

// Whether the access names a format that is not the image's.
constexpr bool is_reinterpreted(const Access& access, const ImageDescriptor& image) {
    return seen_format(access, image) != image.format;
}

constexpr bool is_storage(AccessKind kind) {
    return kind >= AccessKind::storage_read && kind <= AccessKind::storage_read_write;
}

VkImageLayout layout_for(const Access& access, const Blueprint& blueprint);
VkFlags usage_for(const Access& access, const Blueprint& blueprint);
// The part of an image that an access names, as its shader or attachment sees it.
ViewOptions view_for(const Access& access, const ImageDescriptor& image);

// The stages that a logical queue may use, whatever it is folded onto.
VkPipelineStageFlags2 stages_allowed_on(QueueId logical_queue);

// What `render_manually` and `split_recording` set in `PassInfo::backend_flags`.
inline constexpr std::uint32_t renders_manually = 1;
inline constexpr std::uint32_t part_count_shift = 8;
inline constexpr std::uint32_t max_parts = 255;

constexpr std::uint32_t part_count(const PassInfo& pass) {
    return std::max((pass.backend_flags >> part_count_shift) & max_parts, 1U);
}

// What a pass's accesses say of it as a whole.
struct PassTraits {
    VkPipelineStageFlags2 shader_stages = 0;  // What an access that names none means.
    VkPipelineStageFlags2 trace_stages = 0;   // The same for an acceleration structure.
    TexelRect area;                           // Empty if no attachment names one.
    std::uint32_t view_mask = 0;
    std::uint32_t backend_flags = 0;
};

// Throws `invalid_argument` for an unknown queue, and for attachments that name different areas or views.
PassTraits traits_of(const PassInfo& pass, const DeviceContext& context);

Scope scope_for(const Access& access, const Blueprint& blueprint, const PassInfo& pass, const PassTraits& traits);

// For `strict`: why the clear value is of the wrong type for the format, or null.
const char* misfit_of_clear(const Access& access, VkFormat format);

// Whether it needs nothing of the subresources that it names. An attachment may reach only a part of them.
bool discards_all(const Access& access, const ImageDescriptor& image, const PassTraits& traits);

}  // namespace frameloom::vulkan
