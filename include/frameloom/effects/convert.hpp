#pragma once

#include <array>
#include <optional>

#include "frameloom/chain/recipe.hpp"

// Glue for the ends and joints of a chain. These recipes have no name and no parameters, make no pass where there
// is nothing to do, and keep alpha. A float result has as many channels as what feeds it.

namespace frameloom::effects {

/// Decodes or encodes by the picture's own curve, sRGB unless its encoding says otherwise, into 32-bit floats,
/// unclamped, in a pass called "to_linear" or "to_stored".
[[nodiscard]] Recipe convert_color(ColorMode from, ColorMode to);

/// Converts to `to`, or without one to the frame's output encoding if it has any, in a pass called "convert_color".
/// HDR is fitted to a lower peak by BT.2390, SDR white becomes 203 nits, and colours that `to` cannot hold move
/// towards grey. Data is left alone. The result is in `format`, by default `rgba32f`. Planning throws
/// `invalid_argument` for primaries, a gamma or a profile that cannot be used.
[[nodiscard]] Recipe convert_encoding(const std::optional<Encoding>& to = {}, Format format = Format::rgba32f);

/// Copies the values that a shader reads into a target of `format`.
[[nodiscard]] Recipe convert_format(Format format);

/// What `scale` makes.
struct ScaleOptions {
    std::optional<Extent> size;           ///< By default the output size that was asked for, or else the input's.
    std::array<double, 2> offset{};       ///< Added to every position that is sampled, in texels of the input.
    std::optional<Format> format;         ///< By default 32-bit floats.
    ColorMode color = ColorMode::linear;  ///< Of what it is fed; nothing is converted.
};

/// Catmull-Rom scaling, widened when shrinking and clamped at the edges, in one pass for each axis that changes.
[[nodiscard]] Recipe scale(const ScaleOptions& options = {});

/// `recipe`, for a host that may supply only planes. Where it does, and the recipe reads "@input", that is made from
/// the planes in the input's format, by a pass "from_planes" that samples chroma bilinearly. The host's own input
/// image then gives only its shape.
[[nodiscard]] Recipe from_planes(Recipe recipe);

/// What `to_planes` makes.
struct PlaneOptions {
    PlaneEncoding encoding;               ///< Each chroma offset is 0 or -0.5.
    Extent subsampling{2, 2};             ///< Luma texels to one chroma texel: 1 or 2 on each axis.
    ColorMode color = ColorMode::linear;  ///< Of what it is fed.
    /// Reduces chroma with the exact inverse of `from_planes`'s filter, so that a picture which came from planes of
    /// this layout gets its own chroma back. Otherwise chroma is averaged, which is softer and never overshoots.
    bool restore_chroma = false;
};

/// Makes planes from RGB or one grey channel, in two passes: "to_luma", which the host taps, and "to_chroma", the
/// output. They are `r8` and `rg8`, or `r16` and `rg16` for deeper encodings. Throws `invalid_argument` for another
/// layout than described.
[[nodiscard]] Recipe to_planes(const PlaneOptions& options);

}  // namespace frameloom::effects
