#include "frameloom/core/encoding.hpp"

#include <array>
#include <cmath>

#include "core/text.hpp"

namespace frameloom {

std::string_view to_string(Primaries primaries) {
    return std::array{"bt709", "display-p3", "bt2020"}.at(static_cast<std::size_t>(primaries));
}

std::string_view to_string(TransferFunction transfer) {
    return std::array{"linear", "srgb"}.at(static_cast<std::size_t>(transfer));
}

std::string_view to_string(AlphaMode alpha) {
    return alpha == AlphaMode::straight ? "straight" : "premultiplied";
}

std::string_view to_string(OutputKind kind) {
    return kind == OutputKind::color ? "color" : "data";
}

std::string to_string(const Encoding& encoding) {
    if (encoding.kind == OutputKind::data) return "data";
    std::string text(to_string(encoding.transfer));
    if (encoding.primaries != Primaries::bt709) text += concat(", ", to_string(encoding.primaries));
    if (encoding.alpha != AlphaMode::straight) text += concat(", ", to_string(encoding.alpha));
    return text;
}

double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace frameloom
