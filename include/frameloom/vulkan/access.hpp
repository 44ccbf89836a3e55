#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <vulkan/vulkan_core.h>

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
};

/// Consecutive mips or layers.
struct Range {
    static constexpr std::uint32_t remaining = UINT32_MAX;

    std::uint32_t first = 0;
    std::uint32_t count = remaining;

    bool operator==(const Range&) const = default;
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

    /// Only these mips or layers. The others keep their state, and the same pass may use them in another way.
    [[nodiscard]] constexpr Access mip(std::uint32_t first, std::uint32_t count = 1) const {
        return with(&Access::mips, Range{first, count});
    }
    [[nodiscard]] constexpr Access layer(std::uint32_t first, std::uint32_t count = 1) const {
        return with(&Access::layers, Range{first, count});
    }

    /// The shader stages of a sampled, storage or uniform access. By default they are the vertex and fragment stages
    /// in a pass with attachments (and compute too if it renders by itself), and the compute stage in any other.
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
        return cleared_to_integers(std::bit_cast<std::array<std::uint32_t, 4>>(color));
    }
    [[nodiscard]] constexpr Access cleared_to_depth(float depth, std::uint32_t stencil = 0) const {
        return cleared_to_integers({std::bit_cast<std::uint32_t>(depth), stencil});
    }

    /// Which colour attachment a resolve attachment receives; the first by default.
    [[nodiscard]] constexpr Access resolving(std::uint8_t location) const {
        return with(&Access::resolved_attachment, location);
    }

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

}  // namespace access
}  // namespace frameloom::vulkan
