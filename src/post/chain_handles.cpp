#include "post/chain_handles.hpp"

#include <algorithm>

#include "post/input_layout.hpp"

namespace frameloom::post {
namespace {

KeptSpec spec_of_target(const PlannedPass& pass, const Slot& slot, const steps::DeviceLimits& limits) {
    // Fit for a draw and a dispatch alike, so that the state survives an edit that changes the stage.
    const VkImageUsageFlags storage = limits.support(pass.shape.format).store ? VK_IMAGE_USAGE_STORAGE_BIT : 0;
    return {.name = pass.spec.name,
            .description = {descriptor_of(pass.shape)},
            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | storage,
            .is_state = true,
            .frames_kept = slot.frames_kept};
}

KeptSpec spec_of_resource(const PlannedResource& resource, bool is_written) {
    return {.name = resource.spec.name,
            .description = description_of(resource),
            .usage = resource.is_texture ? 0U : VkImageUsageFlags{VK_IMAGE_USAGE_STORAGE_BIT},
            .data = resource.spec.data,
            .is_state = resource.spec.persistent,
            .frames_kept = is_written ? resource.frames_kept : 0};
}

}  // namespace

ChainHandles::ChainHandles(const Plan& plan, const steps::ImageTable& images, std::span<const steps::Step> steps,
                           const steps::DeviceLimits& limits)
    : plan_(plan),
      images_(images),
      is_written_(plan.resources.size()),
      handles_(images.size()),
      starts_(plan.resources.size()) {
    for (const steps::Step& step : steps) {
        for (const steps::StorageUse& use : step.storage) {
            if (use.written) is_written_[use.resource] = true;
        }
        if (const auto& weights = step.weights)
            kept_specs_.push_back({weights->name, {.buffer_bytes = weights->bytes->size()}, 0, weights->bytes});
    }
    for (const Slot& slot : plan.slots) {
        if (slot.persistent) kept_specs_.push_back(spec_of_target(plan.passes[slot.passes.front()], slot, limits));
    }
    for (std::size_t index = 0; index < plan.resources.size(); ++index) {
        const PlannedResource& resource = plan.resources[index];
        if (resource.spec.persistent || resource.spec.data)
            kept_specs_.push_back(spec_of_resource(resource, is_written_[index]));
    }
}

void ChainHandles::import_all(vulkan::Graph& graph, const PostInputs& inputs, const KeptResources& kept) {
    std::size_t supplied = 0;
    for_each_supplied(inputs, [&](std::string_view name, Handle<vulkan::Image> handle) {
        const auto crop = crop_of(graph, inputs, name);
        image(images_.supplied(supplied++)) = crop ? add_crop(graph, name, handle, *crop) : handle;
    });
    for (const Slot& slot : plan_.slots) {
        if (!slot.persistent) continue;
        const std::size_t pass = slot.passes.front();
        KeptResource& target = *kept.at(plan_.passes[pass].spec.name);
        for (std::uint32_t age = 1; age <= slot.frames_kept; ++age)
            at(images_.target(pass, age)) = target.earlier(graph, age);
        at(images_.target(pass)) = target.target(graph);
    }
    for (std::size_t index = 0; index < plan_.resources.size(); ++index) import_resource(graph, index, kept);
}

void ChainHandles::import_resource(vulkan::Graph& graph, std::size_t index, const KeptResources& kept) {
    const PlannedResource& planned = plan_.resources[index];
    ImageOrBuffer& current = at(images_.resource(index));
    current = {};
    if (!planned.spec.persistent && !planned.spec.data) return;

    KeptResource& resource = *kept.at(planned.spec.name);
    if (!is_written_[index]) {
        for (std::uint32_t age = 0; age <= planned.frames_kept; ++age)
            at(images_.resource(index, age)) = resource.latest(graph);
    } else if (planned.spec.persistent) {
        for (std::uint32_t age = 1; age <= planned.frames_kept; ++age)
            at(images_.resource(index, age)) = resource.earlier(graph, age);
        current = overwrite(graph, resource.target(graph), at(images_.resource(index, 1)));
    } else {
        starts_[index] = resource.latest(graph);
    }
}

ImageOrBuffer& ChainHandles::resource(vulkan::Graph& graph, std::size_t index) {
    ImageOrBuffer& current = at(images_.resource(index));
    const PlannedResource& planned = plan_.resources[index];
    if (!current.image && !current.buffer)
        current = add_transient(graph, planned.spec.name, description_of(planned), starts_[index]);
    return current;
}

void ChainHandles::finish(const KeptResources& kept) {
    for (std::size_t index = 0; index < plan_.resources.size(); ++index) {
        const ResourceSpec& spec = plan_.resources[index].spec;
        if (spec.persistent && is_written_[index]) kept.at(spec.name)->declare_written(at(images_.resource(index)));
    }
}

}  // namespace frameloom::post
