#pragma once

#include "post/input_layout.hpp"
#include "steps/device_limits.hpp"

namespace frameloom::post {

// Whether the plan's last pass can write the host's target itself, with the values that a blit of its result gives.
bool can_write_target(const Plan& plan, const InputLayout& layout, const steps::DeviceLimits& limits,
                      MemoryMode memory);

}  // namespace frameloom::post
