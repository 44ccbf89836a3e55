#include "frameloom/core/encoding.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include "core/text.hpp"

namespace frameloom {
namespace {

std::string gamma_text(double gamma) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), &digits.back(), gamma, std::chars_format::general, 3).ptr};
}

}  // namespace

bool Primaries::is_near(const Primaries& other) const {
    // The ICC profiles of one space that makers ship differ in the fourth decimal.
    const auto is_close = [](const std::array<double, 2>& a, const std::array<double, 2>& b) {
        return std::hypot(a[0] - b[0], a[1] - b[1]) < 0.001;
    };
    return is_close(red, other.red) && is_close(green, other.green) && is_close(blue, other.blue) &&
           is_close(white, other.white);
}

Encoding Encoding::as_linear() const {
    Encoding linear = *this;
    if (transfer != TransferFunction::linear)
        linear.stored_as = std::exchange(linear.transfer, TransferFunction::linear);
    return linear;
}

Encoding Encoding::as_stored() const {
    Encoding stored = *this;
    if (transfer == TransferFunction::linear) stored.transfer = std::exchange(stored.stored_as, TransferFunction::srgb);
    return stored;
}

bool Encoding::is_hdr() const {
    const TransferFunction own = transfer == TransferFunction::linear ? stored_as : transfer;
    return own == TransferFunction::pq || own == TransferFunction::hlg || own == TransferFunction::scrgb;
}

std::string_view to_string(const Primaries& primaries) {
    if (primaries.is_near(bt709_primaries)) return "bt709";
    if (primaries.is_near(display_p3_primaries)) return "display-p3";
    return primaries.is_near(bt2020_primaries) ? "bt2020" : "custom";
}

std::string_view to_string(TransferFunction transfer) {
    constexpr std::array names{"linear", "srgb", "bt709", "bt1886", "gamma", "pq", "hlg", "scrgb", "profile"};
    return names.at(static_cast<std::size_t>(transfer));
}

std::string_view to_string(AlphaMode alpha) {
    return alpha == AlphaMode::straight ? "straight" : "premultiplied";
}

std::string_view to_string(OutputKind kind) {
    return kind == OutputKind::color ? "color" : "data";
}

std::optional<Encoding> find_encoding(std::string_view name) {
    using enum TransferFunction;
    const std::pair<std::string_view, Encoding> named[] = {
        {"srgb", {bt709_primaries, srgb}},     {"bt709", {bt709_primaries, bt709}},
        {"bt1886", {bt709_primaries, bt1886}}, {"display-p3", {display_p3_primaries, srgb}},
        {"bt2020", {bt2020_primaries, bt709}}, {"pq", {bt2020_primaries, pq}},
        {"hlg", {bt2020_primaries, hlg}},      {"linear", {bt709_primaries, linear}},
    };
    for (const auto& [known, encoding] : named) {
        if (known == name) return encoding;
    }
    return std::nullopt;
}

std::string to_string(const Encoding& encoding) {
    if (encoding.kind == OutputKind::data) return "data";
    std::string text(to_string(encoding.transfer));
    if (encoding.transfer == TransferFunction::gamma) text += " " + gamma_text(encoding.gamma);
    if (!encoding.primaries.is_near(bt709_primaries)) {
        const std::string_view name = to_string(encoding.primaries);
        text += concat(", ", name, name == "custom" ? " primaries" : "");
    }
    if (encoding.alpha != AlphaMode::straight) text += concat(", ", to_string(encoding.alpha));
    return text;
}

}  // namespace frameloom
