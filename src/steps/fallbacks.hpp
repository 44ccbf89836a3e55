#pragma once

#include <span>

#include "steps/compiled_pass.hpp"

// What takes the place of the formats and filters that Vulkan leaves optional.
namespace frameloom::steps {

// Gives 32-bit float targets to the fragment passes whose 16-bit normalized ones the device lacks. Such a pass keeps
// the format that it asked for in `spec.format`.
Plan with_stand_in_formats(Plan plan, const DeviceLimits& limits);

// Lets each pass's shader do what the device does not: round as the target that was asked for would, and filter from
// nearest reads. Throws `unsupported` for mips and cubes, which no shader here filters.
void adapt_shaders(std::span<CompiledPass> passes, const ImageTable& images, const Compiler& compiler);

// Lets foreign passes with `discard`, derivatives or implicit levels be lowered. Their users cannot rewrite them, as
// the author of any other pass can, who is told why it is drawn.
void emulate_rasterizers(std::span<CompiledPass> passes, const DeviceLimits& limits, const Compiler& compiler);

}  // namespace frameloom::steps
