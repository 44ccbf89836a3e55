#include "effects/glue.hpp"

#include <charconv>

#include "core/text.hpp"
#include "effects/embedded.hpp"

namespace frameloom::effects {
namespace {

// Where black, white and neutral chroma lie, as sampled values (ITU-T H.273).
struct Levels {
    double black;
    double luma_span;
    double neutral;
    double chroma_span;
};

Levels levels_of(const PlaneEncoding& encoding) {
    const auto codes = static_cast<double>(std::uint64_t{1} << encoding.bits);
    const double step = codes / 256 / (codes - 1);
    if (encoding.full_range) return {0, 1, 128 * step, 1};
    return {16 * step, 219 * step, 128 * step, 224 * step};
}

}  // namespace

std::string float_list(std::span<const double> numbers) {
    std::string list;
    for (const double number : numbers) {
        std::array<char, 32> digits{};
        std::to_chars(digits.data(), &digits.back(), number, std::chars_format::scientific, 9);
        list += concat(list.empty() ? "" : ", ", digits.data());
    }
    return list;
}

std::string macro(std::string_view name, std::string_view value) {
    return concat("#define ", name, ' ', value, '\n');
}

PassSpec glue_pass(std::string name, std::string_view shader, const std::string& macros, Format format) {
    FragmentProgram program = embedded_program(concat("convert/", shader, ".frag"));
    program.code.glsl.insert(0, macros);
    return {.name = std::move(name), .program = std::move(program), .format = format, .filter = Filter::nearest};
}

AffineMatrix rgb_to_planes_matrix(const PlaneEncoding& encoding) {
    const auto [black, luma_span, neutral, chroma_span] = levels_of(encoding);
    const double red = encoding.red_weight;
    const double blue = encoding.blue_weight;
    const double green = 1 - red - blue;
    const double to_cb = chroma_span / (2 * (1 - blue));
    const double to_cr = chroma_span / (2 * (1 - red));
    return {{
        {luma_span * red, luma_span * green, luma_span * blue, black},
        {to_cb * -red, to_cb * -green, to_cb * (1 - blue), neutral},
        {to_cr * (1 - red), to_cr * -green, to_cr * -blue, neutral},
    }};
}

AffineMatrix planes_to_rgb_matrix(const PlaneEncoding& encoding) {
    const auto [black, luma_span, neutral, chroma_span] = levels_of(encoding);
    const double red = encoding.red_weight;
    const double blue = encoding.blue_weight;
    const double green = 1 - red - blue;
    const double from_cb = 2 * (1 - blue) / chroma_span;
    const double from_cr = 2 * (1 - red) / chroma_span;
    AffineMatrix matrix{{
        {1 / luma_span, 0, from_cr},
        {1 / luma_span, -from_cb * blue / green, -from_cr * red / green},
        {1 / luma_span, from_cb, 0},
    }};
    for (auto& row : matrix) row[3] = -row[0] * black - (row[1] + row[2]) * neutral;
    return matrix;
}

std::string to_glsl(const AffineMatrix& matrix) {
    return concat("mat3x4(", float_list(matrix[0]), ", ", float_list(matrix[1]), ", ", float_list(matrix[2]), ")");
}

}  // namespace frameloom::effects
