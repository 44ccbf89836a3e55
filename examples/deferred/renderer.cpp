#include "renderer.hpp"

#include <bit>
#include <cstring>

#include "frameloom/effects/effects.hpp"
#include "frameloom/vulkan/passes.hpp"

namespace deferred {

using namespace frameloom;
using namespace frameloom::vulkan;

namespace {

PostStack make_post_stack(Backend& backend, const Options& options) {
    std::vector<Recipe> chain{effects::bloom(), effects::tonemap()};
    if (options.taa) chain.insert(chain.begin(), effects::taa());
    const Values settings{{"bloom.threshold", 1.2}, {"bloom.intensity", 0.6}};
    return {backend, sequence(std::move(chain)), {.stage = options.post_stage, .settings = settings}};
}

// The first call makes the buffer and fills it on the transfer queue. Later ones only import it.
template <class Make>
BufferHandle import_mesh_data(Backend& backend, Graph& graph, Buffer& buffer, VkBufferUsageFlags usage, Make make) {
    if (buffer) return buffer.import_into(graph);
    const auto data = make();
    const BufferDescriptor size{std::span(data).size_bytes()};
    buffer = backend.create_buffer("mesh data", size, {.usage = usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    const Buffer staging =
        backend.create_buffer("staging", size, {.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT, .host = HostAccess::upload});
    std::memcpy(staging.bytes().data(), data.data(), size.size);
    return copy(graph, staging.import_into(graph), buffer.import_into(graph), {.queue = queue::transfer});
}

glm::vec2 jitter_in_clip_space(std::uint64_t frame, Extent size) {
    const auto [x, y] = effects::taa_jitter(frame);
    return -2.0F * glm::vec2(x, y) / glm::vec2(size.width, size.height);
}

}  // namespace

Renderer::Renderer(Backend& backend, const Options& options)
    : backend_(backend),
      options_(options),
      pipelines_(backend),
      post_(make_post_stack(backend, options)),
      uniforms_(backend.options().frames_in_flight) {
    for (Buffer& buffer : uniforms_) {
        buffer = backend.create_buffer("scene", {sizeof(SceneUniforms)},
                                       {.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, .host = HostAccess::upload});
    }
}

ImageHandle Renderer::add_frame(Graph& graph, Extent size, float seconds) {
    const FrameData& frame = prepare_frame(graph, size, seconds);
    const GBuffer gbuffer = add_gbuffer(frame);
    const ImageHandle occlusion = add_occlusion(frame, gbuffer);
    const ImageHandle shadow_map = add_shadow_map(frame);  // Overlaps with the occlusion, which is on another queue.
    const ImageHandle light = add_lighting(frame, gbuffer, occlusion, shadow_map);
    const ImageHandle normals = add_normals_view(frame, gbuffer);
    const ImageHandle graded = post_.add_to(graph, {.input = light,
                                                    .motion = gbuffer.motion,
                                                    .depth = gbuffer.depth,
                                                    .frame = {.camera = std::bit_cast<Matrix>(scene_.camera)}});
    return options_.show_normals ? normals : graded;  // The passes behind the other one are culled.
}

const FrameData& Renderer::prepare_frame(Graph& graph, Extent size, float seconds) {
    const Scene last = std::exchange(scene_, scene_at(seconds, size));
    const glm::vec2 jitter = options_.taa ? jitter_in_clip_space(frames_, size) : glm::vec2(0);
    const SceneUniforms values = uniforms_of(scene_, frames_ == 0 ? scene_ : last, jitter, frames_);
    const Buffer& uniforms = uniforms_[backend_.frame().slot];
    std::memcpy(uniforms.bytes().data(), &values, sizeof(values));
    ++frames_;
    return frame_.emplace(FrameData{
        .graph = graph,
        .pipelines = pipelines_,
        .scene = scene_,
        .size = size,
        .uniforms = uniforms.import_into(graph),
        .vertices = import_mesh_data(backend_, graph, vertices_, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, mesh_vertices),
        .indices = import_mesh_data(backend_, graph, indices_, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, mesh_indices),
    });
}

}  // namespace deferred
