#include "core/color/curves.hpp"

#include <algorithm>
#include <cmath>

#include "core/color/conversion.hpp"
#include "core/srgb.hpp"

namespace frameloom {

double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

namespace color {
namespace {

constexpr double pq_m1 = 2610.0 / 16384, pq_m2 = 2523.0 / 32;
constexpr double pq_c1 = 3424.0 / 4096, pq_c2 = 2413.0 / 128, pq_c3 = 2392.0 / 128;
constexpr double pq_peak = 10'000 / sdr_white_nits;

constexpr double hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.55991073, hlg_gamma = 1.2;
constexpr double hlg_peak = hlg_peak_nits / sdr_white_nits;

// With these digits, which are BT.2020's, the two parts of the curve meet.
constexpr double bt709_alpha = 1.09929682680944, bt709_beta = 0.018053968510807;

double signed_power(double value, double exponent) {
    return std::copysign(std::pow(std::abs(value), exponent), value);
}

Rgb hlg_to_light(Rgb values, const Rgb& weights) {
    for (double& value : values) {
        value = value <= 0.5 ? std::pow(std::max(value, 0.0), 2) / 3 : (std::exp((value - hlg_c) / hlg_a) + hlg_b) / 12;
    }
    const double gain = hlg_peak * std::pow(std::max(dot(values, weights), 0.0), hlg_gamma - 1);
    for (double& value : values) value *= gain;
    return values;
}

Rgb light_to_hlg(Rgb light, const Rgb& weights) {
    for (double& value : light) value = std::max(value, 0.0) / hlg_peak;
    const double gain = std::pow(std::max(dot(light, weights), 1e-30), (1 - hlg_gamma) / hlg_gamma);
    for (double& value : light) {
        value *= gain;
        value = value <= 1.0 / 12 ? std::sqrt(3 * value) : hlg_a * std::log(12 * value - hlg_b) + hlg_c;
    }
    return light;
}

// Both go on straight past the ends of the table.
double table_to_light(double value, const std::vector<Texel>& table, std::size_t channel) {
    const auto last = static_cast<double>(table.size() - 1);
    const auto low = static_cast<std::size_t>(std::clamp(std::floor(value * last), 0.0, last - 1));
    return std::lerp(double{table[low][channel]}, double{table[low + 1][channel]},
                     value * last - static_cast<double>(low));
}

double light_to_table(double light, const std::vector<Texel>& table, std::size_t channel) {
    const auto high = std::partition_point(table.begin() + 1, table.end() - 1,
                                           [&](const Texel& entry) { return entry[channel] <= light; });
    const double below = high[-1][channel];
    return (static_cast<double>(high - 1 - table.begin()) + (light - below) / (high[0][channel] - below)) /
           static_cast<double>(table.size() - 1);
}

double decode_value(double value, const Encoding& encoding, std::size_t channel) {
    switch (encoding.transfer) {
        case TransferFunction::srgb:
            return srgb_to_linear(value);
        case TransferFunction::bt709:
            return value < 4.5 * bt709_beta ? value / 4.5 : std::pow((value + bt709_alpha - 1) / bt709_alpha, 1 / 0.45);
        case TransferFunction::bt1886:
            return signed_power(value, 2.4);
        case TransferFunction::gamma:
            return signed_power(value, encoding.gamma);
        case TransferFunction::pq:
            return pq_to_light(value);
        case TransferFunction::scrgb:
            return value * scrgb_nits / sdr_white_nits;
        case TransferFunction::profile:
            return table_to_light(value, encoding.profile->curves, channel);
        default:
            return value;
    }
}

double encode_value(double light, const Encoding& encoding, std::size_t channel) {
    switch (encoding.transfer) {
        case TransferFunction::srgb:
            return linear_to_srgb(light);
        case TransferFunction::bt709:
            return light < bt709_beta ? 4.5 * light : bt709_alpha * std::pow(light, 0.45) - (bt709_alpha - 1);
        case TransferFunction::bt1886:
            return signed_power(light, 1 / 2.4);
        case TransferFunction::gamma:
            return signed_power(light, 1 / encoding.gamma);
        case TransferFunction::pq:
            return light_to_pq(light);
        case TransferFunction::scrgb:
            return light * sdr_white_nits / scrgb_nits;
        case TransferFunction::profile:
            return light_to_table(light, encoding.profile->curves, channel);
        default:
            return light;
    }
}

}  // namespace

double pq_to_light(double value) {
    const double root = std::pow(std::clamp(value, 0.0, 1.0), 1 / pq_m2);
    return pq_peak * std::pow(std::max(root - pq_c1, 0.0) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
}

double light_to_pq(double light) {
    const double power = std::pow(std::clamp(light / pq_peak, 0.0, 1.0), pq_m1);
    return std::pow((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2);
}

Rgb decode(Rgb values, const Encoding& encoding, const Rgb& weights) {
    if (encoding.transfer == TransferFunction::hlg) return hlg_to_light(values, weights);
    for (std::size_t channel = 0; channel < 3; ++channel)
        values[channel] = decode_value(values[channel], encoding, channel);
    return values;
}

Rgb encode(Rgb light, const Encoding& encoding, const Rgb& weights) {
    if (encoding.transfer == TransferFunction::hlg) return light_to_hlg(light, weights);
    for (std::size_t channel = 0; channel < 3; ++channel)
        light[channel] = encode_value(light[channel], encoding, channel);
    return light;
}

}  // namespace color
}  // namespace frameloom
