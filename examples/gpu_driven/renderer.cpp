#include "renderer.hpp"

#include <cstring>

#include "frameloom/effects/effects.hpp"

#include "spirv.hpp"

namespace gpu_driven {
namespace {

using namespace frameloom;
using namespace frameloom::vulkan;

constexpr VkFormat color_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr std::uint32_t texture_side = 128;
constexpr VkBufferUsageFlags addressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

PFN_vkCmdDrawMeshTasksIndirectEXT find_mesh_command(const DeviceHandles& device) {
    if (!device.features.has("meshShader")) return nullptr;
    return reinterpret_cast<PFN_vkCmdDrawMeshTasksIndirectEXT>(
        vkGetDeviceProcAddr(device.device, "vkCmdDrawMeshTasksIndirectEXT"));
}

std::optional<Structures> make_structures(Backend& backend) {
    const Features& features = backend.handles().features;
    if (!features.has("rayQuery") || !features.has("shaderSampledImageArrayNonUniformIndexing")) return std::nullopt;
    return Structures(backend);
}

host::GpuProgramOptions scene_options(bool has_meshes, bool has_rays) {
    return {
        .vertex = has_meshes ? host::Spirv() : spirv::boxes_vert,
        .mesh = has_meshes ? spirv::boxes_mesh : host::Spirv(),
        .fragment = has_rays ? host::Spirv(spirv::traced_frag) : spirv::plain_frag,
        .bindings = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
        .table_size = TextureTable::size,
        .push_bytes = sizeof(Constants),
        .colors = {color_format},
        .depth = depth_format,
    };
}

}  // namespace

std::vector<std::string> wanted_features() {
    return {"bufferDeviceAddress", "meshShader", "rayQuery", "shaderSampledImageArrayNonUniformIndexing"};
}

Renderer::Renderer(Backend& backend)
    : backend_(backend),
      draw_meshes_(find_mesh_command(backend.handles())),
      structures_(make_structures(backend)),
      cull_(backend, {.compute = spirv::cull_comp, .push_bytes = sizeof(Constants)}),
      pattern_(backend, {.compute = spirv::pattern_comp,
                         .bindings = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
                         .table_size = material_count}),
      scene_(backend, scene_options(draw_meshes_ != nullptr, structures_.has_value())),
      table_(backend),
      staging_(backend, addressed),
      post_(backend, sequence({effects::taa(), effects::tonemap()}),
            {.stage = Stage::fragment, .settings = {{"taa.use_motion", false}}}) {}

void Renderer::add_frame(Graph& graph, std::uint64_t frame, Extent size, ImageHandle target) {
    const Extent full = graph.descriptor(target).extent;
    const auto [right, down] = effects::taa_jitter(frame);
    const UploadSlice boxes = staging_.allocate(boxes_.size() * sizeof(Box));
    std::memcpy(boxes.bytes.data(), boxes_.data(), boxes.bytes.size());
    data_ = {.camera = camera_at(frame, full),
             .jitter = 2.0F * glm::vec2(right, down) / glm::vec2(size.width, size.height),
             .boxes = boxes.address};
    data_slice_ = staging_.allocate(sizeof(FrameData));
    // The targets keep the full size, so they are the same images in every frame.
    color_ = graph.create<Image>("color", {full, color_format});
    depth_ = graph.create<Image>("depth", {full, depth_format});
    const TexelRect area{0, 0, size};
    {
        const auto scope = graph.open_scope("scene");
        add_culling(graph);
        add_textures(graph);
        if (structures_) traced_ = structures_->add_to(graph, staging_, boxes_);
        add_scene(graph, area);
    }
    const auto scope = graph.open_scope("post");
    const FrameInfo info{.index = frame, .camera = std::bit_cast<Matrix>(data_.camera)};
    post_.add_to(graph, {.input = color_, .depth = depth_, .frame = info, .input_rect = area, .target = target});
}

void Renderer::write_frame_data() {
    data_.batches = backend_.get(batches_).address();
    if (structures_) data_.structure = structures_->address_of(backend_.get(traced_.top));
    for (std::uint32_t material = 0; material < material_count; ++material) {
        data_.texture_slots[material] = table_.slot_of(backend_.get(textures_[material]));
    }
    table_.write(scene_);
    std::memcpy(data_slice_.bytes.data(), &data_, sizeof(data_));
}

void Renderer::add_culling(Graph& graph) {
    batches_ = fill(graph, graph.create<Buffer>("batches", {batch_count * sizeof(Batch), addressed}));
    graph.add_pass(
        "cull", [&](PassBuilder& pass) { batches_ = pass.write(batches_, access::storage_read_write); },
        [this](PassContext& context) {
            cull_.bind(context, {});
            cull_.push(context, Constants{data_slice_.address});
            vkCmdDispatch(context.commands(), (box_count + 63) / 64, 1, 1);
        });
}

void Renderer::add_textures(Graph& graph) {
    const auto setup = [&](PassBuilder& pass) {
        pass.set_queue(queue::compute);
        for (ImageHandle& texture : textures_) {
            texture = pass.write(pass.create<Image>("texture", {{texture_side, texture_side}, Format::rgba8}),
                                 access::storage_write);
        }
    };
    graph.add_pass("textures", setup, [this](PassContext& context) {
        std::array<VkDescriptorImageInfo, material_count> targets{};
        for (std::uint32_t material = 0; material < material_count; ++material)
            targets[material] = context.binding(textures_[material]);
        pattern_.write_table(targets);
        pattern_.bind(context, {});
        vkCmdDispatch(context.commands(), texture_side / 8, texture_side / 8, 1);
    });
}

void Renderer::add_scene(Graph& graph, TexelRect area) {
    const auto setup = [&](PassBuilder& pass) {
        split_recording(pass, batch_count);
        pass.read(batches_, access::indirect);
        pass.read(batches_, access::storage_read);
        for (const ImageHandle texture : textures_) pass.read(texture, access::sampled);
        if (structures_) {
            pass.read(traced_.top, access::acceleration_trace);
            pass.read(traced_.bottom, access::acceleration_trace);
        }
        color_ = pass.write(color_, access::color_attachment.cleared({0.35F, 0.5F, 0.8F, 1}).within(area));
        depth_ = pass.write(depth_, access::depth_attachment.cleared_to_depth(1));
    };
    graph.add_pass("draw", setup, [this](PassContext& context) { draw_batches(context); });
}

void Renderer::draw_batches(const PassContext& context) const {
    scene_.bind(context, {});
    VkBuffer arguments = context.get(batches_).handle();
    for (std::size_t batch = context.part().begin(batch_count); batch < context.part().end(batch_count); ++batch) {
        scene_.push(context, Constants{data_slice_.address, static_cast<std::uint32_t>(batch)});
        if (draw_meshes_) {
            draw_meshes_(context.commands(), arguments, batch * sizeof(Batch) + offsetof(Batch, tasks), 1,
                         sizeof(Batch));
        } else {
            vkCmdDrawIndirect(context.commands(), arguments, batch * sizeof(Batch), 1, sizeof(Batch));
        }
    }
}

std::string Renderer::summary() const {
    return std::string(draw_meshes_ ? "mesh shaders, " : "vertex shaders, ") +
           (structures_ ? "ray queries, " : "shadows by search, ") + std::to_string(table_.slots_given()) +
           " texture slots given";
}

}  // namespace gpu_driven
