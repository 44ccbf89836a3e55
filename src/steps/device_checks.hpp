#pragma once

#include <span>

#include "steps/steps.hpp"

// Whether the device can run a chain. These throw `unsupported` or `limit_exceeded`, naming the pass or the resource.
namespace frameloom::steps {

// Quick, and meant to run before anything is compiled or allocated. `bytes` is what the plan's images will take.
void check_images(const Plan& plan, std::uint64_t bytes, const DeviceLimits& limits);

void check_shaders(const Plan& plan, const PlanShaders& shaders, const DeviceLimits& limits);

// A dispatch needs no feature to write storage.
bool can_draw_its_writes(const shader::Shader& shader, const DeviceLimits& limits);

// What only a draw needs.
void check_draws(const Plan& plan, const PlanShaders& shaders, std::span<const Step> steps, const DeviceLimits& limits);

}  // namespace frameloom::steps
