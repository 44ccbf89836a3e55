#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace frameloom {

/// The red, green, blue and white of a picture. Later releases may add more.
enum class Primaries : std::uint8_t { bt709, display_p3, bt2020 };

/// The curve between light and a picture's values. Later releases may add more.
enum class TransferFunction : std::uint8_t { linear, srgb };

/// Whether colour has been multiplied by alpha.
enum class AlphaMode : std::uint8_t { straight, premultiplied };

/// Whether a result is a colour, or data that must never be converted.
enum class OutputKind : std::uint8_t { color, data };

/// What an image's values mean, as a shader samples them: an image in an sRGB format has the linear transfer.
struct Encoding {
    Primaries primaries = Primaries::bt709;
    TransferFunction transfer = TransferFunction::linear;
    AlphaMode alpha = AlphaMode::straight;
    OutputKind kind = OutputKind::color;
    /// Whether alpha says how much of each texel is there, so that scaling and blurs weight colour by it and spread
    /// it. Otherwise it is a fourth channel, which may hold anything.
    bool transparent = false;

    bool operator==(const Encoding&) const = default;
};

/// As chain files spell them: "display-p3", "srgb", "premultiplied", "data".
[[nodiscard]] std::string_view to_string(Primaries primaries);
[[nodiscard]] std::string_view to_string(TransferFunction transfer);
[[nodiscard]] std::string_view to_string(AlphaMode alpha);
[[nodiscard]] std::string_view to_string(OutputKind kind);

/// For people, without what is usual: "linear", "srgb, display-p3, premultiplied" or "data".
[[nodiscard]] std::string to_string(const Encoding& encoding);

/// The sRGB curve of IEC 61966-2-1, unclamped: its straight part goes on below zero.
[[nodiscard]] double srgb_to_linear(double value);
[[nodiscard]] double linear_to_srgb(double light);

}  // namespace frameloom
