#include "vulkan/sync/access_rules.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/resources/resource.hpp"

namespace frameloom::vulkan {
namespace {

constexpr Scope color_output{VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                             VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
constexpr VkPipelineStageFlags2 depth_tests =
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;
constexpr VkPipelineStageFlags2 drawing_shaders =
    VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
constexpr VkPipelineStageFlags2 building = VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
constexpr VkPipelineStageFlags2 tracing = VK_PIPELINE_STAGE_2_RAY_TRACING_SHADER_BIT_KHR;
constexpr Scope build_output{
    building, VK_ACCESS_2_ACCELERATION_STRUCTURE_READ_BIT_KHR | VK_ACCESS_2_ACCELERATION_STRUCTURE_WRITE_BIT_KHR};
constexpr VkBufferUsageFlags addressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
constexpr VkBufferUsageFlags holds_structure = VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;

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
    on_buffers("acceleration_input", {building, VK_ACCESS_2_SHADER_READ_BIT},
               VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR | addressed),
    on_buffers("acceleration_scratch", build_output, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | addressed),
    on_buffers("acceleration_build", build_output, holds_structure | addressed),
    on_buffers("acceleration_trace", {0, VK_ACCESS_2_ACCELERATION_STRUCTURE_READ_BIT_KHR}, holds_structure | addressed),
    // The access that is meant for tables needs a further extension, and this one includes it.
    on_buffers("shader_binding_table", {tracing, VK_ACCESS_2_SHADER_READ_BIT},
               VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | addressed),
    on_images("shading_rate",
              {VK_PIPELINE_STAGE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
               VK_ACCESS_2_FRAGMENT_SHADING_RATE_ATTACHMENT_READ_BIT_KHR},
              VK_IMAGE_LAYOUT_FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR,
              VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR),
    on_buffers("conditional",
               {VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT, VK_ACCESS_2_CONDITIONAL_RENDERING_READ_BIT_EXT},
               VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT),
    // The last two bring their own layout, and the very last its own scope and usage.
    on_buffers("release",
               {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT}, 0),
    on_buffers("custom", {}, 0),
};
static_assert(access_rules.size() == index_of(AccessKind::custom) + 1);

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

VkImageLayout layout_for(const Access& access, const Blueprint& blueprint) {
    if (!blueprint.is_image) return VK_IMAGE_LAYOUT_UNDEFINED;
    if (access.kind >= AccessKind::release) return access.custom_layout;
    // Only an image that can be tested against may be in a layout for depth.
    const bool is_tested = blueprint.usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return rule_of(is_tested ? kind_for_format(access.kind, blueprint.image.format.vk) : access.kind).layout;
}

VkFlags usage_for(const Access& access, const Blueprint& blueprint) {
    const AccessKind kind = access.kind;
    if (kind == AccessKind::custom) return access.custom_usage;
    if (blueprint.is_image) {
        return rule_of(is_attachment(kind) ? kind_for_format(kind, blueprint.image.format.vk) : kind).image_usage;
    }
    if (access.format == ImageFormat{}) return rule_of(kind).buffer_usage;
    return is_storage(kind) ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
}

ViewOptions view_for(const Access& access, const ImageDescriptor& image) {
    ViewOptions view{.mips = access.mips, .layers = access.layers, .format = access.format, .aspects = access.aspects};
    if (is_attachment(access.kind) || access.kind == AccessKind::shading_rate) {
        view.mips.count = 1;
        const bool is_single = within(view.layers, drawable_layers(image, view.mips.first))->count == 1;
        view.type = is_single ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
        view.aspects = aspects_of(image.format.vk);
    } else if (is_storage(access.kind)) {
        view.mips.count = 1;
        if (view.format == ImageFormat{}) view.format = without_srgb(image.format.vk);
    }
    return view;
}

VkPipelineStageFlags2 stages_allowed_on(QueueId logical_queue) {
    constexpr VkPipelineStageFlags2 anywhere = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT |
                                               VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT | VK_PIPELINE_STAGE_2_HOST_BIT |
                                               VK_PIPELINE_STAGE_2_COPY_BIT | VK_PIPELINE_STAGE_2_CLEAR_BIT;
    if (logical_queue == queue::graphics) return ~VkPipelineStageFlags2{0};
    if (logical_queue != queue::compute) return anywhere;
    return anywhere | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT | building |
           tracing | VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT | VK_PIPELINE_STAGE_2_COMMAND_PREPROCESS_BIT_NV |
           VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_COPY_BIT_KHR | VK_PIPELINE_STAGE_2_MICROMAP_BUILD_BIT_EXT;
}

void render_manually(PassBuilder& pass) {
    pass.add_backend_flags(renders_manually);
}

void split_recording(PassBuilder& pass, std::uint32_t parts) {
    if (parts == 0 || parts > max_parts) {
        throw Error(ErrorCode::invalid_argument, concat("a pass splits into 1 to ", max_parts, " parts, not ", parts));
    }
    pass.add_backend_flags(parts << part_count_shift);
}

PassTraits traits_of(const PassInfo& pass, const DeviceContext& context) {
    const auto refusal = [&](const auto&... why) {
        return Error(ErrorCode::invalid_argument, concat("pass '", pass.name, "' names ", why...));
    };
    if (index_of(pass.logical_queue) >= all_queues.size()) {
        throw refusal("queue ", index_of(pass.logical_queue), "; use one of vulkan::queue");
    }
    const auto agree = [&]<class T>(T& known, const T& named, const char* what) {
        if (named == T{}) return;
        if (known != T{} && known != named) throw refusal("two ", what, "; its attachments must agree");
        known = named;
    };
    PassTraits traits{.backend_flags = pass.backend_flags};
    const bool may_do_anything = pass.kind == PassKind::finalize || (pass.backend_flags & renders_manually);
    bool draws = may_do_anything;
    for (const Use& use : pass.uses) {
        const Access* access = use.is<Image>() ? use.access<Image>() : use.access<Buffer>();
        if (access && access->kind == AccessKind::shader_binding_table) traits.shader_stages |= tracing;
        if (!access || !is_attachment(access->kind)) continue;
        draws = true;
        agree(traits.area, access->area, "render areas");
        agree(traits.view_mask, access->view_mask, "view masks");
    }
    if (may_do_anything || !draws) traits.shader_stages |= VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    if (draws) traits.shader_stages |= drawing_shaders;
    // That stage covers task and mesh shaders, and is valid whichever of their features the host has enabled.
    if (draws && !(context.absent_stages & mesh_stages)) {
        traits.shader_stages |= VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT;
    }
    // Without ray queries, a barrier on a structure may name no shader stage but that of ray tracing.
    traits.trace_stages = context.has_ray_queries ? traits.shader_stages : VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    return traits;
}

bool discards_all(const Access& access, const ImageDescriptor& image, const PassTraits& traits) {
    if (!access.discards && access.kind != AccessKind::resolve_attachment) return false;
    if (!is_attachment(access.kind)) return true;
    const std::uint32_t all_layers = drawable_layers(image, access.mips.first);
    const std::uint32_t layers = within(access.layers, all_layers)->count;
    return (traits.area == TexelRect{} || traits.area.extent == mip_extent(image.extent, access.mips.first)) &&
           (traits.view_mask == 0 || static_cast<std::uint32_t>(std::countr_one(traits.view_mask)) >= layers) &&
           (image.depth == 1 || layers == all_layers);
}

Scope scope_for(const Access& access, const Blueprint& blueprint, const PassInfo& pass, const PassTraits& traits) {
    Scope scope = rule_of(access.kind).scope;
    if (!scope.stages) scope.stages = access.stages;
    if (!scope.stages)
        scope.stages = access.kind == AccessKind::acceleration_trace ? traits.trace_stages : traits.shader_stages;
    scope.access |= access.custom_access;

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
