#include "passes.hpp"

namespace deferred {

using namespace frameloom;
using namespace frameloom::vulkan;

namespace {

constexpr Extent shadow_map_size{2048, 2048};
constexpr std::uint32_t group_side = 8;  // As in the compute shaders.

VkDescriptorImageInfo texels(const FrameData& frame, const PassContext& context, ImageHandle image) {
    return context.get(image).as_sampled(frame.pipelines.nearest.get());
}

void read_meshes(PassBuilder& pass, const FrameData& frame) {
    pass.read(frame.uniforms, access::uniform);
    pass.read(frame.vertices, access::vertex);
    pass.read(frame.indices, access::index);
}

void draw_meshes(const PassContext& context, const FrameData& frame, const host::GpuProgram& pipeline) {
    pipeline.bind(context, {context.get(frame.uniforms).as_descriptor()});
    VkBuffer vertices = context.get(frame.vertices).handle();
    const VkDeviceSize offset = 0;
    vkCmdBindVertexBuffers(context.commands(), 0, 1, &vertices, &offset);
    const Buffer& indices = context.get(frame.indices);
    vkCmdBindIndexBuffer(context.commands(), indices.handle(), 0, VK_INDEX_TYPE_UINT16);
    std::uint32_t instance = 0;
    for (const Object& object : frame.scene.objects) {
        vkCmdDrawIndexed(context.commands(), indices.size() / sizeof(std::uint16_t), 1, 0, first_vertex(object.mesh),
                         instance++);
    }
}

// Both steps of ambient occlusion read the depth and one more image, and write a new one.
ImageHandle add_compute_step(const FrameData& frame, std::string_view name, const host::GpuProgram& pipeline,
                             ImageHandle depth, ImageHandle source, Extent size) {
    return frame.graph.add_pass(
        name,
        [&](PassBuilder& pass) {
            pass.set_queue(queue::compute);
            pass.read(frame.uniforms, access::uniform);
            pass.read(depth, access::sampled);
            pass.read(source, access::sampled);
            return pass.write(pass.create<Image>(name, {size, formats::occlusion}), access::storage_write);
        },
        [=, &frame, &pipeline](ImageHandle target, PassContext& context) {
            pipeline.bind(context, {context.get(frame.uniforms).as_descriptor(), texels(frame, context, depth),
                                    texels(frame, context, source), context.get(target).as_storage()});
            vkCmdDispatch(context.commands(), (size.width + group_side - 1) / group_side,
                          (size.height + group_side - 1) / group_side, 1);
        });
}

}  // namespace

GBuffer add_gbuffer(const FrameData& frame) {
    return frame.graph.add_pass(
        "g-buffer",
        [&](PassBuilder& pass) {
            const auto target = [&](std::string_view name, VkFormat format, const Access& how) {
                return pass.write(pass.create<Image>(name, {frame.size, format}), how);
            };
            read_meshes(pass, frame);
            const GBuffer gbuffer{
                .albedo = target("albedo", formats::albedo, access::color_attachment.cleared({})),
                .normal = target("normal", formats::normal, access::color_attachment.cleared({})),
                .motion = target("motion", formats::motion, access::color_attachment.cleared({})),
                .depth = target("depth", formats::depth, access::depth_attachment.cleared_to_depth(1)),
            };
            // Both the compute queue and the graphics queue read these.
            pass.mark_shared(gbuffer.normal);
            pass.mark_shared(gbuffer.depth);
            return gbuffer;
        },
        [&frame](PassContext& context) { draw_meshes(context, frame, frame.pipelines.gbuffer); });
}

ImageHandle add_occlusion(const FrameData& frame, const GBuffer& gbuffer) {
    const ImageHandle noisy = add_compute_step(frame, "occlusion", frame.pipelines.occlusion, gbuffer.depth,
                                               gbuffer.normal, mip_extent(frame.size, 1));
    return add_compute_step(frame, "occlusion blur", frame.pipelines.occlusion_blur, gbuffer.depth, noisy, frame.size);
}

ImageHandle add_shadow_map(const FrameData& frame) {
    return frame.graph.add_pass(
        "shadow map",
        [&](PassBuilder& pass) {
            read_meshes(pass, frame);
            const ImageHandle map = pass.create<Image>("shadow map", {shadow_map_size, formats::shadow});
            return pass.write(map, access::depth_attachment.cleared_to_depth(1));
        },
        [&frame](PassContext& context) { draw_meshes(context, frame, frame.pipelines.shadow); });
}

ImageHandle add_lighting(const FrameData& frame, const GBuffer& gbuffer, ImageHandle occlusion,
                         ImageHandle shadow_map) {
    return frame.graph.add_pass(
        "lighting",
        [&](PassBuilder& pass) {
            pass.read(frame.uniforms, access::uniform);
            for (const ImageHandle image : {gbuffer.depth, gbuffer.albedo, gbuffer.normal, occlusion, shadow_map}) {
                pass.read(image, access::sampled.in(VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT));
            }
            return pass.write(pass.create<Image>("light", {frame.size, formats::light}), access::color_attachment);
        },
        [=, &frame](PassContext& context) {
            frame.pipelines.lighting.bind(
                context, {context.get(frame.uniforms).as_descriptor(), texels(frame, context, gbuffer.depth),
                          texels(frame, context, gbuffer.albedo), texels(frame, context, gbuffer.normal),
                          texels(frame, context, occlusion),
                          context.get(shadow_map).as_sampled(frame.pipelines.shadow_test.get())});
            vkCmdDraw(context.commands(), 3, 1, 0, 0);
        });
}

ImageHandle add_normals_view(const FrameData& frame, const GBuffer& gbuffer) {
    return frame.graph.add_pass(
        "debug normals",
        [&](PassBuilder& pass) {
            pass.read(gbuffer.normal, access::sampled);
            return pass.write(pass.create<Image>("debug", {frame.size, formats::light}), access::color_attachment);
        },
        [=, &frame](PassContext& context) {
            frame.pipelines.normals.bind(context, {texels(frame, context, gbuffer.normal)});
            vkCmdDraw(context.commands(), 3, 1, 0, 0);
        });
}

}  // namespace deferred
