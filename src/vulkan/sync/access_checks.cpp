#include "core/text.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/resources/bound_graph.hpp"
#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {
namespace {

const char* misfit_as_attachment(const Access& access, const ImageDescriptor& image) {
    const bool is_for_depth = access.kind == AccessKind::depth_attachment || access.kind == AccessKind::depth_read;
    if (image.depth > 1) return "a 3D image cannot be an attachment";
    if (access.kind == AccessKind::resolve_attachment) {
        return image.samples > 1 ? "what is resolved to has one sample" : nullptr;
    }
    if (is_for_depth == is_color(image.format.vk))
        return is_for_depth ? "it has a colour format" : "it has a depth format";
    return nullptr;
}

const char* misfit_with_resource(const Access& access, const Blueprint& blueprint) {
    const AccessRule& rule = rule_of(access.kind);
    if (blueprint.is_image && rule.layout == VK_IMAGE_LAYOUT_UNDEFINED) return "that access is for buffers";
    if (!blueprint.is_image && !rule.on_buffers) return "that access is for images";
    if (!within(access.mips, blueprint.image.mips) || !within(access.layers, blueprint.image.layers)) {
        return "it lacks those mips or layers";
    }
    if (usage_for(access.kind, blueprint) & ~blueprint.usage) return "it was created without the usage flag for that";
    return is_attachment(access.kind) ? misfit_as_attachment(access, blueprint.image) : nullptr;
}

const char* misfit_with_use(const Access& access, const Use& use, const Binding& binding) {
    const AccessRule& rule = rule_of(access.kind);
    if (rule.writes() && !use.is_write()) return "that access writes, so declare it with write()";
    if (access.discards && !rule.writes()) return "only a write can discard or clear";
    if (access.clears && access.kind != AccessKind::color_attachment && access.kind != AccessKind::depth_attachment) {
        return "only a colour or depth attachment is cleared so";
    }
    if (access.stages && rule.scope.stages) return "only sampled, storage and uniform accesses take stages";
    if (!binding.import && (access.kind == AccessKind::host_read || access.kind == AccessKind::present)) {
        return "a transient does not outlive the frame; create it through the backend and import it";
    }
    return nullptr;
}

}  // namespace

void check_accesses(const BoundGraph& bound, const PassInfo& pass) {
    if (index_of(pass.logical_queue) >= all_queues.size()) {
        throw Error(ErrorCode::invalid_argument, concat("pass '", pass.name, "' names queue ",
                                                        index_of(pass.logical_queue), "; use one of vulkan::queue"));
    }
    for (const Use& use : pass.uses) {
        const Access* access = access_of(use);
        if (!access) continue;
        const auto refusal = [&](std::string_view why) {
            return Error(ErrorCode::invalid_argument,
                         concat("pass '", pass.name, "' cannot use '", bound.graph().resource(use.resource).name,
                                "' as ", Image::describe_access(*access), ": ", why));
        };
        const Binding& binding = bound.binding(use.resource);
        if (const char* why = misfit_with_resource(*access, binding.resource->blueprint())) throw refusal(why);
        if (const char* why = misfit_with_use(*access, use, binding)) throw refusal(why);
        if (pass.logical_queue != queue::graphics &&
            (bound.scope(use, *access).stages & ~stages_allowed_on(pass.logical_queue))) {
            throw refusal(concat("the ", queue_name(pass.logical_queue), " queue cannot do that; choose another"));
        }
    }
}

}  // namespace frameloom::vulkan
