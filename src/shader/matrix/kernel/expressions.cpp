#include "shader/matrix/kernel/expressions.hpp"

#include <charconv>
#include <cmath>

#include "core/text.hpp"

namespace frameloom::shader::matrix {
namespace {

std::string glsl_int(double number) {
    return std::to_string(static_cast<std::int64_t>(number));
}

std::string along(const Line& line, const std::string& variable, std::string (*spell)(double)) {
    std::string text = concat("(", variable, " * ", spell(line.slope), " + ", spell(line.offset), ")");
    if (std::isfinite(line.low)) text = concat("max(", text, ", ", spell(line.low), ")");
    if (std::isfinite(line.high)) text = concat("min(", text, ", ", spell(line.high), ")");
    return text;
}

// Adding whole periods first keeps the remainder's operand positive.
std::string wrapped(const std::string& index, Outside outside, std::uint32_t side) {
    const auto modulo = [&index](std::uint32_t period) {
        return concat("int(uint(", index, " + ", ((1U << 24) / period + 1) * period, ") % ", period, "u)");
    };
    if (outside == Outside::clamp) return index;
    if (outside == Outside::zero) return concat("clamp(", index, ", 0, ", side - 1, ")");
    if (outside == Outside::repeat) return modulo(side);
    return concat("min(", modulo(2 * side), ", ", 2 * side - 1, " - ", modulo(2 * side), ")");
}

std::string fetch(const Read& read, const Input& input) {
    const auto& [width, height] = input.extent;
    const std::string x = along(read.lines[0], "cell.x", glsl_int), y = along(read.lines[1], "cell.y", glsl_int);
    std::string texel = concat("uvec2(", wrapped(x, read.outside, width), ", ", wrapped(y, read.outside, height), ")");
    if (const auto [across, down] = input.planes; across * down > 1) {
        texel = concat("in_planes(", texel, ", uvec2(", across, ", ", down, "), uvec2(", width / across, ", ",
                       height / down, "))");
    }
    return concat("texelFetch(input", read.sampler, ", ivec2(", texel, "), 0)");
}

std::string zeroed_outside(const std::string& color, const Read& read, const Input& input) {
    if (read.outside != Outside::zero || read.place == Read::Place::between) return color;
    return concat("mix(vec4(0), ", color, ", bvec4(all(lessThan(uvec2(", along(read.lines[0], "cell.x", glsl_int), ", ",
                  along(read.lines[1], "cell.y", glsl_int), "), uvec2(", input.extent.width, ", ", input.extent.height,
                  ")))))");
}

std::string filter(const Read& read, const Input& input) {
    return concat("textureLod(input", read.sampler, ", vec2(", along(read.lines[0], "float(cell.x)", glsl_float), ", ",
                  along(read.lines[1], "float(cell.y)", glsl_float), ") / vec2(", input.extent.width, ", ",
                  input.extent.height, "), 0.0)");
}

}  // namespace

std::string glsl_float(double number) {
    std::array<char, 24> text{};
    std::to_chars(text.data(), text.data() + text.size() - 1, static_cast<float>(number), std::chars_format::scientific,
                  8);
    return text.data();
}

std::string Expressions::texel(const Member& member, Read read) {
    const KernelRead source = member.reads.at(read.sampler);
    if (source.forwarded) return concat("result", source.index);
    read.sampler = source.index;
    const auto [entry, is_new] = names_.try_emplace(read, concat("texel", names_.size()));
    if (is_new) {
        const Input& input = spec_.inputs.at(source.index);
        const std::string raw = concat("texels.raw[", reads_.count++, "]");
        reads_.fetching +=
            concat("    ", raw, " = ", (read.place == Read::Place::texel ? fetch : filter)(read, input), ";\n");
        reads_.naming += concat("    vec4 ", entry->second, " = ", zeroed_outside(raw, read, input), ";\n");
    }
    return entry->second;
}

std::string Expressions::of(std::size_t member, std::uint32_t node) {
    const Layer& layer = *spec_.members[member].layer;
    const auto [op, first, second, number] = layer.nodes[node];
    switch (op) {
        case Node::Op::constant:
            return glsl_float(number);
        case Node::Op::texel:
            return concat(texel(spec_.members[member], layer.reads[first]), ".", "xyzw"[second]);
        case Node::Op::sum:
            return concat("sum", member, "_", first);
        case Node::Op::scaled:
            return concat("(", of(member, first), " * ", glsl_float(number), ")");
        case Node::Op::half:
            return concat("float(float16_t(", of(member, first), "))");
        case Node::Op::add:
        case Node::Op::minimum:
        case Node::Op::maximum:
            break;
    }
    // In order, since the first to ask for a texel names it.
    const std::string left = of(member, first), right = of(member, second);
    if (op == Node::Op::add) return concat("(", left, " + ", right, ")");
    return concat(op == Node::Op::minimum ? "min(" : "max(", left, ", ", right, ")");
}

}  // namespace frameloom::shader::matrix
