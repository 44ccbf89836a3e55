#pragma once

#include "frameloom/post/post_stack.hpp"

#include "steps/steps.hpp"

namespace frameloom::post {

// As `measure_device`, but a stack with this profile times the matrix cores itself, if a chain turns out to need them.
DeviceProfile measure_all_but_matrices(const vulkan::Backend& backend, const PostOptions& options);

// How a stack with these options makes its steps. It measures what they leave open, as `PostOptions` says.
steps::StepOptions choose_step_options(const vulkan::Backend& backend, const PostOptions& options);

}  // namespace frameloom::post
