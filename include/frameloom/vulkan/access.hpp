#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <vulkan/vulkan_core.h>

#include "frameloom/core/extent.hpp"
#include "frameloom/vulkan/image_format.hpp"

namespace frameloom::vulkan {

/// What a pass does with an image or a buffer. The constants in `access` describe each. Later releases may add kinds.
enum class AccessKind : std::uint8_t {
    color_attachment,
    depth_attachment,
    depth_read,
    resolve_attachment,
    sampled,
    storage_read,
    storage_write,
    storage_read_write,
    uniform,
    vertex,
    index,
    indirect,
    transfer_read,
    transfer_write,
    host_read,
    present,
    acceleration_input,
    acceleration_scratch,
    acceleration_build,
    acceleration_trace,
    shader_binding_table,
    shading_rate,
    conditional,
    release,
    custom,
};

/// Consecutive mips or layers.
struct Range {
    static constexpr std::uint32_t remaining = UINT32_MAX;

    std::uint32_t first = 0;
    std::uint32_t count = remaining;

    bool operator==(const Range&) const = default;
};

/// Consecutive bytes of a buffer.
struct ByteRange {
    VkDeviceSize offset = 0;
    VkDeviceSize size = VK_WHOLE_SIZE;

    bool operator==(const ByteRange&) const = default;
};

/// An access in Vulkan's own terms, for `access::custom`.
struct CustomAccess {
    VkPipelineStageFlags2 stages = 0;
    VkAccessFlags2 access = 0;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;  ///< An image needs one.
    VkFlags usage = 0;                                 ///< The image or buffer usage that it needs.
};

/// How a pass uses a resource. Barriers, layouts, usage flags and load and store operations all follow from it.
/// Start from a constant in `access` and refine it, as in `access::sampled.mip(2).in(stages)`.
struct Access {
private:
    template <class Field>
    [[nodiscard]] constexpr Access with(Field Access::*field, Field value) const {
        Access changed = *this;
        changed.*field = value;
        return changed;
    }

public:
    AccessKind kind = AccessKind::sampled;
    bool discards = false;
    bool clears = false;
    std::uint8_t resolved_attachment = 0;
    Range mips{};
    Range layers{};
    VkPipelineStageFlags2 stages = 0;
    std::array<std::uint32_t, 4> clear_bits{};  ///< The bits of a `VkClearValue`.

    // The functions below and in `access` set these.
    ByteRange byte_range{};
    TexelRect area{};  ///< To render to. For a shading rate, what one of its texels covers.
    VkAccessFlags2 custom_access = 0;
    VkImageLayout custom_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkFlags custom_usage = 0;
    ImageFormat format{};
    std::uint32_t view_mask = 0;
    std::uint32_t receiving_family = VK_QUEUE_FAMILY_IGNORED;
    std::uint8_t aspects = 0;
    std::uint8_t resolve_mode = 0;
    bool clears_to_floats = false;

    /// Only these mips or layers. The others keep their state, and the same pass may use them in another way.
    /// The layers of a 3D image's attachment are its slices, which share the state of their mip.
    [[nodiscard]] constexpr Access mip(std::uint32_t first, std::uint32_t count = 1) const {
        return with(&Access::mips, Range{first, count});
    }
    [[nodiscard]] constexpr Access layer(std::uint32_t first, std::uint32_t count = 1) const {
        return with(&Access::layers, Range{first, count});
    }

    /// Only these bytes of a buffer. The others keep their state.
    [[nodiscard]] constexpr Access bytes(VkDeviceSize offset, VkDeviceSize size = VK_WHOLE_SIZE) const {
        return with(&Access::byte_range, ByteRange{offset, size});
    }
    /// Only the depth, or only the stencil, of an image with both. Needs the feature "separateDepthStencilLayouts".
    [[nodiscard]] constexpr Access depth_only() const {
        return with(&Access::aspects, std::uint8_t{VK_IMAGE_ASPECT_DEPTH_BIT});
    }
    [[nodiscard]] constexpr Access stencil_only() const {
        return with(&Access::aspects, std::uint8_t{VK_IMAGE_ASPECT_STENCIL_BIT});
    }

    /// An image seen in another format with texels of the same size, or a sampled or storage buffer seen as texels.
    [[nodiscard]] constexpr Access as(ImageFormat seen) const { return with(&Access::format, seen); }

    /// The shader stages of a sampled, storage, uniform or trace access. By default they are those that draw in a
    /// pass with attachments (and compute too if it renders by itself), and the compute stage in any other. Ray
    /// tracing is among them if the pass declares a shader binding table.
    [[nodiscard]] constexpr Access in(VkPipelineStageFlags2 shader_stages) const {
        return with(&Access::stages, shader_stages);
    }

    /// A write that needs nothing of the old content, which is then neither loaded nor handed over between families.
    [[nodiscard]] constexpr Access discarding() const { return with(&Access::discards, true); }

    /// An attachment that is cleared when rendering begins.
    [[nodiscard]] constexpr Access cleared_to_integers(std::array<std::uint32_t, 4> color) const {
        return discarding().with(&Access::clears, true).with(&Access::clear_bits, color);
    }
    [[nodiscard]] constexpr Access cleared(std::array<float, 4> color) const {
        return cleared_to_integers(std::bit_cast<std::array<std::uint32_t, 4>>(color))
            .with(&Access::clears_to_floats, true);
    }
    [[nodiscard]] constexpr Access cleared_to_depth(float depth, std::uint32_t stencil = 0) const {
        return cleared_to_integers({std::bit_cast<std::uint32_t>(depth), stencil});
    }

    /// Which colour attachment a resolve attachment receives; the first by default.
    [[nodiscard]] constexpr Access resolving(std::uint8_t location) const {
        return with(&Access::resolved_attachment, location);
    }

    /// How a depth resolve picks from the samples; it takes the first by default.
    [[nodiscard]] constexpr Access resolving_by(VkResolveModeFlagBits mode) const {
        return with(&Access::resolve_mode, static_cast<std::uint8_t>(mode));
    }

    /// On any one attachment: the pass renders, clears and discards only there. Its attachments may then differ in
    /// size.
    [[nodiscard]] constexpr Access within(TexelRect render_area) const { return with(&Access::area, render_area); }
    /// On any one attachment: the pass renders a view to each layer in the mask. Needs the feature "multiview".
    [[nodiscard]] constexpr Access views(std::uint32_t mask) const { return with(&Access::view_mask, mask); }

    bool operator==(const Access&) const = default;
};

namespace access {

/// Drawn to, at the first mip of its range. Locations follow the order in which the pass declares them.
inline constexpr Access color_attachment{AccessKind::color_attachment};
/// Depth, stencil or both, tested and written.
inline constexpr Access depth_attachment{AccessKind::depth_attachment};
/// Depth, stencil or both, tested but not written. The pass may sample it too.
inline constexpr Access depth_read{AccessKind::depth_read};
/// Receives a multisampled attachment: the depth attachment if it has a depth format, else a colour attachment.
inline constexpr Access resolve_attachment{AccessKind::resolve_attachment};
/// An image read through a sampler.
inline constexpr Access sampled{AccessKind::sampled};
/// A storage image or buffer.
inline constexpr Access storage_read{AccessKind::storage_read};
inline constexpr Access storage_write{AccessKind::storage_write};
inline constexpr Access storage_read_write{AccessKind::storage_read_write};
/// A buffer of uniforms, vertices, indices or indirect arguments.
inline constexpr Access uniform{AccessKind::uniform};
inline constexpr Access vertex{AccessKind::vertex};
inline constexpr Access index{AccessKind::index};
inline constexpr Access indirect{AccessKind::indirect};
/// The source or the destination of a copy, blit, fill or clear.
inline constexpr Access transfer_read{AccessKind::transfer_read};
inline constexpr Access transfer_write{AccessKind::transfer_write};
/// For `finalize`: the host reads the buffer once the frame has finished.
inline constexpr Access host_read{AccessKind::host_read};
/// For `finalize`: the image goes to the swapchain, from the queue that last wrote it.
inline constexpr Access present{AccessKind::present};

/// The vertices, indices, transforms or instances that an acceleration structure is built from.
inline constexpr Access acceleration_input{AccessKind::acceleration_input};
/// The scratch memory of a build.
inline constexpr Access acceleration_scratch{AccessKind::acceleration_scratch};
/// The buffer of a structure that is built, updated or copied to.
inline constexpr Access acceleration_build{AccessKind::acceleration_build};
/// The buffer of a structure that shaders trace. Declare the bottom-level ones too.
inline constexpr Access acceleration_trace{AccessKind::acceleration_trace};
/// The buffer of a structure that a build or a copy reads, as a top-level build reads the bottom level.
inline constexpr Access acceleration_source =
    acceleration_trace.in(VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR);
inline constexpr Access shader_binding_table{AccessKind::shader_binding_table};
/// The predicate of conditional rendering.
inline constexpr Access conditional{AccessKind::conditional};

/// The pass's shading-rate attachment, each texel of which covers that many pixels.
[[nodiscard]] constexpr Access shading_rate(Extent texel) {
    return {.kind = AccessKind::shading_rate, .area = {.extent = texel}};
}

/// For `finalize`: the resource goes to `VK_QUEUE_FAMILY_EXTERNAL` or `VK_QUEUE_FAMILY_FOREIGN_EXT`, an image in that
/// layout. Its next use takes it back.
[[nodiscard]] constexpr Access release_to(std::uint32_t family, VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL) {
    return {.kind = AccessKind::release, .custom_layout = layout, .receiving_family = family};
}

/// Any other use. It gets barriers and usage flags, and is never an attachment of the pass.
[[nodiscard]] constexpr Access custom(const CustomAccess& own) {
    return {
        .kind = AccessKind::custom,
        .stages = own.stages,
        .custom_access = own.access,
        .custom_layout = own.layout,
        .custom_usage = own.usage,
    };
}

}  // namespace access
}  // namespace frameloom::vulkan
