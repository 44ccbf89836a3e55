#include "post/step_recorder.hpp"

#include "shader/lower/lower.hpp"

namespace frameloom::post {
namespace {

using steps::Step;

VkSamplerCreateInfo sampler_info(const Step::Read& read) {
    constexpr std::array address_modes{VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                       VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                       VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
    const bool linear = read.filter == Filter::linear;
    return {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = linear && read.blend_mips ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = address_modes.at(index_of(read.wrap)),
        .addressModeV = address_modes.at(index_of(read.wrap)),
        .maxLod = VK_LOD_CLAMP_NONE,
        .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
    };
}

VkDescriptorImageInfo as_target(const vulkan::Image& image) {
    const Format stored = shader::storage_format(image.descriptor().format.core().value());
    return {.imageView = image.view({.mips = {0, 1}, .format = stored}), .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
}

}  // namespace

StepRecorder::StepRecorder(vulkan::Backend& backend, const steps::PlanShaders& shaders, std::span<const Step> steps,
                           std::span<const Pipeline* const> pipelines, const vulkan::Buffer& earlier_uniforms)
    : backend_(backend), steps_(steps), pipelines_(pipelines), uniforms_(earlier_uniforms), scratch_(steps.size()) {
    create_samplers();
    create_sets();
    create_uniforms(shaders);
}

vulkan::Unique<VkSampler>& StepRecorder::sampler_for(const Step::Read& read) {
    return samplers_[{read.filter, read.wrap, read.blend_mips}];
}

void StepRecorder::create_samplers() {
    const vulkan::Functions& vk = backend_.functions();
    for (const Step& step : steps_) {
        for (const Step::Read& read : step.reads) {
            if (sampler_for(read)) continue;
            sampler_for(read) =
                vulkan::Unique<VkSampler>::make(backend_.handles().device, vk.vkCreateSampler, vk.vkDestroySampler,
                                                sampler_info(read), "create a sampler");
        }
    }
}

void StepRecorder::create_sets() {
    // A pool's counts may not be zero, so each starts at one.
    std::array sizes{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                     VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},
                     VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                     VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    std::vector<VkDescriptorSetLayout> layouts;
    for (std::uint32_t slot = 0; slot < backend_.options().frames_in_flight; ++slot) {
        for (std::size_t step = 0; step < steps_.size(); ++step) {
            sizes[0].descriptorCount += steps_[step].reads.size();
            sizes[1].descriptorCount += steps_[step].targets.size();
            sizes[2].descriptorCount += steps_[step].uniform_blocks.size();
            sizes[3].descriptorCount += steps_[step].weights ? 1 : 0;
            for (const steps::StorageUse& use : steps_[step].storage) ++sizes[use.is_buffer ? 3 : 1].descriptorCount;
            layouts.push_back(pipelines_[step]->set_layout.get());
        }
    }
    const vulkan::Functions& vk = backend_.functions();
    VkDevice device = backend_.handles().device;
    const VkDescriptorPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = static_cast<std::uint32_t>(layouts.size()),
        .poolSizeCount = sizes.size(),
        .pPoolSizes = sizes.data(),
    };
    pool_ = vulkan::Unique<VkDescriptorPool>::make(device, vk.vkCreateDescriptorPool, vk.vkDestroyDescriptorPool,
                                                   pool_info, "create a descriptor pool");
    const VkDescriptorSetAllocateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool_.get(),
        .descriptorSetCount = pool_info.maxSets,
        .pSetLayouts = layouts.data(),
    };
    sets_.resize(layouts.size());
    vulkan::check(vk.vkAllocateDescriptorSets(device, &set_info, sets_.data()), "allocate descriptor sets");
}

void StepRecorder::create_uniforms(const steps::PlanShaders& shaders) {
    const VkDeviceSize alignment = backend_.properties().limits.minUniformBufferOffsetAlignment;
    for (const Step& step : steps_) {
        std::vector<VkDeviceSize>& offsets = uniform_offsets_.emplace_back();
        for (const Step::UniformBlock& block : step.uniform_blocks) {
            offsets.push_back(uniform_bytes_per_slot_);
            const VkDeviceSize bytes = shaders.passes[block.pass].shader->uniform_blocks[block.block].bytes;
            uniform_bytes_per_slot_ += (bytes + alignment - 1) / alignment * alignment;
        }
    }
    const VkDeviceSize available = uniforms_ ? uniforms_.size() / backend_.options().frames_in_flight : 0;
    if (uniform_bytes_per_slot_ <= available) {
        uniform_bytes_per_slot_ = available;  // Each slot stays where the earlier chain's frames have it.
        return;
    }
    // Only the host writes it, and submitting makes that visible, so the graph need not know of this buffer.
    uniforms_ =
        backend_.create_buffer("chain uniforms", {uniform_bytes_per_slot_ * backend_.options().frames_in_flight},
                               {.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, .host = vulkan::HostAccess::upload});
}

void StepRecorder::write_set(std::size_t index, VkDescriptorSet set, const FrameState& frame,
                             vulkan::PassContext& context) {
    const Step& step = steps_[index];
    Scratch& scratch = scratch_[index];
    scratch.writes.clear();
    scratch.image_infos.clear();
    scratch.buffer_infos.clear();
    // The writes point into these, so they must not move.
    scratch.image_infos.reserve(step.reads.size() + step.targets.size() + step.storage.size());
    scratch.buffer_infos.reserve(step.uniform_blocks.size() + step.storage.size() + 1);
    const auto write = [&](std::uint32_t binding, VkDescriptorType type) -> VkWriteDescriptorSet& {
        return scratch.writes.emplace_back(VkWriteDescriptorSet{
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType = type,
        });
    };

    const StepHandles& handles = frame.steps[index];
    for (std::size_t number = 0; number < step.reads.size(); ++number) {
        const Step::Read& read = step.reads[number];
        write(read.binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER).pImageInfo = &scratch.image_infos.emplace_back(
            context.get(handles.reads[number]).as_sampled(sampler_for(read).get(), {.mips = {0, read.levels}}));
    }
    for (std::size_t number = 0; number < step.targets.size() && step.stage == Stage::compute; ++number) {
        write(step.targets[number].binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE).pImageInfo =
            &scratch.image_infos.emplace_back(as_target(context.get(handles.targets[number])));
    }
    for (std::size_t number = 0; number < step.storage.size(); ++number) {
        const auto& [image, buffer] = handles.storage[number];
        VkWriteDescriptorSet& storage = write(step.storage[number].binding, descriptor_type(step.storage[number]));
        if (image) storage.pImageInfo = &scratch.image_infos.emplace_back(context.get(image).as_storage());
        if (buffer) storage.pBufferInfo = &scratch.buffer_infos.emplace_back(context.get(buffer).as_descriptor());
    }
    if (step.weights) {
        write(step.weights->binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER).pBufferInfo =
            &scratch.buffer_infos.emplace_back(context.get(handles.weights).as_descriptor());
    }
    for (std::size_t number = 0; number < step.uniform_blocks.size(); ++number) {
        const Step::UniformBlock& block = step.uniform_blocks[number];
        const steps::BlockValues& values = frame.passes[block.pass].uniform_blocks[block.block];
        const VkDeviceSize offset = backend_.frame().slot * uniform_bytes_per_slot_ + uniform_offsets_[index][number];
        values.write(frame.values, uniforms_.bytes().subspan(offset));
        write(block.binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER).pBufferInfo =
            &scratch.buffer_infos.emplace_back(VkDescriptorBufferInfo{uniforms_.handle(), offset, values.size()});
    }
    context.functions().vkUpdateDescriptorSets(backend_.handles().device, scratch.writes.size(), scratch.writes.data(),
                                               0, nullptr);
}

void StepRecorder::record(std::size_t index, const FrameState& frame, vulkan::PassContext& context) {
    const Step& step = steps_[index];
    Scratch& scratch = scratch_[index];
    const Pipeline& pipeline = *pipelines_[index];
    const vulkan::Functions& vk = context.functions();
    VkCommandBuffer commands = context.commands();
    const auto bind_point =
        step.stage == Stage::compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;

    VkDescriptorSet set = sets_[backend_.frame().slot * steps_.size() + index];
    write_set(index, set, frame, context);
    vk.vkCmdBindPipeline(commands, bind_point, pipeline.pipeline.get());
    vk.vkCmdBindDescriptorSets(commands, bind_point, pipeline.layout.get(), 0, 1, &set, 0, nullptr);
    if (step.push_bytes > 0) {
        scratch.push_bytes.resize(step.push_bytes);
        for (const Step::PushBlock& block : step.push_blocks) {
            frame.passes[block.pass].push_constants->write(frame.values,
                                                           std::span(scratch.push_bytes).subspan(block.offset));
        }
        vk.vkCmdPushConstants(commands, pipeline.layout.get(), shader_stages(step), 0, step.push_bytes,
                              scratch.push_bytes.data());
    }
    if (step.stage == Stage::compute) {
        vk.vkCmdDispatch(commands, step.groups.width, step.groups.height, 1);
    } else {
        vk.vkCmdDraw(commands, step.vertex_code.empty() ? 3 : 4, 1, 0, 0);
    }
}

}  // namespace frameloom::post
