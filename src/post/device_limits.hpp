#pragma once

#include <span>

#include "frameloom/vulkan/backend.hpp"

#include "post/steps.hpp"

// What the device can do with a chain. The checks throw `unsupported` or `limit_exceeded`, naming the pass.
namespace frameloom::post {

bool can_store(const vulkan::Backend& backend, const Shape& target);

DispatchLimits dispatch_limits(const vulkan::Backend& backend);

// Quick, and meant to run before anything is compiled or allocated.
void check_targets(const vulkan::Backend& backend, const Plan& plan);

void check_shaders(const vulkan::Backend& backend, const Plan& plan, const PlanShaders& shaders);

void check_filters(const vulkan::Backend& backend, const Plan& plan, const ImageTable& images,
                   std::span<const Step> steps);

}  // namespace frameloom::post
