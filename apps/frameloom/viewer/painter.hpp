#pragma once

#include <imgui.h>

#include "host/gpu_program.hpp"
#include "viewer/canvas.hpp"
#include "viewer/pictures.hpp"

namespace frameloom::app {

// Draws the picture, and Dear ImGui's triangles over it, in one graph pass. It is for one frame in flight.
class Painter {
public:
    // Needs ImGui's context, and borrows the backend. `format` is that of the window, which takes encoded values.
    Painter(vulkan::Backend& backend, VkFormat format);

    // Ends ImGui's frame, and returns the window's image as drawn. `probe` reads what the canvas's cursor is over.
    [[nodiscard]] ImageHandle add_to(vulkan::Graph& graph, ImageHandle window, const Pictures& pictures,
                                     const Canvas& canvas, TexelProbe& probe);

private:
    ImageHandle import_font(vulkan::Graph& graph);
    void upload_triangles(const ImDrawData& data);
    void draw_triangles(const vulkan::PassContext& context, const ImDrawData& data) const;

    vulkan::Backend& backend_;
    host::GpuProgram picture_pipeline_;
    host::GpuProgram gui_pipeline_;
    vulkan::Unique<VkSampler> nearest_;
    vulkan::Unique<VkSampler> linear_;
    vulkan::Image font_;
    vulkan::Buffer vertices_;
    vulkan::Buffer indices_;
};

}  // namespace frameloom::app
