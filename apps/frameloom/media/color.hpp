#pragma once

#include <cstdint>

#include "frameloom/chain/recipe.hpp"

// The colour table of docs/command-line.md: how files enter a chain, and how results are written.

namespace frameloom::app {

// The format in which a file's `rgba8`, `rgba16` or `rgba32f` enters a chain.
[[nodiscard]] Format chain_format(Format file_format, ColorMode mode);

// The file's pixels in that format.
[[nodiscard]] Pixels enter_chain(Pixels pixels, ColorMode mode);

// `linear` for a result that an integer file holds sRGB-encoded. Data is written as a stored result is.
[[nodiscard]] ColorMode result_color(const Recipe& recipe);

// A result of any format as a file's `rgba8`, `rgba16` or `rgba32f`. One channel becomes grey.
[[nodiscard]] Pixels leave_chain(PixelView result, ColorMode mode, Format file_format);

}  // namespace frameloom::app
