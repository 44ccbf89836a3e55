#pragma once

#include <optional>

#include "frameloom/post/post_stack.hpp"

#include "structures.hpp"
#include "texture_table.hpp"

namespace gpu_driven {

using ImageHandle = frameloom::Handle<frameloom::vulkan::Image>;

// What to ask a device for. The renderer uses those that it gets.
std::vector<std::string> wanted_features();

class Renderer {
public:
    explicit Renderer(frameloom::vulkan::Backend& backend);

    // Declares a frame that is rendered at `size`, which is at most the target's, and upscaled into the target.
    void add_frame(frameloom::vulkan::Graph& graph, std::uint64_t frame, frameloom::Extent size, ImageHandle target);
    // Once the graph is compiled its transients have objects, so their addresses and slots can be written.
    void write_frame_data();

    [[nodiscard]] std::string summary() const;

private:
    void add_culling(frameloom::vulkan::Graph& graph);
    void add_textures(frameloom::vulkan::Graph& graph);
    void add_scene(frameloom::vulkan::Graph& graph, frameloom::TexelRect area);
    void draw_batches(const frameloom::vulkan::PassContext& context) const;

    frameloom::vulkan::Backend& backend_;
    PFN_vkCmdDrawMeshTasksIndirectEXT draw_meshes_;  // Null without mesh shaders.
    std::optional<Structures> structures_;           // None without ray queries.
    frameloom::host::GpuProgram cull_;
    frameloom::host::GpuProgram pattern_;
    frameloom::host::GpuProgram scene_;
    TextureTable table_;
    frameloom::vulkan::Staging staging_;
    frameloom::PostStack post_;
    std::vector<Box> boxes_ = make_boxes();

    // Of the open frame.
    FrameData data_{};
    frameloom::vulkan::UploadSlice data_slice_;
    BufferHandle batches_;
    std::array<ImageHandle, material_count> textures_;
    Structures::Handles traced_;
    ImageHandle color_;
    ImageHandle depth_;
};

}  // namespace gpu_driven
