#pragma once

#include <array>
#include <cstdint>

#include "frameloom/chain/recipe.hpp"

/// Ready-made chains. Each recipe lists its own parameters with their ranges; change them through
/// `PostOptions::settings` or `PostStack::set`. None of these functions reads a file or throws an `Error`.
///
/// Unless its comment says otherwise, an effect works in linear light and returns the input's size and alpha, as
/// rgba16f, or as rgba32f where the input is more precise than that. It reads a NaN as 0 and an infinity as a large
/// number. The blurs spread the alpha of an input that is `Encoding::transparent`, and weight its colour by it.
namespace frameloom::effects {

/// Halves the picture `levels` times, alpha included. The rungs are "level1", "level2" and so on; the last is the
/// result.
[[nodiscard]] Recipe pyramid();

/// A separable Gaussian blur of `sigma` texels. A wide one runs at a reduced size.
[[nodiscard]] Recipe blur();

/// Spreads the light above `threshold` over `levels` halvings and adds `intensity` of it to the picture.
[[nodiscard]] Recipe bloom();

/// Depth of field with round highlights. Distance grows towards the top of the picture, or with `use_depth` comes
/// from "@depth".
[[nodiscard]] Recipe aperture();

/// Maps scene light to 0..1, still linear, by a fit of ACES or by AgX. An input in an HDR encoding comes out as sRGB.
[[nodiscard]] Recipe tonemap();

/// Fast approximate anti-aliasing, for a picture in 0..1.
[[nodiscard]] Recipe fxaa();

/// An unsharp mask with a limit on halos.
[[nodiscard]] Recipe sharpen();

/// Smears each texel along its motion. Needs "@motion" unless `use_motion` is off, and "@depth" if `use_depth` is on.
[[nodiscard]] Recipe motion_blur();

/// Temporal anti-aliasing of frames that were rendered with `taa_jitter`. Needs "@motion" and "@depth"; with
/// `use_motion` and `use_depth` off it follows the camera alone.
[[nodiscard]] Recipe taa();

/// Where in its texel a frame should sample the scene, in texels from the centre: x and y in -0.5..0.5, from the Halton
/// sequence in bases 2 and 3, repeating every 16 frames. Shift the projection by twice this over the picture's size,
/// and keep it out of the camera matrix and the motion vectors.
[[nodiscard]] std::array<float, 2> taa_jitter(std::uint64_t frame);

/// A stable fluid that stirs itself and follows `flPointer`, one step a frame. It carries the input along, and ink
/// where the input is all zeros. The result is opaque rgba16f.
[[nodiscard]] Recipe fluid();

/// The distance in texels to the outline of the input's bright shapes, negative inside. The result is r32f data.
[[nodiscard]] Recipe distance_field();

/// Returns the input's values in the input's format, NaNs included. It is a stored chain.
[[nodiscard]] Recipe copy();

}  // namespace frameloom::effects
