#include "vulkan/gpu_performer.hpp"

#include <array>

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

// The sources in the order of `Reading`, then the two kinds of target, then texels.
constexpr std::array binding_types{
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,  VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
};
constexpr std::uint32_t buffer_target_binding = 4;
constexpr std::uint32_t image_target_binding = 5;
constexpr std::uint32_t texel_binding = 6;
constexpr VkShaderStageFlags both_shaders = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr std::uint32_t sets_per_pool = 256;

const Words& spirv_of(const std::string& shader) {
    static const std::map<std::string, Words> table{
#include "test_shaders.inc"
    };
    return table.at(shader);
}

VkImageSubresourceLayers layers_of(const Cell& cell) {
    return {VK_IMAGE_ASPECT_COLOR_BIT, cell.mip, cell.layer, 1};
}

void record_copy(const Operand& source, const Operand& target, VkCommandBuffer commands) {
    constexpr auto from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr auto to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkExtent3D size{target.cell.side, target.cell.side, 1};
    const VkBufferImageCopy mixed{.bufferOffset = (source.image ? target : source).cell.bytes().offset,
                                  .imageSubresource = layers_of(source.image ? source.cell : target.cell),
                                  .imageExtent = size};
    if (source.image && target.image) {
        const VkImageCopy region{layers_of(source.cell), {}, layers_of(target.cell), {}, size};
        vkCmdCopyImage(commands, source.image.handle(), from, target.image.handle(), to, 1, &region);
    } else if (source.image) {
        vkCmdCopyImageToBuffer(commands, source.image.handle(), from, target.buffer.handle(), 1, &mixed);
    } else if (target.image) {
        vkCmdCopyBufferToImage(commands, source.buffer.handle(), target.image.handle(), to, 1, &mixed);
    } else {
        const VkBufferCopy region{source.cell.bytes().offset, target.cell.bytes().offset, target.cell.bytes().size};
        vkCmdCopyBuffer(commands, source.buffer.handle(), target.buffer.handle(), 1, &region);
    }
}

Unique<VkPipeline> make_draw_pipeline(VkDevice device, VkPipelineLayout layout,
                                      std::span<const VkPipelineShaderStageCreateInfo, 2> stages,
                                      const DrawSetup& setup) {
    const std::uint32_t attributes = setup.vertex == "positions.vert" ? 1 : 0;
    const VkVertexInputBindingDescription vertices{.stride = 12};
    const VkVertexInputAttributeDescription position{.format = VK_FORMAT_R32G32B32_SFLOAT};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = attributes,
        .pVertexBindingDescriptions = &vertices,
        .vertexAttributeDescriptionCount = attributes,
        .pVertexAttributeDescriptions = &position,
    };
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(setup.samples),
    };
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = setup.depth != VK_FORMAT_UNDEFINED,
        .depthWriteEnable = setup.writes_depth,
        .depthCompareOp = VK_COMPARE_OP_LESS,
    };
    const VkPipelineColorBlendAttachmentState all_channels{.colorWriteMask = 15};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &all_channels};
    const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = 2,
                                                   .pDynamicStates = dynamic_states.data()};
    const VkPipelineRenderingCreateInfo formats{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &setup.color,
        .depthAttachmentFormat = setup.depth,
    };
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = 2,
        .pStages = stages.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = layout,
    };
    VkPipeline made = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &made), "create a pipeline");
    return {device, made, vkDestroyPipeline};
}

}  // namespace

GpuPerformer::GpuPerformer(const DeviceHandles& device) : device_(device.device) {
    sampler_ = Unique<VkSampler>::make(device_, vkCreateSampler, vkDestroySampler,
                                       VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, "create a sampler");
}

const GpuPerformer::Layout& GpuPerformer::layout_for(const Words& bindings) {
    Layout& layout = layouts_[bindings];
    if (layout.pipeline) return layout;

    std::vector<VkDescriptorSetLayoutBinding> described;
    for (const std::uint32_t binding : bindings)
        described.push_back({binding, binding_types.at(binding), 1, both_shaders});
    const VkDescriptorSetLayoutCreateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = static_cast<std::uint32_t>(described.size()),
        .pBindings = described.data(),
    };
    layout.set = Unique<VkDescriptorSetLayout>::make(device_, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                                     set_info, "create a set layout");

    VkDescriptorSetLayout set_layout = layout.set.get();
    const VkPushConstantRange values{both_shaders, 0, 16};
    const VkPipelineLayoutCreateInfo layout_info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &values,
    };
    layout.pipeline = Unique<VkPipelineLayout>::make(device_, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                                     layout_info, "create a pipeline layout");
    return layout;
}

void GpuPerformer::perform(const Operation& operation, const Operand& source, const Operand& target,
                           PassContext& context) {
    const std::scoped_lock lock(mutex_);
    record(operation, source, target, context.commands());
}

void GpuPerformer::record(const Operation& operation, const Operand& source, const Operand& target,
                          VkCommandBuffer commands) {
    if (operation.method == Method::copy) return record_copy(source, target, commands);

    const auto reading = static_cast<std::uint32_t>(operation.reading);
    const std::uint32_t side = target.cell.side;
    const std::uint32_t target_binding = target.image ? image_target_binding : buffer_target_binding;
    const Words bindings = operation.method == Method::draw ? Words{reading} : Words{reading, target_binding};
    const Layout& layout = layout_for(bindings);
    VkDescriptorSet set = new_set(layout);
    write(set, reading, source);
    const std::array values{source.cell.side, side, operation.constant};
    vkCmdPushConstants(commands, layout.pipeline.get(), both_shaders, 0, sizeof(values), values.data());

    if (operation.method == Method::dispatch) {
        write(set, target_binding, target);
        bind_for_dispatch(commands, concat("dispatch_", reading, target.image ? 1 : 0, operation.keeps_target ? 1 : 0),
                          layout, set);
        vkCmdDispatch(commands, side, side, 1);
        return;
    }
    bind_for_drawing(commands, {.fragment = concat("draw_", reading)}, bindings);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline.get(), 0, 1, &set, 0, nullptr);
    const VkRect2D below_top_row{{0, 1}, {side, side - 1}};
    if (operation.keeps_target) vkCmdSetScissor(commands, 0, 1, &below_top_row);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

void GpuPerformer::dispatch_once(VkCommandBuffer commands, const std::string& shader,
                                 const VkDescriptorImageInfo& target) {
    const Layout& layout = layout_for({image_target_binding});
    VkDescriptorSet set = new_set(layout);
    write(set, image_target_binding, target, {});
    bind_for_dispatch(commands, shader, layout, set);
    vkCmdDispatch(commands, 1, 1, 1);
}

void GpuPerformer::dispatch_on_texels(VkCommandBuffer commands, VkBufferView texels,
                                      const std::array<VkDeviceAddress, 2>& addresses) {
    const Layout& layout = layout_for({texel_binding});
    VkDescriptorSet set = new_set(layout);
    write(set, texel_binding, {}, {}, texels);
    bind_for_dispatch(commands, "sum_texels.comp", layout, set);
    vkCmdPushConstants(commands, layout.pipeline.get(), both_shaders, 0, sizeof(addresses), addresses.data());
    vkCmdDispatch(commands, 1, 1, 1);
}

VkDescriptorSet GpuPerformer::new_set(const Layout& layout) {
    if (set_count_++ % sets_per_pool == 0) {
        std::array<VkDescriptorPoolSize, binding_types.size()> sizes{};
        for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = {binding_types[i], sets_per_pool};
        const VkDescriptorPoolCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
            .maxSets = sets_per_pool,
            .poolSizeCount = sizes.size(),
            .pPoolSizes = sizes.data(),
        };
        pools_.push_back(Unique<VkDescriptorPool>::make(device_, vkCreateDescriptorPool, vkDestroyDescriptorPool, info,
                                                        "create a descriptor pool"));
    }
    VkDescriptorSetLayout set_layout = layout.set.get();
    const VkDescriptorSetAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pools_.back().get(),
        .descriptorSetCount = 1,
        .pSetLayouts = &set_layout,
    };
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(device_, &info, &set), "allocate a descriptor set");
    return set;
}

void GpuPerformer::write(VkDescriptorSet set, std::uint32_t binding, const VkDescriptorImageInfo& image,
                         const VkDescriptorBufferInfo& buffer, VkBufferView texels) const {
    const VkWriteDescriptorSet update{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = binding_types.at(binding),
        .pImageInfo = &image,
        .pBufferInfo = &buffer,
        .pTexelBufferView = &texels,
    };
    vkUpdateDescriptorSets(device_, 1, &update, 0, nullptr);
}

void GpuPerformer::write(VkDescriptorSet set, std::uint32_t binding, const Operand& operand) const {
    const auto [offset, size] = operand.cell.bytes();
    if (operand.buffer) return write(set, binding, {}, {operand.buffer.handle(), offset, size});
    const ViewOptions cell{.mips = {operand.cell.mip, 1}, .layers = {operand.cell.layer, 1}};
    const VkDescriptorImageInfo storage{VK_NULL_HANDLE, operand.image.view(cell), VK_IMAGE_LAYOUT_GENERAL};
    write(set, binding, binding == 0 ? operand.image.as_sampled(sampler_.get(), cell) : storage, {});
}

VkPipelineShaderStageCreateInfo GpuPerformer::stage(VkShaderStageFlagBits kind, const std::string& shader) {
    auto& compiled = modules_[shader];
    if (!compiled) {
        const VkShaderModuleCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = spirv_of(shader).size() * 4,
            .pCode = spirv_of(shader).data(),
        };
        compiled =
            Unique<VkShaderModule>::make(device_, vkCreateShaderModule, vkDestroyShaderModule, info, "load a shader");
    }
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = compiled.get(),
            .pName = "main"};
}

void GpuPerformer::bind_for_dispatch(VkCommandBuffer commands, const std::string& shader, const Layout& layout,
                                     VkDescriptorSet set) {
    auto& kernel = kernels_[shader];
    if (!kernel) {
        const VkComputePipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, shader),
            .layout = layout.pipeline.get(),
        };
        VkPipeline made = VK_NULL_HANDLE;
        check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &made), "create a pipeline");
        kernel = {device_, made, vkDestroyPipeline};
    }
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline.get(), 0, 1, &set, 0, nullptr);
}

void GpuPerformer::bind_for_drawing(VkCommandBuffer commands, const DrawSetup& setup, const Words& bindings) {
    auto& pipeline = draws_[setup];
    if (!pipeline) {
        const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, setup.vertex),
                                stage(VK_SHADER_STAGE_FRAGMENT_BIT, setup.fragment)};
        pipeline = make_draw_pipeline(device_, layout_for(bindings).pipeline.get(), stages, setup);
    }
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.get());
}

}  // namespace frameloom::vulkan
