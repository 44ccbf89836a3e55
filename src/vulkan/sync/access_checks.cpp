#include "core/text.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/resources/bound_graph.hpp"

namespace frameloom::vulkan {
namespace {

// Each `misfit_...` returns what is wrong, or null.

constexpr VkPipelineStageFlags2 any_shader =
    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT |
    VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT | VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT |
    VK_PIPELINE_STAGE_2_TESSELLATION_CONTROL_SHADER_BIT | VK_PIPELINE_STAGE_2_TESSELLATION_EVALUATION_SHADER_BIT |
    VK_PIPELINE_STAGE_2_GEOMETRY_SHADER_BIT | mesh_stages | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
    VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_RAY_TRACING_SHADER_BIT_KHR;

const char* misfit_as_attachment(const Access& access, const ImageDescriptor& image) {
    const bool is_for_depth = access.kind == AccessKind::depth_attachment || access.kind == AccessKind::depth_read;
    if (image.depth > 1 && !is_color(image.format.vk)) return "a 3D image can only be a colour attachment";
    if (access.kind == AccessKind::resolve_attachment) {
        if (access.resolve_mode && is_color(image.format.vk)) return "only depth has a choice of resolve modes";
        return image.samples > 1 ? "what is resolved to has one sample" : nullptr;
    }
    if (is_for_depth == is_color(image.format.vk))
        return is_for_depth ? "it has a colour format" : "it has a depth format";
    return nullptr;
}

const char* misfit_with_image(const BoundUse& use, const Resource& resource) {
    const Access& access = use.access;
    const ImageDescriptor& image = resource.blueprint().image;
    if (use.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
        return access.kind >= AccessKind::release ? "an image needs a layout" : "that access is for buffers";
    }
    if (access.byte_range != ByteRange{}) return "only a buffer has a range of bytes";
    const std::uint32_t layers = is_attachment(access.kind) ? drawable_layers(image, access.mips.first) : image.layers;
    if (!within(access.mips, image.mips) || !within(access.layers, layers)) return "it lacks those mips or layers";
    if (access.aspects && access.aspects != aspects_of(image.format.vk)) {
        if (access.aspects & ~aspects_of(image.format.vk)) return "its format lacks that aspect";
        if (resource.plane_count() == 1) {
            return "enable the feature separateDepthStencilLayouts, and name it in Features::others";
        }
    }
    if (is_reinterpreted(access, image) && !resource.is_borrowed() &&
        !allows_view(resource.blueprint(), access.format.vk)) {
        return can_be_seen_as(image.format.vk, access.format.vk)
                   ? "it was created without VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT"
                   : "its texels have another size";
    }
    return is_attachment(access.kind) ? misfit_as_attachment(access, image) : nullptr;
}

const char* misfit_with_buffer(const Access& access, const Blueprint& blueprint) {
    const bool has_texels = access.format != ImageFormat{};
    if (has_texels && access.kind != AccessKind::sampled && !is_storage(access.kind)) {
        return "only sampled and storage accesses see a buffer as texels";
    }
    if (!has_texels && !rule_of(access.kind).on_buffers) return "that access is for images";
    if (!within(access.mips, 1) || !within(access.layers, 1) || access.aspects) return "it lacks those mips or layers";
    if (!within(access.byte_range, blueprint.buffer_size)) return "it lacks those bytes";
    const bool is_partial = access.byte_range != ByteRange{};
    return is_partial && access.kind == AccessKind::release ? "a buffer is released whole" : nullptr;
}

const char* misfit_of_stages(const Access& access) {
    if (access.kind == AccessKind::custom) return access.stages ? nullptr : "a custom access needs stages";
    if (!access.stages) return nullptr;
    if (rule_of(access.kind).scope.stages) return "only sampled, storage and uniform accesses take stages";
    if ((access.stages & any_shader) || access.kind == AccessKind::acceleration_trace) return nullptr;
    return "no shader runs in those stages; see the other constants in `access`, and access::custom";
}

const char* misfit_of_refinements(const Access& access, bool writes) {
    if (access.discards && !writes) return "only a write can discard or clear";
    if (access.clears && access.kind != AccessKind::color_attachment && access.kind != AccessKind::depth_attachment) {
        return "only a colour or depth attachment is cleared so";
    }
    const bool takes_area = is_attachment(access.kind) || access.kind == AccessKind::shading_rate;
    if (!takes_area && (access.view_mask || access.area != TexelRect{})) {
        return "only an attachment takes a render area or views";
    }
    if (access.resolve_mode && access.kind != AccessKind::resolve_attachment) return "only a resolve has a mode";
    return misfit_of_stages(access);
}

const char* misfit_with_use(const BoundUse& bound, const Use& use, const PassInfo& pass, const Binding& binding) {
    const Access& access = bound.access;
    const bool writes = bound.scope.access & write_accesses;
    if (writes && !use.is_write()) return "that access writes, so declare it with write()";
    if (const char* why = misfit_of_refinements(access, writes)) return why;
    if (access.kind == AccessKind::release) {
        if (pass.kind != PassKind::finalize) return "a release is a final state; pass it to finalize()";
        if (!is_external(access.receiving_family)) {
            return "the family must be VK_QUEUE_FAMILY_EXTERNAL or VK_QUEUE_FAMILY_FOREIGN_EXT";
        }
    }
    const bool outlives_frame = access.kind == AccessKind::host_read || access.kind == AccessKind::present ||
                                access.kind == AccessKind::release;
    if (outlives_frame && !binding.import) {
        return "a transient does not outlive the frame; create it through the backend and import it";
    }
    return nullptr;
}

const char* misfit_if_strict(const BoundUse& bound, const Use& use, const PassInfo& pass, const Blueprint& blueprint) {
    const Access& access = bound.access;
    if (use.is_write() && pass.kind == PassKind::ordinary && !(bound.scope.access & write_accesses)) {
        return "that access only reads, so declare it with read()";
    }
    return access.clears ? misfit_of_clear(access, seen_format(access, blueprint.image).vk) : nullptr;
}

const char* misfit(const BoundGraph& graph, const PassInfo& pass, const Use& use) {
    const BoundUse& bound = graph.use(use);
    const Binding& binding = graph.binding(use.resource);
    const Blueprint& blueprint = binding.resource->blueprint();
    const char* why =
        blueprint.is_image ? misfit_with_image(bound, *binding.resource) : misfit_with_buffer(bound.access, blueprint);
    if (!why && binding.import && (usage_for(bound.access, blueprint) & ~blueprint.usage)) {
        why = "it was created without the usage flag for that";
    }
    if (!why) why = misfit_with_use(bound, use, pass, binding);
    if (!why && graph.context().options.strict) why = misfit_if_strict(bound, use, pass, blueprint);
    return why;
}

// With extended usage, the device has judged the image's usage against no format yet.
bool format_allows(const DeviceContext& context, const Access& access, const Blueprint& blueprint) {
    if (!blueprint.is_image || !(blueprint.flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT)) return true;
    const ImageFormat seen = view_for(access, blueprint.image).format;
    const VkImageUsageFlags usage = usage_for(access, blueprint);
    return allowed_usage(usage, context.format_features((seen == ImageFormat{} ? blueprint.image.format : seen).vk)) ==
           usage;
}

}  // namespace

const char* misfit_of_clear(const Access& access, VkFormat format) {
    const bool is_zero = access.clear_bits == std::array<std::uint32_t, 4>{};
    if (!is_color(format) || is_zero || access.clears_to_floats != is_integer(format)) return nullptr;
    return access.clears_to_floats ? "it holds integers, so clear it to integers"
                                   : "it holds no integers, so clear it to floats";
}

void check_access(const BoundGraph& bound, const PassInfo& pass, const Use& use) {
    const Access& access = bound.use(use).access;
    const VkPipelineStageFlags2 stages = bound.use(use).scope.stages;
    const auto refusal = [&](std::string_view why, ErrorCode code = ErrorCode::invalid_argument) {
        return Error(code, concat("pass '", pass.name, "' cannot use '", bound.graph().resource(use.resource).name,
                                  "' as ", Image::describe_access(access), ": ", why));
    };
    if (const char* why = misfit(bound, pass, use)) throw refusal(why);
    if (stages & ~stages_allowed_on(pass.logical_queue)) {
        throw refusal(concat("the ", queue_name(pass.logical_queue), " queue cannot do that; choose another"));
    }

    const DeviceContext& context = bound.context();
    if (!format_allows(context, access, bound.resource(use.resource).blueprint())) {
        throw refusal("the device does not allow that in this format", ErrorCode::unsupported);
    }
    const VkPipelineStageFlags2 lacking = stages & context.absent_stages;
    if (lacking == 0) return;
    const auto brings_them = [&](const ExtensionStages& known) { return (known.stages & lacking) != 0; };
    throw refusal(concat("that needs ", std::ranges::find_if(extension_stages, brings_them)->extension),
                  ErrorCode::unsupported);
}

}  // namespace frameloom::vulkan
