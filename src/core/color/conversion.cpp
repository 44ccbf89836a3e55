#include "core/color/conversion.hpp"

#include <algorithm>
#include <cmath>

#include "frameloom/core/error.hpp"

#include "core/color/curves.hpp"

namespace frameloom::color {
namespace {

using Kind = Operation::Kind;

constexpr double pq_peak_nits = 10'000;

void check_encoding(const Encoding& encoding) {
    const TransferFunction curve = encoding.as_stored().transfer;
    if (curve == TransferFunction::gamma && !(encoding.gamma >= 0.1 && encoding.gamma <= 10)) {
        throw Error(ErrorCode::invalid_argument, "an encoding's gamma must be from 0.1 to 10");
    }
    if (curve == TransferFunction::profile && (!encoding.profile || encoding.profile->curves.empty())) {
        throw Error(ErrorCode::invalid_argument, "an encoding with the curves of a profile needs that profile");
    }
}

bool has_cubes(const Encoding& encoding) {
    return encoding.as_stored().transfer == TransferFunction::profile && encoding.profile->to_wide.side > 0;
}

bool is_same_profile(const Encoding& a, const Encoding& b) {
    return a.profile == b.profile || (a.profile && b.profile && a.profile->icc == b.profile->icc);
}

bool is_same_space(const Encoding& a, const Encoding& b) {
    return has_cubes(a) || has_cubes(b) ? is_same_profile(a, b) : a.primaries.is_near(b.primaries);
}

bool is_same_curve(const Encoding& a, const Encoding& b) {
    if (a.transfer != b.transfer) return false;
    if (a.transfer == TransferFunction::gamma) return a.gamma == b.gamma;
    return a.transfer != TransferFunction::profile || is_same_profile(a, b);
}

// In nits; 0 for SDR, which is clipped as it always is.
double source_peak(const Encoding& from) {
    const TransferFunction curve = from.as_stored().transfer;
    if (curve == TransferFunction::hlg) return hlg_peak_nits;
    // What is brighter than the mastering display was never seen, so the lower of the two counts.
    const double stated = from.light.max_cll > 0 && from.light.max_nits > 0
                              ? std::min(from.light.max_cll, from.light.max_nits)
                              : std::max(from.light.max_cll, from.light.max_nits);
    return stated > 0 ? std::min(stated, pq_peak_nits) : curve == TransferFunction::pq ? pq_peak_nits : 0;
}

double target_peak(const Encoding& to) {
    if (to.transfer == TransferFunction::linear) return pq_peak_nits;
    if (to.transfer == TransferFunction::hlg) return hlg_peak_nits;
    if (!to.is_hdr()) return sdr_white_nits;
    return to.light.max_nits > 0 ? to.light.max_nits : pq_peak_nits;
}

std::optional<ToneCurve> tone_curve(const Encoding& from, const Encoding& to) {
    if (source_peak(from) <= target_peak(to)) return std::nullopt;
    const double source = light_to_pq(source_peak(from) / sdr_white_nits);
    const double target = light_to_pq(target_peak(to) / sdr_white_nits);
    return ToneCurve{.knee = std::max(1.5 * target - 0.5 * source, 0.0), .source_peak = source, .target_peak = target};
}

void change_curve(Conversion& steps, const Encoding& from, const Encoding& to) {
    if (is_same_curve(from, to)) return;
    if (from.transfer != TransferFunction::linear) steps.push_back({Kind::decode, from});
    if (to.transfer != TransferFunction::linear) steps.push_back({Kind::encode, to});
}

// Between two encodings that curves and primaries describe.
void change_colors(Conversion& steps, const Encoding& from, const Encoding& to) {
    const bool changes_primaries = !from.primaries.is_near(to.primaries);
    const std::optional<ToneCurve> tone = tone_curve(from, to);
    if (!changes_primaries && !tone) return change_curve(steps, from, to);

    change_curve(steps, from, from.as_linear());
    if (changes_primaries) steps.push_back({.kind = Kind::multiply, .matrix = between(from.primaries, to.primaries)});
    // Floats hold any colour, as negative light.
    const bool is_bounded = to.transfer != TransferFunction::linear && to.transfer != TransferFunction::scrgb;
    if (changes_primaries && is_bounded) steps.push_back({Kind::lift_negatives, to});
    if (tone) {
        steps.push_back({.kind = Kind::map_tones, .tone = *tone});
    } else if (is_bounded && !to.is_hdr()) {
        steps.push_back({Kind::fit_below_white, to});
    }
    change_curve(steps, to.as_linear(), to);
}

void change_space(Conversion& steps, Encoding from, const Encoding& to) {
    if (has_cubes(from)) {
        change_curve(steps, from, from.as_stored());
        steps.push_back({.kind = Kind::look_up, .encoding = from, .cube = &from.profile->to_wide});
        from = wide_encoding();
    }
    if (!has_cubes(to)) return change_colors(steps, from, to);
    if (to.profile->from_wide.side == 0) {
        throw Error(ErrorCode::invalid_argument, "the output's ICC profile describes only an input device");
    }
    change_colors(steps, from, wide_encoding());
    steps.push_back({.kind = Kind::look_up, .encoding = to, .cube = &to.profile->from_wide});
    change_curve(steps, to.as_stored(), to);
}

}  // namespace

Conversion plan_conversion(const Encoding& from, const Encoding& to) {
    if (from.kind == OutputKind::data || to.kind == OutputKind::data) return {};
    check_encoding(from);
    check_encoding(to);
    const bool changes_colors = !is_same_space(from, to) || tone_curve(from, to);
    // A curve alone is changed on the values as they are, so that it can be undone exactly.
    const bool works_straight = changes_colors || from.alpha != to.alpha;

    Conversion steps;
    if (works_straight && from.alpha == AlphaMode::premultiplied) steps.push_back({Kind::unpremultiply});
    changes_colors ? change_space(steps, from, to) : change_curve(steps, from, to);
    if (works_straight && to.alpha == AlphaMode::premultiplied) steps.push_back({Kind::premultiply});
    return steps;
}

}  // namespace frameloom::color

bool frameloom::means_the_same(const Encoding& from, const Encoding& to) {
    return color::plan_conversion(from, to).empty();
}
