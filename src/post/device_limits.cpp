#include "post/device_limits.hpp"

#include <algorithm>

#include "chain/refusals.hpp"
#include "shader/lower/lower.hpp"

namespace frameloom::post {
namespace {

std::uint64_t device_memory(const vulkan::Backend& backend) {
    VkPhysicalDeviceMemoryProperties memory{};
    backend.functions().vkGetPhysicalDeviceMemoryProperties(backend.handles().physical_device, &memory);
    std::uint64_t largest = 0;
    for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest = std::max(largest, heap.size);
    }
    return largest;
}

std::uint64_t bytes_needed(const PlanBytes& bytes, MemoryMode mode) {
    if (mode == MemoryMode::heap) return bytes.heap;
    return mode == MemoryMode::slots ? bytes.planned : bytes.unshared;
}

void check_target(const vulkan::Backend& backend, const PlannedPass& pass) {
    const Shape& shape = pass.shape;
    const VkPhysicalDeviceLimits& limits = backend.properties().limits;
    const std::uint32_t side =
        std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
    if (std::max(shape.extent.width, shape.extent.height) > side) {
        throw pass_error(ErrorCode::limit_exceeded, pass.spec, "is ", to_string(shape.extent),
                         ", but this device allows at most ", side, " texels on a side");
    }
    VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    if (shape.mips > 1) needed |= VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
    if ((backend.format_features(shape.format) & needed) != needed) {
        throw pass_error(ErrorCode::unsupported, pass.spec, "has the target ", to_string(shape),
                         ", which this device cannot render to; choose another format, such as rgba16f");
    }
}

bool is_enabled(std::string_view feature, const vulkan::Features& enabled) {
    const std::pair<std::string_view, bool> known[] = {
        {"shaderFloat16", enabled.float16},
        {"shaderInt16", enabled.int16},
        {"shaderFloat64", enabled.float64},
        {"shaderInt8", enabled.int8},
        {"shaderInt64", enabled.int64},
        {"shaderIntegerDotProduct", enabled.integer_dot_product},
        {"shaderImageGatherExtended", enabled.gather_extended},
        {"shaderDemoteToHelperInvocation", enabled.demote_to_helper},
        {"sampleRateShading", enabled.sample_rate_shading},
        {"uniformAndStorageBuffer16BitAccess", enabled.storage_16bit},
    };
    return std::ranges::find(known, std::pair(feature, true)) != std::end(known);
}

void check_shader(const vulkan::Backend& backend, const PassSpec& pass, const shader::Shader& shader) {
    for (const std::string& feature : shader.features) {
        if (is_enabled(feature, backend.handles().features)) continue;
        throw pass_error(ErrorCode::unsupported, pass, "has a shader that needs the Vulkan feature ", feature,
                         ", which is not enabled on this device");
    }
    const auto require = [&](std::uint64_t amount, std::uint32_t limit, const char* what, const char* way_out) {
        if (amount <= limit) return;
        throw pass_error(ErrorCode::limit_exceeded, pass, "has a shader with ", amount, " ", what,
                         ", but this device allows ", limit, "; ", way_out);
    };
    const VkPhysicalDeviceLimits& limits = backend.properties().limits;
    if (shader.push_constants && shader.push_constants->used) {
        require(shader.push_constants->bytes, limits.maxPushConstantsSize, "bytes of push constants",
                "move them to a uniform block, which is filled by name in the same way");
    }
    for (const shader::Block& block : shader.uniform_blocks) {
        require(block.bytes, limits.maxUniformBufferRange, "bytes in a uniform block", "put large tables in a texture");
    }
    require(std::ranges::count(shader.uniform_blocks, true, &shader::Block::used),
            limits.maxPerStageDescriptorUniformBuffers, "uniform blocks", "merge some");
    require(std::ranges::count(shader.samplers, true, &shader::Sampler::used),
            std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages), "samplers",
            "split the pass");
    std::uint64_t invocations = 1;
    for (std::size_t axis = 0; axis < shader.work_group.size(); ++axis) {
        require(shader.work_group[axis], limits.maxComputeWorkGroupSize[axis], "invocations along one axis",
                "make its work group smaller");
        invocations *= shader.work_group[axis];
    }
    require(invocations, limits.maxComputeWorkGroupInvocations, "invocations in a work group", "make it smaller");
}

}  // namespace

bool can_store(const vulkan::Backend& backend, const Shape& target) {
    const Format stored = shader::storage_format(target.format);
    const bool is_basic =
        stored == Format::rgba8 || stored == Format::rgba16f || stored == Format::r32f || stored == Format::rgba32f;
    return (is_basic || backend.handles().features.storage_extended_formats) &&
           backend.supports(descriptor_of(target), VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
}

DispatchLimits dispatch_limits(const vulkan::Backend& backend) {
    const VkPhysicalDeviceLimits& limits = backend.properties().limits;
    return {
        .push_bytes = limits.maxPushConstantsSize,
        .samplers = std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages),
        .storage_images = limits.maxPerStageDescriptorStorageImages,
        .uniform_blocks = limits.maxPerStageDescriptorUniformBuffers,
        .invocations = limits.maxComputeWorkGroupInvocations,
    };
}

void check_targets(const vulkan::Backend& backend, const Plan& plan) {
    for (const Slot& slot : plan.slots) check_target(backend, plan.passes[slot.passes.front()]);

    const std::uint64_t needed = bytes_needed(plan.bytes, backend.options().memory);
    if (const std::uint64_t available = device_memory(backend); needed > available) {
        const auto largest = std::ranges::max_element(plan.slots, {}, &Slot::bytes);
        throw pass_error(ErrorCode::limit_exceeded, plan.passes[largest->passes.front()].spec, "(",
                         to_string(largest->shape), ") is the largest of targets that need ", needed >> 20,
                         " MiB, but this device has ", available >> 20, " MiB; use smaller sizes or formats");
    }
}

void check_shaders(const vulkan::Backend& backend, const Plan& plan, const PlanShaders& shaders) {
    for (std::size_t pass = 0; pass < plan.passes.size(); ++pass) {
        check_shader(backend, plan.passes[pass].spec, *shaders.passes[pass].shader);
    }
}

void check_filters(const vulkan::Backend& backend, const Plan& plan, const ImageTable& images,
                   std::span<const Step> steps) {
    for (const Step& step : steps) {
        for (const Step::Read& read : step.reads) {
            const vulkan::ImageFormat format = images[read.image].format;
            const bool filters =
                (backend.format_features(format) & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0;
            if (filters || read.filter == Filter::nearest) continue;
            throw pass_error(ErrorCode::unsupported, plan.passes[step.passes.front()].spec, "filters an image in ",
                             format.core() ? to_string(*format.core()) : "a depth or host format",
                             ", which this device cannot; set filter = \"nearest\" or choose another format");
        }
    }
}

}  // namespace frameloom::post
