#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/core/pixels.hpp"

namespace frameloom {

/// The red, green, blue and white of a picture, each as x and y of CIE 1931. The default is BT.709, which sRGB shares.
struct Primaries {
    std::array<double, 2> red{0.64, 0.33};
    std::array<double, 2> green{0.30, 0.60};
    std::array<double, 2> blue{0.15, 0.06};
    std::array<double, 2> white{0.3127, 0.3290};

    /// Whether the two differ by no more than files round them.
    [[nodiscard]] bool is_near(const Primaries& other) const;
    bool operator==(const Primaries&) const = default;
};

inline constexpr Primaries bt709_primaries{};
inline constexpr Primaries display_p3_primaries{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}};
inline constexpr Primaries bt2020_primaries{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}};

/// The nits of linear 1.0, which is SDR white, in HDR (ITU-R BT.2408).
inline constexpr double sdr_white_nits = 203;

/// The curve between light and a picture's values. Later releases may add more.
enum class TransferFunction : std::uint8_t {
    linear,
    srgb,
    bt709,    ///< The camera's curve.
    bt1886,   ///< The display's: a power of 2.4.
    gamma,    ///< A power of `Encoding::gamma`.
    pq,       ///< SMPTE ST 2084.
    hlg,      ///< BT.2100, with the OOTF of a display of 1000 nits.
    scrgb,    ///< Linear, with 1.0 at 80 nits.
    profile,  ///< The curves of `Encoding::profile`.
};

/// Whether colour has been multiplied by alpha.
enum class AlphaMode : std::uint8_t { straight, premultiplied };

/// Whether a result is a colour, or data that must never be converted.
enum class OutputKind : std::uint8_t { color, data };

/// Static HDR metadata, in nits. What is not known is 0.
struct LightLevels {
    double min_nits = 0;  ///< Of the mastering display; for an output, of the display that will show it.
    double max_nits = 0;
    double max_cll = 0;  ///< The brightest texel, and the brightest frame's mean.
    double max_fall = 0;

    bool operator==(const LightLevels&) const = default;
};

/// An ICC profile as plain data. The module `icc` makes it, and its members may change between releases.
struct ColorProfile;

/// What an image's values mean, as a shader samples them: an image in an sRGB format has the linear transfer.
struct Encoding {
    Primaries primaries;
    TransferFunction transfer = TransferFunction::linear;
    AlphaMode alpha = AlphaMode::straight;
    OutputKind kind = OutputKind::color;
    /// Whether alpha says how much of each texel is there, so that scaling and blurs weight colour by it and spread
    /// it. Otherwise it is a fourth channel, which may hold anything.
    bool transparent = false;
    /// Of linear values: the curve that they were decoded from, and that integers and stored chains get back.
    TransferFunction stored_as = TransferFunction::srgb;
    /// The curve that a file names where sRGB is used in its place, as for SDR video. Only mpv shaders go by it.
    std::optional<TransferFunction> tagged;
    double gamma = 2.2;
    LightLevels light;
    std::shared_ptr<const ColorProfile> profile;

    /// The encoding of the same picture as linear light, and with its own curve again.
    [[nodiscard]] Encoding as_linear() const;
    [[nodiscard]] Encoding as_stored() const;
    /// Whether its own curve reaches above SDR white.
    [[nodiscard]] bool is_hdr() const;

    bool operator==(const Encoding&) const = default;
};

/// As chain files spell them: "display-p3", "srgb", "premultiplied", "data". Primaries without a name are "custom".
[[nodiscard]] std::string_view to_string(const Primaries& primaries);
[[nodiscard]] std::string_view to_string(TransferFunction transfer);
[[nodiscard]] std::string_view to_string(AlphaMode alpha);
[[nodiscard]] std::string_view to_string(OutputKind kind);

/// The encoding of that name: "srgb", "bt709", "bt1886", "display-p3", "bt2020", "pq", "hlg" or "linear".
[[nodiscard]] std::optional<Encoding> find_encoding(std::string_view name);

/// For people, without what is usual: "linear", "pq, bt2020", "gamma 1.8, premultiplied" or "data".
[[nodiscard]] std::string to_string(const Encoding& encoding);

/// On the CPU, what `effects::convert_encoding` does on a device. Throws as that does.
void convert_colors(std::span<Texel> texels, const Encoding& from, const Encoding& to);

/// Whether that leaves every texel as it is.
[[nodiscard]] bool means_the_same(const Encoding& from, const Encoding& to);

}  // namespace frameloom
