#include "post/pipelines.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "shader/compile/compile.hpp"
#include "steps/parallel.hpp"

namespace frameloom::post {
namespace {

using steps::bytes_of;
using steps::Step;
using vulkan::Unique;

class PipelineMaker {
public:
    PipelineMaker(const vulkan::Backend& backend, std::string_view cache_data)
        : vk_(backend.functions()), device_(backend.handles().device) {
        const VkPipelineCacheCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
            .initialDataSize = cache_data.size(),
            .pInitialData = cache_data.data(),
        };
        cache_ = Unique<VkPipelineCache>::make(device_, vk_.vkCreatePipelineCache, vk_.vkDestroyPipelineCache, info,
                                               "create a pipeline cache");
    }

    void set_vertex_shader(const shader::Spirv& code) { vertex_shader_ = module(code); }

    // May run on many threads at once.
    [[nodiscard]] Pipeline make(const Step& step, Format target) const {
        Pipeline made{.set_layout = set_layout(step)};
        made.layout = layout(step, made.set_layout.get());
        const Unique<VkShaderModule> code = module(step.code);
        VkPipeline pipeline = VK_NULL_HANDLE;
        const VkResult result = step.stage == Stage::compute
                                    ? create_compute(step, code.get(), made.layout.get(), pipeline)
                                    : create_draw(step, code.get(), made.layout.get(), target, pipeline);
        vulkan::check(result, concat("create the pipeline of pass '", step.name, "'"));
        made.pipeline = {device_, pipeline, vk_.vkDestroyPipeline};
        return made;
    }

    [[nodiscard]] std::string cache_data() const {
        std::size_t size = 0;
        vulkan::check(vk_.vkGetPipelineCacheData(device_, cache_.get(), &size, nullptr), "size a pipeline cache");
        std::string data(size, '\0');
        vulkan::check(vk_.vkGetPipelineCacheData(device_, cache_.get(), &size, data.data()), "read a pipeline cache");
        data.resize(size);
        return data;
    }

private:
    static VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits stage, VkShaderModule code) {
        return {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = code,
            .pName = "main",
        };
    }

    [[nodiscard]] Unique<VkShaderModule> module(const shader::Spirv& code) const {
        const VkShaderModuleCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = std::span(code).size_bytes(),
            .pCode = code.data(),
        };
        return Unique<VkShaderModule>::make(device_, vk_.vkCreateShaderModule, vk_.vkDestroyShaderModule, info,
                                            "create a shader module");
    }

    [[nodiscard]] Unique<VkDescriptorSetLayout> set_layout(const Step& step) const {
        std::vector<VkDescriptorSetLayoutBinding> bindings;
        const auto add = [&](std::uint32_t binding, VkDescriptorType type) {
            bindings.push_back({
                .binding = binding,
                .descriptorType = type,
                .descriptorCount = 1,
                .stageFlags = shader_stages(step),
            });
        };
        for (const Step::Read& read : step.reads) add(read.binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
        for (const Step::UniformBlock& block : step.uniform_blocks)
            add(block.binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
        for (const steps::StorageUse& use : step.storage) add(use.binding, descriptor_type(use));
        if (step.weights) add(step.weights->binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
        for (const Step::Target& target : step.targets) {
            if (step.stage == Stage::compute) add(target.binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
        }
        const VkDescriptorSetLayoutCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = static_cast<std::uint32_t>(bindings.size()),
            .pBindings = bindings.data(),
        };
        return Unique<VkDescriptorSetLayout>::make(device_, vk_.vkCreateDescriptorSetLayout,
                                                   vk_.vkDestroyDescriptorSetLayout, info, "create a set layout");
    }

    [[nodiscard]] Unique<VkPipelineLayout> layout(const Step& step, VkDescriptorSetLayout set) const {
        const VkPushConstantRange push{.stageFlags = shader_stages(step), .size = step.push_bytes};
        const VkPipelineLayoutCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
            .setLayoutCount = 1,
            .pSetLayouts = &set,
            .pushConstantRangeCount = step.push_bytes > 0 ? 1U : 0U,
            .pPushConstantRanges = &push,
        };
        return Unique<VkPipelineLayout>::make(device_, vk_.vkCreatePipelineLayout, vk_.vkDestroyPipelineLayout, info,
                                              "create a pipeline layout");
    }

    VkResult create_compute(const Step& step, VkShaderModule code, VkPipelineLayout pipeline_layout,
                            VkPipeline& pipeline) const {
        VkComputePipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = stage_info(VK_SHADER_STAGE_COMPUTE_BIT, code),
            .layout = pipeline_layout,
        };
        if (step.weights) info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
        return vk_.vkCreateComputePipelines(device_, cache_.get(), 1, &info, nullptr, &pipeline);
    }

    VkResult create_draw(const Step& step, VkShaderModule fragment, VkPipelineLayout pipeline_layout,
                         vulkan::ImageFormat target, VkPipeline& pipeline) const {
        const Unique<VkShaderModule> own_vertex =
            step.vertex_code.empty() ? Unique<VkShaderModule>() : module(step.vertex_code);
        const std::array stages{
            stage_info(VK_SHADER_STAGE_VERTEX_BIT, (own_vertex ? own_vertex : vertex_shader_).get()),
            stage_info(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
        const VkPipelineVertexInputStateCreateInfo vertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
        const VkPipelineInputAssemblyStateCreateInfo assembly{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
        };
        const VkPipelineViewportStateCreateInfo viewport{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .scissorCount = 1,
        };
        const VkPipelineRasterizationStateCreateInfo rasterization{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .lineWidth = 1,
        };
        const VkPipelineMultisampleStateCreateInfo multisample{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
        };
        const VkPipelineColorBlendAttachmentState no_blending{
            .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                              VK_COLOR_COMPONENT_A_BIT,
        };
        const VkPipelineColorBlendStateCreateInfo blend{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1,
            .pAttachments = &no_blending,
        };
        const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
        const VkPipelineDynamicStateCreateInfo dynamic{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            .dynamicStateCount = dynamic_states.size(),
            .pDynamicStates = dynamic_states.data(),
        };
        const VkPipelineRenderingCreateInfo rendering{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &target.vk,
        };
        const VkGraphicsPipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
            .pNext = &rendering,
            .stageCount = stages.size(),
            .pStages = stages.data(),
            .pVertexInputState = &vertices,
            .pInputAssemblyState = &assembly,
            .pViewportState = &viewport,
            .pRasterizationState = &rasterization,
            .pMultisampleState = &multisample,
            .pColorBlendState = &blend,
            .pDynamicState = &dynamic,
            .layout = pipeline_layout,
        };
        return vk_.vkCreateGraphicsPipelines(device_, cache_.get(), 1, &info, nullptr, &pipeline);
    }

    const vulkan::Functions& vk_;
    VkDevice device_;
    Unique<VkPipelineCache> cache_;
    Unique<VkShaderModule> vertex_shader_;
};

}  // namespace

std::string device_key(const VkPhysicalDeviceProperties& device) {
    return concat(device.deviceName, " ", device.vendorID, " ", device.deviceID, " ", device.driverVersion, " ",
                  shader::digest({bytes_of(device.pipelineCacheUUID)}));
}

StepPipelines make_pipelines(const vulkan::Backend& backend, const Plan& plan, std::span<const Step> steps,
                             const steps::ByDigest<Pipeline>& earlier, const steps::Compiler& compiler) {
    const shader::Cache& cache = compiler.cache;
    const auto target_of = [&](const Step& step) { return plan.passes[step.passes.front()].shape.format; };
    std::vector<std::string> keys;
    for (const Step& step : steps)
        keys.push_back(shader::digest({bytes_of(step.code), bytes_of(step.vertex_code), to_string(target_of(step))}));

    StepPipelines pipelines;
    const std::vector<std::size_t> missing = steps::carry_over(keys, earlier, pipelines.made);
    if (!missing.empty()) {
        std::string cache_key = "pipelines " + device_key(backend.properties());
        for (const std::size_t step : missing) cache_key += keys[step];
        const std::optional<std::string> stored = cache.load(cache_key);

        PipelineMaker maker(backend, stored.value_or(""));
        if (std::ranges::any_of(missing, [&](std::size_t step) { return steps[step].stage == Stage::fragment; })) {
            maker.set_vertex_shader(shader::fullscreen_vertex_shader(cache).spirv);
        }
        steps::for_each_in_parallel(compiler.executor, missing.size(), [&](std::size_t job) {
            const Step& step = steps[missing[job]];
            pipelines.made.at(keys[missing[job]]) = std::make_shared<Pipeline>(maker.make(step, target_of(step)));
        });
        if (!stored) cache.store(cache_key, maker.cache_data());
    }
    // Pictures of changing sizes come back to the same few variants of a shader.
    constexpr std::size_t most_spare = 64;
    if (earlier.size() <= pipelines.made.size() + most_spare) pipelines.made.insert(earlier.begin(), earlier.end());
    for (const std::string& key : keys) pipelines.steps.push_back(pipelines.made.at(key).get());
    return pipelines;
}

}  // namespace frameloom::post
