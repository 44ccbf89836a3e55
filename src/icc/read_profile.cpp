#include <algorithm>
#include <cmath>

#include "frameloom/core/error.hpp"
#include "frameloom/icc/profile.hpp"

#include "core/color/matrices.hpp"
#include "core/color/profile.hpp"
#include "core/srgb.hpp"
#include "icc/lcms.hpp"

namespace frameloom::icc {
namespace {

constexpr std::size_t curve_entries = 4096;
constexpr std::uint32_t cube_side = 49;
constexpr std::array icc_white{0.3457029, 0.3585386};  // D50, as the ICC rounds it.

Error unreadable() {
    return {ErrorCode::io, "the ICC profile is damaged"};
}

// Of colours in floats, with room for a fourth channel that is left alone.
std::vector<Texel> transformed(cmsHPROFILE from, cmsHPROFILE to, std::vector<Texel> colors) {
    const auto format_of = [](cmsHPROFILE profile) -> cmsUInt32Number {
        return cmsGetColorSpace(profile) == cmsSigXYZData ? TYPE_XYZ_FLT | EXTRA_SH(1) : TYPE_RGBA_FLT;
    };
    const Transform transform(
        cmsCreateTransform(from, format_of(from), to, format_of(to), INTENT_RELATIVE_COLORIMETRIC, 0));
    if (!transform) return {};
    cmsDoTransform(transform.get(), colors.data(), colors.data(), static_cast<cmsUInt32Number>(colors.size()));
    return colors;
}

std::vector<Texel> to_xyz(cmsHPROFILE profile, std::vector<Texel> colors) {
    colors = transformed(profile, Profile(cmsCreateXYZProfile()).get(), std::move(colors));
    if (colors.empty()) throw unreadable();
    return colors;
}

// A profile gives its colours under D50. Under D65 they can be compared with those that other formats name.
Primaries primaries_of(cmsHPROFILE profile) {
    const color::Matrix3 to_d65 = color::adaptation(icc_white, bt709_primaries.white);
    const std::vector<Texel> corners = to_xyz(profile, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}});
    const auto chromaticity = [&](std::size_t index) {
        color::Rgb xyz{};
        for (std::size_t axis = 0; axis < 3; ++axis) xyz[axis] = corners[index][axis] - corners[3][axis];
        const auto [x, y, z] = color::times(to_d65, xyz);
        return std::array{x / (x + y + z), y / (x + y + z)};
    };
    const Primaries found{chromaticity(0), chromaticity(1), chromaticity(2)};
    for (const Primaries& named : {bt709_primaries, display_p3_primaries, bt2020_primaries}) {
        if (found.is_near(named)) return named;
    }
    return found;
}

std::vector<Texel> grey_ramp() {
    std::vector<Texel> ramp(curve_entries);
    for (std::size_t index = 0; index < ramp.size(); ++index)
        ramp[index].fill(static_cast<float>(index) / (curve_entries - 1));
    return ramp;
}

std::vector<Texel> curves_of_tags(cmsHPROFILE profile, std::array<cmsTagSignature, 3> tags) {
    std::vector<Texel> curves = grey_ramp();
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const auto* curve = static_cast<const cmsToneCurve*>(cmsReadTag(profile, tags[channel]));
        if (curve == nullptr) throw unreadable();
        for (Texel& entry : curves) entry[channel] = cmsEvalToneCurveFloat(curve, entry[channel]);
    }
    return curves;
}

// For a profile of tables, whose channels have no curves of their own.
std::vector<Texel> curves_of_greys(cmsHPROFILE profile) {
    std::vector<Texel> curves = to_xyz(profile, grey_ramp());
    for (Texel& entry : curves) entry.fill(float{entry[1]});
    return curves;
}

// Far enough apart for floats to tell the sixteen 16-bit values between two entries apart.
void make_rise_strictly(std::vector<Texel>& curves) {
    for (std::size_t index = 0; index < curves.size(); ++index) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            float& light = curves[index][channel];
            if (!std::isfinite(light)) throw unreadable();
            if (index > 0)
                light =
                    std::max(light, curves[index - 1][channel] + std::abs(curves[index - 1][channel]) * 2e-5F + 1e-12F);
        }
    }
}

// Within half an 8-bit step, since profiles give sRGB as tables of as few as 20 entries.
bool is_srgb_curve(const std::vector<Texel>& curves) {
    for (std::size_t index = 0; index < curves.size(); ++index) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            if (std::abs(linear_to_srgb(curves[index][channel]) - static_cast<double>(index) / (curve_entries - 1)) >
                0.5 / 255)
                return false;
        }
    }
    return true;
}

ColorCube cube_between(cmsHPROFILE from, cmsHPROFILE to) {
    std::vector<Texel> grid;
    const auto level = [](std::uint32_t index) { return static_cast<float>(index % cube_side) / (cube_side - 1); };
    for (std::uint32_t index = 0; index < cube_side * cube_side * cube_side; ++index) {
        grid.push_back({level(index), level(index / cube_side), level(index / cube_side / cube_side), 1});
    }
    grid = transformed(from, to, std::move(grid));
    return {grid.empty() ? 0 : cube_side, std::move(grid)};
}

void add_cubes(cmsHPROFILE profile, ColorProfile& read) {
    const std::vector<std::byte> bytes = write_profile(wide_encoding());
    const Profile wide(cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())));
    read.to_wide = cube_between(profile, wide.get());
    read.from_wide = cube_between(wide.get(), profile);
    if (read.to_wide.side == 0) throw unreadable();
}

}  // namespace

Encoding read_profile(std::span<const std::byte> bytes) {
    const Profile profile(cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())));
    if (!profile) throw unreadable();
    const auto read = std::make_shared<ColorProfile>();
    read->icc.assign(bytes.begin(), bytes.end());
    Encoding encoding{.transfer = TransferFunction::profile, .profile = read};

    const cmsColorSpaceSignature model = cmsGetColorSpace(profile.get());
    if (model == cmsSigGrayData) {
        read->curves = curves_of_tags(profile.get(), {cmsSigGrayTRCTag, cmsSigGrayTRCTag, cmsSigGrayTRCTag});
    } else if (model != cmsSigRgbData) {
        throw Error(ErrorCode::unsupported, "the ICC profile is for neither RGB nor grey");
    } else if (cmsIsTag(profile.get(), cmsSigAToB0Tag) != 0 || cmsIsTag(profile.get(), cmsSigAToB1Tag) != 0) {
        read->curves = curves_of_greys(profile.get());
        add_cubes(profile.get(), *read);
    } else {
        read->curves = curves_of_tags(profile.get(), {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag});
    }
    if (model == cmsSigRgbData) encoding.primaries = primaries_of(profile.get());

    if (read->to_wide.side == 0 && is_srgb_curve(read->curves)) encoding.transfer = TransferFunction::srgb;
    make_rise_strictly(read->curves);
    const double middle = std::clamp(double{read->curves[curve_entries / 2][1]}, 0.001, 0.9);
    if (encoding.transfer == TransferFunction::profile) encoding.gamma = -std::log2(middle);
    return encoding;
}

}  // namespace frameloom::icc
