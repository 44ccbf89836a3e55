#pragma once

#include <span>

#include "steps/steps.hpp"

// Whether the device can run a chain. These throw `unsupported` or `limit_exceeded`, naming the pass or the resource.
namespace frameloom::steps {

// Quick, and meant to run before anything is compiled or allocated. `bytes` is what the plan's images will take.
void check_images(const Plan& plan, std::uint64_t bytes, const DeviceLimits& limits);

void check_shaders(const Plan& plan, const PlanShaders& shaders, const DeviceLimits& limits);

void check_filters(const Plan& plan, const ImageTable& images, std::span<const Step> steps);

}  // namespace frameloom::steps
