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

VkImageLayout layout_for(AccessKind kind, VkFormat format);
VkFlags usage_for(AccessKind kind, const Blueprint& blueprint);

// The stages that a logical queue may use, whatever it is folded onto.
VkPipelineStageFlags2 stages_allowed_on(QueueId logical_queue);

// The bit of `PassInfo::backend_flags` that `render_manually` sets.
inline constexpr std::uint32_t renders_manually = 1;

// What an access that names no shader stages means in this pass.
VkPipelineStageFlags2 default_shader_stages(const PassInfo& pass);

// The stages and accesses of a use, given its pass's default shader stages.
Scope scope_for(const Access& access, const Blueprint& blueprint, const PassInfo& pass,
                VkPipelineStageFlags2 shader_stages);

// Null if none was declared, or the resource is of a type of the host's own.
inline const Access* access_of(const Use& use) {
    return use.is<Image>() ? use.access<Image>() : use.access<Buffer>();
}

}  // namespace frameloom::vulkan
