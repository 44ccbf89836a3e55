#include "steps/device_checks.hpp"

#include <algorithm>

#include "chain/refusals.hpp"

namespace frameloom::steps {
namespace {

constexpr std::string_view fragment_stores = "fragmentStoresAndAtomics";

void check_target(const PlannedPass& pass, const DeviceLimits& limits) {
    const Shape& shape = pass.shape;
    if (std::max(shape.extent.width, shape.extent.height) > limits.image_side) {
        throw pass_error(ErrorCode::limit_exceeded, pass.spec, "is ", to_string(shape.extent),
                         ", but this device allows at most ", limits.image_side, " texels on a side");
    }
    const FormatSupport& support = limits.support(shape.format);
    if (!support.render || (shape.mips > 1 && !support.blit)) {
        throw pass_error(ErrorCode::unsupported, pass.spec, "has the target ", to_string(shape),
                         ", which this device cannot ", support.render ? "make mips of" : "render to",
                         "; choose another format, such as rgba16f");
    }
}

// The backend refuses an image that is too large for its form, by the same name.
void check_resource(const PlannedResource& resource, const DeviceLimits& limits) {
    const ResourceSpec& spec = resource.spec;
    if (spec.form == ResourceForm::buffer) {
        if (resource.bytes <= limits.storage_buffer_bytes) return;
        throw declaration_of(spec).error(ErrorCode::limit_exceeded, "has ", resource.bytes,
                                         " bytes, but this device allows ", limits.storage_buffer_bytes);
    }
    const FormatSupport& support = limits.support(spec.format);
    if ((resource.is_texture || support.store) && (resource.shape.mips == 1 || support.blit)) return;
    throw declaration_of(spec).error(ErrorCode::unsupported, "is in ", to_string(spec.format), ", which this device ",
                                     resource.is_texture ? "makes no mips of" : "has no storage images in",
                                     "; choose another format, such as rgba16f");
}

void check_memory(const Plan& plan, std::uint64_t needed, std::uint64_t available) {
    if (needed <= available) return;
    const Slot& slot = *std::ranges::max_element(plan.slots, {}, &Slot::bytes);
    const auto resource = std::ranges::max_element(plan.resources, {}, &PlannedResource::bytes);
    const bool is_resource = resource != plan.resources.end() && resource->bytes > slot.bytes();
    const Declaration largest =
        is_resource ? declaration_of(resource->spec) : declaration_of(plan.passes[slot.passes.front()].spec);
    throw largest.error(ErrorCode::limit_exceeded, "(",
                        is_resource ? concat(resource->bytes >> 20, " MiB") : to_string(slot.shape),
                        ") is the largest of targets that need ", needed >> 20, " MiB, but this device has ",
                        available >> 20, " MiB; use smaller sizes or formats");
}

void require_at_most(const PassSpec& pass, std::uint64_t amount, std::uint32_t limit, const char* what,
                     const char* way_out) {
    if (amount <= limit) return;
    throw pass_error(ErrorCode::limit_exceeded, pass, "has a shader with ", amount, " ", what,
                     ", but this device allows ", limit, "; ", way_out);
}

void check_shader(const PassSpec& pass, const shader::Shader& shader, const DeviceLimits& limits) {
    for (const std::string& feature : shader.features) {
        if (feature == fragment_stores || std::ranges::count(limits.features, feature) > 0) continue;
        throw pass_error(ErrorCode::unsupported, pass, "has a shader that needs the Vulkan feature ", feature,
                         ", which is not enabled on this device");
    }
    const auto require = [&](std::uint64_t amount, std::uint32_t limit, const char* what, const char* way_out) {
        require_at_most(pass, amount, limit, what, way_out);
    };
    if (shader.push_constants && shader.push_constants->used) {
        require(shader.push_constants->bytes, limits.push_bytes, "bytes of push constants",
                "move them to a uniform block, which is filled by name in the same way");
    }
    for (const shader::Block& block : shader.uniform_blocks) {
        require(block.bytes, limits.uniform_block_bytes, "bytes in a uniform block", "put large tables in a texture");
    }
    require(count_used(shader.uniform_blocks), limits.uniform_blocks, "uniform blocks", "merge some");
    require(count_used(shader.samplers), limits.samplers, "samplers", "split the pass");
    require(count_used(shader.storage_images), limits.storage_images, "storage images", "split the pass");
    require(count_used(shader.storage_buffers), limits.storage_buffers, "storage buffers", "merge some");
    require(shader.shared_bytes, limits.shared_bytes, "bytes of shared memory", "make its tiles smaller");
    std::uint64_t invocations = 1;
    for (std::size_t axis = 0; axis < shader.work_group.size(); ++axis) {
        require(shader.work_group[axis], limits.work_group[axis], "invocations along one axis",
                "make its work group smaller");
        invocations *= shader.work_group[axis];
    }
    require(invocations, limits.invocations, "invocations in a work group", "make it smaller");
}

}  // namespace

void check_images(const Plan& plan, std::uint64_t bytes, const DeviceLimits& limits) {
    for (const Slot& slot : plan.slots) check_target(plan.passes[slot.passes.front()], limits);
    for (const PlannedResource& resource : plan.resources) check_resource(resource, limits);
    check_memory(plan, bytes, limits.memory_bytes);
}

void check_shaders(const Plan& plan, const PlanShaders& shaders, const DeviceLimits& limits) {
    for (std::size_t pass = 0; pass < plan.passes.size(); ++pass) {
        check_shader(plan.passes[pass].spec, *shaders.passes[pass].shader, limits);
    }
}

bool can_draw_its_writes(const shader::Shader& shader, const DeviceLimits& limits) {
    return !shader.writes_storage() || std::ranges::count(limits.features, fragment_stores) > 0;
}

void check_draws(const Plan& plan, const PlanShaders& shaders, std::span<const Step> steps,
                 const DeviceLimits& limits) {
    for (const Step& step : steps) {
        if (step.stage != Stage::fragment) continue;
        const PassSpec& pass = plan.passes[step.passes.front()].spec;
        const shader::Shader& shader = *shaders.passes[step.passes.front()].shader;
        if (!can_draw_its_writes(shader, limits)) {
            throw pass_error(ErrorCode::unsupported, pass, "writes storage in a draw, which needs the Vulkan feature ",
                             fragment_stores,
                             "; that is not enabled on this device, and the pass cannot be a dispatch: ", step.note);
        }
        require_at_most(pass, shader.varying_locations, limits.varying_locations, "locations of varyings",
                        "pack them into vec4s");
        require_at_most(pass, 1 + count_used(shader.storage_images) + count_used(shader.storage_buffers),
                        limits.draw_outputs, "targets, storage images and buffers", "split the pass");
    }
}

}  // namespace frameloom::steps
