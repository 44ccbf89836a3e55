#include "shader/matrix/recognise/sampling.hpp"

#include <algorithm>

namespace frameloom::shader::matrix {
namespace {

using Lines = std::array<Line, 2>;

// Hardware filters in steps of 1/256 of a texel, so this near to a centre it gives that texel alone.
constexpr double centre_margin = 0.5 - 1.0 / 512;

Color unknown_color(Obstacle why) {
    return {Value::unknown(why), Value::unknown(why), Value::unknown(why), Value::unknown(why)};
}

double side_of(const Lookup& lookup, std::uint32_t axis) {
    return axis == 0 ? lookup.source.extent.width : lookup.source.extent.height;
}

Line scaled_line(const Line& line, double scale, double shift) {
    return {line.slope * scale, line.offset * scale + shift, line.low * scale + shift, line.high * scale + shift};
}

Line within(Line line, double low, double high) {
    return {line.slope, line.offset, std::clamp(line.low, low, high), std::clamp(line.high, low, high)};
}

std::optional<Obstacle> find_obstacle(const Algebra& algebra, const Lookup& lookup) {
    if (lookup.source.levels > 1) return Obstacle::mips;
    for (const std::uint32_t axis : {0, 1}) {
        const Value coordinate = lookup.coordinate[axis];
        if (coordinate.is_constant()) return Obstacle::reach;
        if (coordinate.kind != Value::Kind::position) return coordinate.obstacle();
        if (algebra.position(coordinate).axis != axis) return Obstacle::reach;
    }
    return std::nullopt;
}

// In texels from the corner.
Line sampled_line(const Algebra& algebra, const Lookup& lookup, std::uint32_t axis) {
    return scaled_line(algebra.position(lookup.coordinate[axis]).line, side_of(lookup, axis), lookup.offset[axis]);
}

// A read that cannot pass the edge is spelled one way, whatever would lie there.
Read texel_read(const Lookup& lookup, Lines lines, Outside outside) {
    bool stays_inside = true;
    for (const std::uint32_t axis : {0, 1}) {
        const Line inside = within(lines[axis], 0, side_of(lookup, axis) - 1);
        if (outside == Outside::clamp) lines[axis] = inside;
        stays_inside = stays_inside && lines[axis] == inside;
    }
    return {lines, lookup.sampler, Read::Place::texel, stays_inside ? Outside::clamp : outside, lookup.source.channels};
}

Color color_of(Algebra& algebra, const Read& read) {
    Color color;
    for (std::uint32_t channel = 0; channel < 4; ++channel) color[channel] = algebra.formulas.texel(read, channel);
    return color;
}

}  // namespace

// Past the edge Vulkan defines no result. Drivers give zeros, which published shaders count on.
Color fetch_texel(Algebra& algebra, const Lookup& lookup) {
    if (const auto obstacle = find_obstacle(algebra, lookup)) return unknown_color(*obstacle);
    Lines lines;
    for (const std::uint32_t axis : {0, 1})
        lines[axis] = scaled_line(algebra.position(lookup.coordinate[axis]).line, 1, lookup.offset[axis]);
    return color_of(algebra, texel_read(lookup, lines, Outside::zero));
}

Color sample_texture(Algebra& algebra, const Lookup& lookup) {
    if (const auto obstacle = find_obstacle(algebra, lookup)) return unknown_color(*obstacle);
    const Source& source = lookup.source;
    const Lines places{sampled_line(algebra, lookup, 0), sampled_line(algebra, lookup, 1)};
    std::array<std::optional<Line>, 2> texels;
    for (const std::uint32_t axis : {0, 1}) {
        const bool clamps = source.outside == Outside::clamp;
        texels[axis] = algebra.floor_of(clamps ? within(places[axis], 0.5, side_of(lookup, axis) - 0.5) : places[axis],
                                        axis, source.linear ? centre_margin : float_margin);
    }
    if (texels[0] && texels[1]) return color_of(algebra, texel_read(lookup, {*texels[0], *texels[1]}, source.outside));
    // Which texel is nearest would hang on how the coordinate was rounded.
    if (!source.linear) return unknown_color(Obstacle::between);
    return color_of(algebra, {places, lookup.sampler, Read::Place::between, source.outside, source.channels});
}

Color gather_channel(Algebra& algebra, const Lookup& lookup, std::uint32_t channel) {
    if (const auto obstacle = find_obstacle(algebra, lookup)) return unknown_color(*obstacle);
    Lines corner;
    for (const std::uint32_t axis : {0, 1}) {
        const auto texel =
            algebra.floor_of(scaled_line(sampled_line(algebra, lookup, axis), 1, -0.5), axis, float_margin);
        if (!texel) return unknown_color(Obstacle::between);
        corner[axis] = *texel;
    }
    const auto texel_at = [&](double right, double down) {
        const Lines lines{scaled_line(corner[0], 1, right), scaled_line(corner[1], 1, down)};
        return algebra.formulas.texel(texel_read(lookup, lines, lookup.source.outside), channel);
    };
    return {texel_at(0, 1), texel_at(1, 1), texel_at(1, 0), texel_at(0, 0)};
}

}  // namespace frameloom::shader::matrix
