#include "copy_kernel.hpp"

#include <array>

#include "shader/compile/glsl.hpp"

namespace frameloom::benchmarks {
namespace {

using vulkan::Unique;

constexpr std::uint32_t bytes_per_group = 256 * 16;
constexpr std::string_view copy_glsl = R"(
    layout(local_size_x = 256) in;
    layout(binding = 0) restrict buffer Bytes { uvec4 at[]; } buffers[2];
    void main() { buffers[1].at[gl_GlobalInvocationID.x] = buffers[0].at[gl_GlobalInvocationID.x]; })";

Unique<VkPipeline> make_pipeline(const vulkan::Functions& vk, VkDevice device, VkPipelineLayout layout) {
    const shader::Spirv code = shader::translate({.kind = shader::ShaderKind::compute, .text = copy_glsl}).spirv;
    const VkShaderModuleCreateInfo module_info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = std::span(code).size_bytes(),
        .pCode = code.data(),
    };
    const auto module = Unique<VkShaderModule>::make(device, vk.vkCreateShaderModule, vk.vkDestroyShaderModule,
                                                     module_info, "load the copy");
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module.get(),
                  .pName = "main"},
        .layout = layout,
    };
    VkPipeline pipeline = VK_NULL_HANDLE;
    vulkan::check(vk.vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                  "compile the copy");
    return {device, pipeline, vk.vkDestroyPipeline};
}

}  // namespace

CopyKernel::CopyKernel(const vulkan::Backend& backend, const vulkan::Buffer& source, const vulkan::Buffer& target)
    : groups_(static_cast<std::uint32_t>(source.size() / bytes_per_group)) {
    const vulkan::Functions& vk = backend.functions();
    VkDevice device = backend.handles().device;
    constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const std::array buffers{source.as_descriptor(), target.as_descriptor()};

    const VkDescriptorSetLayoutBinding binding{0, type, buffers.size(), VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
    set_layout_ = Unique<VkDescriptorSetLayout>::make(
        device, vk.vkCreateDescriptorSetLayout, vk.vkDestroyDescriptorSetLayout, set_info, "lay out the copy's set");
    VkDescriptorSetLayout set_layout = set_layout_.get();
    const VkPipelineLayoutCreateInfo layout_info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout};
    layout_ = Unique<VkPipelineLayout>::make(device, vk.vkCreatePipelineLayout, vk.vkDestroyPipelineLayout, layout_info,
                                             "lay out the copy");
    pipeline_ = make_pipeline(vk, device, layout_.get());

    const VkDescriptorPoolSize size{type, buffers.size()};
    const VkDescriptorPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
    pool_ = Unique<VkDescriptorPool>::make(device, vk.vkCreateDescriptorPool, vk.vkDestroyDescriptorPool, pool_info,
                                           "create the copy's pool");
    const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 .descriptorPool = pool_.get(),
                                                 .descriptorSetCount = 1,
                                                 .pSetLayouts = &set_layout};
    vulkan::check(vk.vkAllocateDescriptorSets(device, &allocation, &set_), "allocate the copy's set");
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .descriptorCount = buffers.size(),
                                     .descriptorType = type,
                                     .pBufferInfo = buffers.data()};
    vk.vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

void CopyKernel::record(vulkan::PassContext& context) const {
    const vulkan::Functions& vk = context.functions();
    vk.vkCmdBindPipeline(context.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
    vk.vkCmdBindDescriptorSets(context.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &set_, 0,
                               nullptr);
    vk.vkCmdDispatch(context.commands(), groups_, 1, 1);
}

}  // namespace frameloom::benchmarks
