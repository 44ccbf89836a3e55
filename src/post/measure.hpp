#pragma once

#include "frameloom/post/post_stack.hpp"

#include "steps/steps.hpp"

namespace frameloom::post {

// How a stack with these options makes its steps. It measures what they leave open, as `PostOptions` says.
steps::StepOptions choose_step_options(const vulkan::Backend& backend, const PostOptions& options);

}  // namespace frameloom::post
