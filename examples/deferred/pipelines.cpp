#include "pipelines.hpp"

#include "scene.hpp"
#include "spirv.hpp"

namespace deferred {
namespace {

using frameloom::host::GpuProgramOptions;
using frameloom::host::Spirv;

constexpr VkDescriptorType uniform_block = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
constexpr VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;

GpuProgramOptions for_meshes(Spirv vertex, Spirv fragment, std::vector<VkFormat> colors, VkFormat depth) {
    GpuProgramOptions options{
        .vertex = vertex,
        .fragment = fragment,
        .bindings = {uniform_block},
        .vertex_bytes = sizeof(Vertex),
        .attributes = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)}},
        .colors = std::move(colors),
        .depth = depth,
        .cull = VK_CULL_MODE_BACK_BIT,
    };
    if (!fragment.empty()) options.attributes.push_back({1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)});
    return options;
}

GpuProgramOptions fullscreen(Spirv fragment, std::vector<VkDescriptorType> bindings) {
    return {
        .vertex = spirv::fullscreen_vert,
        .fragment = fragment,
        .bindings = std::move(bindings),
        .colors = {formats::light},
    };
}

}  // namespace

Pipelines::Pipelines(const frameloom::vulkan::Backend& backend)
    : gbuffer(backend, for_meshes(spirv::gbuffer_vert, spirv::gbuffer_frag,
                                  {formats::albedo, formats::normal, formats::motion}, formats::depth)),
      shadow(backend, for_meshes(spirv::shadow_vert, {}, {}, formats::shadow)),
      occlusion(backend, {.compute = spirv::occlusion_comp, .bindings = {uniform_block, texture, texture, storage}}),
      occlusion_blur(backend,
                     {.compute = spirv::occlusion_blur_comp, .bindings = {uniform_block, texture, texture, storage}}),
      lighting(backend, fullscreen(spirv::lighting_frag, {uniform_block, texture, texture, texture, texture, texture})),
      normals(backend, fullscreen(spirv::normals_frag, {texture})),
      nearest(frameloom::host::make_sampler(backend, VK_FILTER_NEAREST)),
      shadow_test(frameloom::host::make_sampler(backend, VK_FILTER_LINEAR, VK_COMPARE_OP_LESS_OR_EQUAL)) {}

}  // namespace deferred
