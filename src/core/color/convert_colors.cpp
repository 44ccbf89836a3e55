#include <algorithm>
#include <cmath>

#include "core/color/conversion.hpp"
#include "core/color/curves.hpp"

namespace frameloom {
namespace color {
namespace {

Rgb scaled(const Rgb& color, double factor) {
    return {color[0] * factor, color[1] * factor, color[2] * factor};
}

Rgb towards_grey(Rgb color, double grey, double share_kept) {
    for (double& value : color) value = grey + share_kept * (value - grey);
    return color;
}

Rgb lift_negatives(const Rgb& light, const Rgb& weights) {
    const double grey = std::max(dot(light, weights), 0.0);
    const double least = std::ranges::min(light);
    return least < 0 ? towards_grey(light, grey, grey / (grey - least)) : light;
}

Rgb fit_below_white(const Rgb& light, const Rgb& weights) {
    const double grey = std::min(dot(light, weights), 1.0);
    const double most = std::ranges::max(light);
    return most > 1 ? towards_grey(light, grey, (1 - grey) / (most - grey)) : light;
}

Rgb map_tones(const Rgb& light, const ToneCurve& tone) {
    const double most = std::ranges::max(light);
    const double value = light_to_pq(most);
    if (value <= tone.knee || most <= 0) return light;
    const double span = tone.source_peak - tone.knee;
    const double t = std::min((value - tone.knee) / span, 1.0);
    const double mapped = std::lerp(tone.knee, tone.target_peak, t * t * (3 - 2 * t)) + span * t * (1 - t) * (1 - t);
    return scaled(light, pq_to_light(mapped) / most);
}

// Tetrahedral: from the cell's first corner to its last, along the axes in the order of the position's parts.
Rgb look_up(const Rgb& color, const ColorCube& cube) {
    std::array<std::pair<double, std::size_t>, 3> axes{};  // How far into the cell, and the stride.
    std::size_t corner = 0;
    for (std::size_t axis = 0, stride = 1; axis < 3; ++axis, stride *= cube.side) {
        const double position = std::clamp(color[axis], 0.0, 1.0) * (cube.side - 1);
        const std::size_t low = std::min<std::size_t>(static_cast<std::size_t>(position), cube.side - 2);
        axes[axis] = {position - static_cast<double>(low), stride};
        corner += low * stride;
    }
    std::ranges::sort(axes, std::greater());
    Rgb result{cube.entries[corner][0], cube.entries[corner][1], cube.entries[corner][2]};
    for (const auto& [part, stride] : axes) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            result[channel] += part * (cube.entries[corner + stride][channel] - cube.entries[corner][channel]);
        }
        corner += stride;
    }
    return result;
}

Rgb run_operation(const Operation& step, const Rgb& weights, const Rgb& color, double alpha) {
    switch (step.kind) {
        case Operation::Kind::unpremultiply:
            return alpha > 0 ? scaled(color, 1 / alpha) : color;
        case Operation::Kind::premultiply:
            return scaled(color, alpha);
        case Operation::Kind::decode:
            return decode(color, step.encoding, weights);
        case Operation::Kind::encode:
            return encode(color, step.encoding, weights);
        case Operation::Kind::look_up:
            return look_up(color, *step.cube);
        case Operation::Kind::multiply:
            return times(step.matrix, color);
        case Operation::Kind::lift_negatives:
            return lift_negatives(color, weights);
        case Operation::Kind::fit_below_white:
            return fit_below_white(color, weights);
        case Operation::Kind::map_tones:
            break;
    }
    return map_tones(color, step.tone);
}

// One infinite channel would make the others NaN.
double finite(float value) {
    return std::isnan(value) ? 0 : std::clamp(double{value}, -1e30, 1e30);
}

}  // namespace
}  // namespace color

void convert_colors(std::span<Texel> texels, const Encoding& from, const Encoding& to) {
    for (const color::Operation& step : color::plan_conversion(from, to)) {
        const color::Rgb weights = color::luminance_weights(step.encoding);
        for (Texel& texel : texels) {
            const color::Rgb given{color::finite(texel[0]), color::finite(texel[1]), color::finite(texel[2])};
            const color::Rgb made = color::run_operation(step, weights, given, texel[3]);
            std::ranges::transform(made, texel.begin(),
                                   [](double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); });
        }
    }
}

}  // namespace frameloom
