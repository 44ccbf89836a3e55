#include "viewer/painter.hpp"

#include <algorithm>
#include <cmath>

#include "frameloom/vulkan/passes.hpp"

#include "spirv.hpp"
#include "viewer/imgui_versions.hpp"

namespace frameloom::app {
namespace {

// As picture.frag declares them.
struct PictureTraits {
    std::uint32_t is_linear;
    std::uint32_t is_grey;
    std::uint32_t has_alpha;
    std::uint32_t padding = 0;
};
struct PictureConstants {
    ImVec2 origin;
    ImVec2 size;
    PictureTraits shown;
    PictureTraits input;
    float gain;
    float wipe;
    std::int32_t channel;
};

PictureTraits traits_of(const KeptPicture& picture) {
    const bool is_grey = picture.image && !picture.converted && format_info(picture.format()).channels == 1;
    return {!picture.converted && video::is_light(picture.encoding), is_grey, picture.has_alpha};
}

PictureConstants constants_of(const Canvas& canvas, const Pictures& pictures) {
    return {
        .origin = canvas.origin(),
        .size = canvas.size(),
        .shown = traits_of(pictures.shown),
        .input = traits_of(pictures.input),
        .gain = std::exp2(canvas.exposure),
        .wipe = canvas.wipes && pictures.input.image ? canvas.wipe_position() : 0,
        .channel = canvas.channel.value_or(-1),
    };
}

VkRect2D scissor_of(const ImVec4& clip, ImVec2 window) {
    const auto inside = [](float position, float end) { return static_cast<int>(std::clamp(position, 0.0F, end)); };
    const VkOffset2D corner{inside(clip.x, window.x), inside(clip.y, window.y)};
    return {corner,
            {static_cast<std::uint32_t>(std::max(inside(clip.z, window.x) - corner.x, 0)),
             static_cast<std::uint32_t>(std::max(inside(clip.w, window.y) - corner.y, 0))}};
}

host::GpuProgramOptions picture_pipeline_options(VkFormat format) {
    return {
        .vertex = spirv::picture_vert,
        .fragment = spirv::picture_frag,
        .bindings = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        .push_bytes = sizeof(PictureConstants),
        .colors = {format},
    };
}

host::GpuProgramOptions gui_pipeline_options(VkFormat format) {
    return {
        .vertex = spirv::gui_vert,
        .fragment = spirv::gui_frag,
        .bindings = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        .push_bytes = sizeof(ImVec2),
        .vertex_bytes = sizeof(ImDrawVert),
        .attributes = {{0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
                       {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
                       {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}},
        .colors = {format},
        .blend = true,
    };
}

PixelView font_atlas() {
    unsigned char* coverage = nullptr;
    int width = 0;
    int height = 0;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&coverage, &width, &height);
    const Extent extent{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    return {extent, Format::r8, std::as_bytes(std::span(coverage, Shape{extent, Format::r8}.bytes()))};
}

}  // namespace

Painter::Painter(vulkan::Backend& backend, VkFormat format)
    : backend_(backend),
      picture_pipeline_(backend, picture_pipeline_options(format)),
      gui_pipeline_(backend, gui_pipeline_options(format)),
      nearest_(host::make_sampler(backend, VK_FILTER_NEAREST)),
      linear_(host::make_sampler(backend, VK_FILTER_LINEAR)) {
    ImGui::GetIO().Fonts->Build();
}

ImageHandle Painter::add_to(vulkan::Graph& graph, ImageHandle window, const Pictures& pictures, const Canvas& canvas,
                            TexelProbe& probe) {
    ImGui::Render();
    upload_triangles(*ImGui::GetDrawData());
    const auto vertices = vertices_.import_into(graph);
    const auto indices = indices_.import_into(graph);
    const ImageHandle font = import_font(graph);
    const ImageHandle shown = pictures.shown.painted().import_into(graph);
    const ImageHandle input = pictures.input.image ? pictures.input.painted().import_into(graph) : shown;
    if (const auto& cursor = canvas.cursor()) probe.add_to(graph, cursor->is_on_input ? input : shown, cursor->texel);

    return graph.add_pass(
        "window",
        [&](vulkan::PassBuilder& pass) {
            for (const ImageHandle image : {font, shown, input}) pass.read(image, vulkan::access::sampled);
            pass.read(vertices, vulkan::access::vertex);
            pass.read(indices, vulkan::access::index);
            return pass.write(window, vulkan::access::color_attachment.discarding());
        },
        [=, this, constants = constants_of(canvas, pictures)](vulkan::PassContext& context) {
            picture_pipeline_.bind(context, {context.get(shown).as_sampled(nearest_.get()),
                                             context.get(input).as_sampled(nearest_.get())});
            picture_pipeline_.push(context, constants);
            vkCmdDraw(context.commands(), 3, 1, 0, 0);
            gui_pipeline_.bind(context, {context.get(font).as_sampled(linear_.get())});
            draw_triangles(context, *ImGui::GetDrawData());
        });
}

ImageHandle Painter::import_font(vulkan::Graph& graph) {
    if (font_) return font_.import_into(graph);
    const PixelView atlas = font_atlas();
    font_ = backend_.create_image("font", {atlas.extent, atlas.format},
                                  {.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    vulkan::Buffer bytes;
    fill_buffer(backend_, bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, atlas.bytes);
    return vulkan::copy(graph, bytes.import_into(graph), font_.import_into(graph));
}

void Painter::upload_triangles(const ImDrawData& data) {
    std::vector<ImDrawVert> vertices;
    std::vector<ImDrawIdx> indices;
    for (const ImDrawList* list : draw_lists(data)) {
        vertices.insert(vertices.end(), list->VtxBuffer.begin(), list->VtxBuffer.end());
        indices.insert(indices.end(), list->IdxBuffer.begin(), list->IdxBuffer.end());
    }
    fill_buffer(backend_, vertices_, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, std::as_bytes(std::span(vertices)));
    fill_buffer(backend_, indices_, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, std::as_bytes(std::span(indices)));
}

void Painter::draw_triangles(const vulkan::PassContext& context, const ImDrawData& data) const {
    VkCommandBuffer commands = context.commands();
    VkBuffer vertices = vertices_.handle();
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &start);
    vkCmdBindIndexBuffer(commands, indices_.handle(), 0,
                         sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    gui_pipeline_.push(context, data.DisplaySize);

    std::uint32_t first_index = 0;
    std::uint32_t first_vertex = 0;
    for (const ImDrawList* list : draw_lists(data)) {
        for (const ImDrawCmd& draw : list->CmdBuffer) {
            const VkRect2D scissor = scissor_of(draw.ClipRect, data.DisplaySize);
            vkCmdSetScissor(commands, 0, 1, &scissor);
            vkCmdDrawIndexed(commands, draw.ElemCount, 1, first_index + draw.IdxOffset,
                             static_cast<std::int32_t>(first_vertex + draw.VtxOffset), 0);
        }
        first_index += list->IdxBuffer.Size;
        first_vertex += list->VtxBuffer.Size;
    }
}

}  // namespace frameloom::app
