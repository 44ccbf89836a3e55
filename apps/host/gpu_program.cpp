#include "host/gpu_program.hpp"

namespace frameloom::host {
namespace {

using vulkan::Unique;

std::uint32_t count_of(const auto& items) {
    return static_cast<std::uint32_t>(items.size());
}

// The stages of a pipeline that is being made, and their modules.
struct ShaderStages {
    void add(VkShaderStageFlagBits stage, Spirv code) {
        if (code.empty()) return;
        const VkShaderModuleCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = code.size_bytes(),
            .pCode = code.data(),
        };
        modules.push_back(
            Unique<VkShaderModule>::make(device, vkCreateShaderModule, vkDestroyShaderModule, info, "load a shader"));
        infos.push_back({
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = modules.back().get(),
            .pName = "main",
        });
    }

    VkDevice device;
    std::vector<Unique<VkShaderModule>> modules;
    std::vector<VkPipelineShaderStageCreateInfo> infos;
};

VkPipeline create_compute(const ShaderStages& stages, VkPipelineLayout layout) {
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stages.infos.front(),
        .layout = layout,
    };
    VkPipeline pipeline{};
    vulkan::check(vkCreateComputePipelines(stages.device, {}, 1, &info, nullptr, &pipeline), "create a pipeline");
    return pipeline;
}

VkPipelineColorBlendAttachmentState blend_state(bool blend) {
    return {
        .blendEnable = blend,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
}

VkPipeline create_graphics(const ShaderStages& stages, VkPipelineLayout layout, const GpuProgramOptions& options) {
    const VkVertexInputBindingDescription vertex_buffer{.stride = options.vertex_bytes};
    const VkPipelineVertexInputStateCreateInfo vertices{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = options.attributes.empty() ? 0U : 1U,
        .pVertexBindingDescriptions = &vertex_buffer,
        .vertexAttributeDescriptionCount = count_of(options.attributes),
        .pVertexAttributeDescriptions = options.attributes.data(),
    };
    const VkPipelineInputAssemblyStateCreateInfo triangles{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineViewportStateCreateInfo one_viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    const VkPipelineRasterizationStateCreateInfo rasterizer{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = options.cull,
        .lineWidth = 1,
    };
    const VkPipelineMultisampleStateCreateInfo one_sample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = options.depth != VK_FORMAT_UNDEFINED,
        .depthWriteEnable = options.depth != VK_FORMAT_UNDEFINED,
        .depthCompareOp = VK_COMPARE_OP_LESS,
    };
    const std::vector blends(options.colors.size(), blend_state(options.blend));
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = count_of(blends),
        .pAttachments = blends.data(),
    };
    // The backend sets both when it begins rendering.
    const std::array set_by_pass{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = count_of(set_by_pass),
        .pDynamicStates = set_by_pass.data(),
    };
    const VkPipelineRenderingCreateInfo attachments{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = count_of(options.colors),
        .pColorAttachmentFormats = options.colors.data(),
        .depthAttachmentFormat = options.depth,
    };
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &attachments,
        .stageCount = count_of(stages.infos),
        .pStages = stages.infos.data(),
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &triangles,
        .pViewportState = &one_viewport,
        .pRasterizationState = &rasterizer,
        .pMultisampleState = &one_sample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .pDynamicState = &dynamic,
        .layout = layout,
    };
    VkPipeline pipeline{};
    vulkan::check(vkCreateGraphicsPipelines(stages.device, {}, 1, &info, nullptr, &pipeline), "create a pipeline");
    return pipeline;
}

}  // namespace

GpuProgram::GpuProgram(const vulkan::Backend& backend, const GpuProgramOptions& options)
    : backend_(backend),
      device_(backend.handles().device),
      bind_point_(options.compute.empty() ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE),
      bindings_(options.bindings),
      table_size_(options.table_size) {
    create_layouts(options.push_bytes);
    if (!bindings_.empty()) allocate_sets();

    ShaderStages stages{device_};
    stages.add(VK_SHADER_STAGE_COMPUTE_BIT, options.compute);
    stages.add(VK_SHADER_STAGE_VERTEX_BIT, options.vertex);
    stages.add(VK_SHADER_STAGE_MESH_BIT_EXT, options.mesh);
    stages.add(VK_SHADER_STAGE_FRAGMENT_BIT, options.fragment);
    VkPipeline created = options.compute.empty() ? create_graphics(stages, layout_.get(), options)
                                                 : create_compute(stages, layout_.get());
    pipeline_ = {device_, created, vkDestroyPipeline};
}

void GpuProgram::create_layouts(std::uint32_t push_bytes) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(bindings_.size());
    for (const VkDescriptorType type : bindings_)
        bindings.push_back({count_of(bindings), type, table_size_, VK_SHADER_STAGE_ALL});
    const VkDescriptorSetLayoutCreateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count_of(bindings),
        .pBindings = bindings.data(),
    };
    set_layout_ = Unique<VkDescriptorSetLayout>::make(device_, vkCreateDescriptorSetLayout,
                                                      vkDestroyDescriptorSetLayout, set_info, "create a set layout");

    VkDescriptorSetLayout set_layout = set_layout_.get();
    const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, push_bytes};
    const VkPipelineLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = push_bytes > 0 ? 1U : 0U,
        .pPushConstantRanges = &constants,
    };
    layout_ = Unique<VkPipelineLayout>::make(device_, vkCreatePipelineLayout, vkDestroyPipelineLayout, info,
                                             "create a pipeline layout");
}

void GpuProgram::allocate_sets() {
    const std::uint32_t slots = backend_.options().frames_in_flight;
    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(bindings_.size());
    for (const VkDescriptorType type : bindings_) sizes.push_back({type, slots * table_size_});
    const VkDescriptorPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = slots,
        .poolSizeCount = count_of(sizes),
        .pPoolSizes = sizes.data(),
    };
    pool_ = Unique<VkDescriptorPool>::make(device_, vkCreateDescriptorPool, vkDestroyDescriptorPool, pool_info,
                                           "create a descriptor pool");

    const std::vector layouts(slots, set_layout_.get());
    const VkDescriptorSetAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool_.get(),
        .descriptorSetCount = slots,
        .pSetLayouts = layouts.data(),
    };
    sets_.resize(slots);
    vulkan::check(vkAllocateDescriptorSets(device_, &info, sets_.data()), "allocate descriptor sets");
}

void GpuProgram::bind(const vulkan::PassContext& context, std::initializer_list<Descriptor> descriptors) const {
    vkCmdBindPipeline(context.commands(), bind_point_, pipeline_.get());
    if (sets_.empty()) return;
    VkDescriptorSet set = sets_[backend_.frame().slot];
    std::uint32_t binding = 0;
    for (const Descriptor& descriptor : descriptors) {
        const VkWriteDescriptorSet write{
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType = bindings_.at(binding),
            .pImageInfo = std::get_if<VkDescriptorImageInfo>(&descriptor),
            .pBufferInfo = std::get_if<VkDescriptorBufferInfo>(&descriptor),
        };
        vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
        ++binding;
    }
    vkCmdBindDescriptorSets(context.commands(), bind_point_, layout_.get(), 0, 1, &set, 0, nullptr);
}

void GpuProgram::write_table(std::span<const VkDescriptorImageInfo> images) const {
    const VkWriteDescriptorSet write{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = sets_[backend_.frame().slot],
        .descriptorCount = count_of(images),
        .descriptorType = bindings_.at(0),
        .pImageInfo = images.data(),
    };
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
}

Unique<VkSampler> make_sampler(const vulkan::Backend& backend, VkFilter filter, VkCompareOp compare) {
    const VkSamplerCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .compareEnable = compare != VK_COMPARE_OP_NEVER,
        .compareOp = compare,
    };
    return Unique<VkSampler>::make(backend.handles().device, vkCreateSampler, vkDestroySampler, info,
                                   "create a sampler");
}

}  // namespace frameloom::host
