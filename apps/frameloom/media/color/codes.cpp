#include "media/color/codes.hpp"

#include <algorithm>
#include <cmath>

namespace frameloom::app {
namespace {

struct NumberedPrimaries {
    std::uint8_t code;
    Primaries primaries;
};

struct NumberedCurve {
    std::uint8_t code;
    TransferFunction transfer;
    double gamma = 2.2;
};

constexpr std::array<double, 2> illuminant_c{0.310, 0.316};
constexpr Primaries smpte_170m{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}};

// Of equal entries the first is written.
constexpr auto numbered_primaries = std::to_array<NumberedPrimaries>({
    {1, bt709_primaries},
    {2, bt709_primaries},
    {4, {{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, illuminant_c}},
    {5, {{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}}},
    {6, smpte_170m},
    {7, smpte_170m},
    {8, {{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, illuminant_c}},
    {9, bt2020_primaries},
    {11, {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.314, 0.351}}},
    {12, display_p3_primaries},
    {22, {{0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}}},
});

constexpr auto numbered_curves = std::to_array<NumberedCurve>({
    {13, TransferFunction::srgb},
    {2, TransferFunction::srgb},
    {1, TransferFunction::bt709},
    {6, TransferFunction::bt709},
    {14, TransferFunction::bt709},
    {15, TransferFunction::bt709},
    {1, TransferFunction::bt1886},
    {4, TransferFunction::gamma, 2.2},
    {5, TransferFunction::gamma, 2.8},
    {8, TransferFunction::gamma, 1},
    {16, TransferFunction::pq},
    {18, TransferFunction::hlg},
});

}  // namespace

std::optional<Primaries> primaries_numbered(int code) {
    const auto found = std::ranges::find(numbered_primaries, code, &NumberedPrimaries::code);
    return found == numbered_primaries.end() ? std::nullopt : std::optional(found->primaries);
}

std::optional<Encoding> curve_numbered(int code) {
    const auto found = std::ranges::find(numbered_curves, code, &NumberedCurve::code);
    if (found == numbered_curves.end()) return std::nullopt;
    return Encoding{.transfer = found->transfer, .gamma = found->gamma};
}

std::optional<ColorCodes> codes_of(const Encoding& encoding) {
    const auto primaries = std::ranges::find_if(numbered_primaries, [&](const NumberedPrimaries& known) {
        return known.primaries.is_near(encoding.primaries);
    });
    const auto curve = std::ranges::find_if(numbered_curves, [&](const NumberedCurve& known) {
        return known.transfer == encoding.transfer &&
               (known.transfer != TransferFunction::gamma || std::abs(known.gamma - encoding.gamma) < 1e-3);
    });
    if (primaries == numbered_primaries.end() || curve == numbered_curves.end()) return std::nullopt;
    return ColorCodes{primaries->code, curve->code};
}

}  // namespace frameloom::app
