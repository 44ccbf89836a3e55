#include "vulkan/sync/access_rules.hpp"

#include <algorithm>

#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {
namespace {

constexpr Scope color_output{VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                             VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
constexpr VkPipelineStageFlags2 depth_tests =
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;
constexpr VkPipelineStageFlags2 drawing_shaders =
    VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;

constexpr AccessRule on_images(std::string_view name, Scope scope, VkImageLayout layout, VkImageUsageFlags usage) {
    return {name, scope, layout, usage, 0, false};
}

constexpr AccessRule on_buffers(std::string_view name, Scope scope, VkBufferUsageFlags usage) {
    return {name, scope, VK_IMAGE_LAYOUT_UNDEFINED, 0, usage, true};
}

constexpr AccessRule storage_rule(std::string_view name, VkAccessFlags2 access) {
    return {name, {0, access}, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_USAGE_STORAGE_BIT, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
            true};
}

// In the order of AccessKind.
constexpr std::array access_rules{
    on_images("color_attachment", color_output, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
    on_images(
        "depth_attachment",
        {depth_tests, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT},
        VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
    on_images("depth_read", {depth_tests, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT},
              VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
    on_images("resolve_attachment", {color_output.stages, VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT},
              VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
    on_images("sampled", {0, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT}, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
              VK_IMAGE_USAGE_SAMPLED_BIT),
    storage_rule("storage_read", VK_ACCESS_2_SHADER_STORAGE_READ_BIT),
    storage_rule("storage_write", VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT),
    storage_rule("storage_read_write", VK_ACCESS_2_SHADER_STORAGE_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT),
    on_buffers("uniform", {0, VK_ACCESS_2_UNIFORM_READ_BIT}, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT),
    on_buffers("vertex", {VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT, VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT},
               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
    on_buffers("index", {VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT, VK_ACCESS_2_INDEX_READ_BIT},
               VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
    on_buffers("indirect", {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT},
               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT),
    AccessRule{"transfer_read",
               {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT},
               VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
               VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
               true},
    AccessRule{"transfer_write",
               {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT},
               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
               VK_IMAGE_USAGE_TRANSFER_DST_BIT,
               VK_BUFFER_USAGE_TRANSFER_DST_BIT,
               true},
    on_buffers("host_read", {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT}, 0),
    on_images("present", {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, 0}, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, 0),
};
static_assert(access_rules.size() == index_of(AccessKind::present) + 1);

// A depth image has one layout for being sampled and tested against, and is resolved to as a depth attachment.
AccessKind kind_for_format(AccessKind kind, VkFormat format) {
    if (kind == AccessKind::sampled && !is_color(format)) return AccessKind::depth_read;
    if (kind == AccessKind::resolve_attachment && !is_color(format)) return AccessKind::depth_attachment;
    return kind;
}

}  // namespace

const AccessRule& rule_of(AccessKind kind) {
    return access_rules.at(index_of(kind));
}

VkImageLayout layout_for(AccessKind kind, VkFormat format) {
    return rule_of(kind_for_format(kind, format)).layout;
}

VkFlags usage_for(AccessKind kind, const Blueprint& blueprint) {
    if (!blueprint.is_image) return rule_of(kind).buffer_usage;
    return rule_of(is_attachment(kind) ? kind_for_format(kind, blueprint.image.format.vk) : kind).image_usage;
}

VkPipelineStageFlags2 stages_allowed_on(QueueId logical_queue) {
    constexpr VkPipelineStageFlags2 anywhere =
        VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT | VK_PIPELINE_STAGE_2_HOST_BIT;
    if (logical_queue == queue::graphics) return ~VkPipelineStageFlags2{0};
    if (logical_queue != queue::compute) return anywhere;
    return anywhere | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT;
}

void render_manually(PassBuilder& pass) {
    pass.add_backend_flags(renders_manually);
}

VkPipelineStageFlags2 default_shader_stages(const PassInfo& pass) {
    if (pass.kind == PassKind::finalize || (pass.backend_flags & renders_manually)) {
        return drawing_shaders | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    }
    const bool draws = std::any_of(pass.uses.begin(), pass.uses.end(), [](const Use& use) {
        const Access* access = use.access<Image>();
        return access && is_attachment(access->kind);
    });
    return draws ? drawing_shaders : VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
}

Scope scope_for(const Access& access, const Blueprint& blueprint, const PassInfo& pass,
                VkPipelineStageFlags2 shader_stages) {
    Scope scope = rule_of(access.kind).scope;
    if (!scope.stages) scope.stages = access.stages ? access.stages : shader_stages;

    // Vulkan counts both ends of a depth resolve as colour output.
    if (is_attachment(access.kind) && !is_color(blueprint.image.format.vk)) {
        if (access.kind == AccessKind::resolve_attachment) scope |= rule_of(AccessKind::depth_attachment).scope;
        if (blueprint.image.samples > 1) scope |= {color_output.stages, VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT};
    }
    // A final state is for whoever comes next, whose stages this queue may be unable to name.
    if (pass.kind == PassKind::finalize && (scope.stages & ~stages_allowed_on(pass.logical_queue))) {
        const VkAccessFlags2 writing = scope.access & write_accesses ? VK_ACCESS_2_MEMORY_WRITE_BIT : 0;
        return {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_MEMORY_READ_BIT | writing};
    }
    return scope;
}

}  // namespace frameloom::vulkan
