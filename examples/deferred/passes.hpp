#pragma once

#include "pipelines.hpp"
#include "scene.hpp"

namespace deferred {

using ImageHandle = frameloom::Handle<frameloom::vulkan::Image>;
using BufferHandle = frameloom::Handle<frameloom::vulkan::Buffer>;

// What all of a frame's passes have in common. It must last until the graph has been executed.
struct FrameData {
    frameloom::vulkan::Graph& graph;
    const Pipelines& pipelines;
    const Scene& scene;
    frameloom::Extent size;
    BufferHandle uniforms;
    BufferHandle vertices;
    BufferHandle indices;
};

struct GBuffer {
    ImageHandle albedo;
    ImageHandle normal;
    ImageHandle motion;
    ImageHandle depth;
};

[[nodiscard]] GBuffer add_gbuffer(const FrameData& frame);
[[nodiscard]] ImageHandle add_occlusion(const FrameData& frame, const GBuffer& gbuffer);
[[nodiscard]] ImageHandle add_shadow_map(const FrameData& frame);
[[nodiscard]] ImageHandle add_lighting(const FrameData& frame, const GBuffer& gbuffer, ImageHandle occlusion,
                                       ImageHandle shadow_map);
[[nodiscard]] ImageHandle add_normals_view(const FrameData& frame, const GBuffer& gbuffer);

}  // namespace deferred
