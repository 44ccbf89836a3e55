#include "stills/profiles.hpp"

#include <algorithm>
#include <cmath>

#include <lcms2.h>

#include "stills/codecs/codecs.hpp"

namespace frameloom::app {
namespace {

using ProfileHandle = Owned<void, cmsCloseProfile>;
using TransformHandle = Owned<void, cmsDeleteTransform>;

constexpr std::array<double, 8> srgb_chromaticities{0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290};

ProfileHandle open_profile(const std::string& icc) {
    return ProfileHandle(icc.empty() ? nullptr : cmsOpenProfileFromMem(icc.data(), icc.size()));
}

std::string rgb_profile(const std::array<double, 8>& xy, const void* curve) {
    const cmsCIExyY white{xy[6], xy[7], 1};
    const cmsCIExyYTRIPLE colorants{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
    std::array<cmsToneCurve*, 3> curves{};
    curves.fill(static_cast<cmsToneCurve*>(const_cast<void*>(curve)));
    const ProfileHandle profile(curve != nullptr ? cmsCreateRGBProfile(&white, &colorants, curves.data()) : nullptr);
    cmsUInt32Number size = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) return {};
    std::string bytes(size, '\0');
    cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
    return bytes;
}

TransformHandle transform_to_srgb(const ProfileHandle& from, cmsUInt32Number layout) {
    const ProfileHandle srgb(cmsCreate_sRGBProfile());
    return TransformHandle(cmsCreateTransform(from.get(), layout, srgb.get(), TYPE_RGB_16, INTENT_PERCEPTUAL, 0));
}

// Row by row: `sample_at` gives what the transform takes of a pixel.
template <class SampleAt>
void transform_rows(const TransformHandle& transform, const Raster& rgb, const SampleAt& sample_at) {
    const std::size_t width = rgb.extent().width;
    std::vector<decltype(sample_at(0))> from(width);
    std::vector<std::uint16_t> to(3 * width);
    for (std::size_t first = 0; first < rgb.pixels(); first += width) {
        for (std::size_t x = 0; x < width; ++x) from[x] = sample_at(first + x);
        cmsDoTransform(transform.get(), from.data(), to.data(), width);
        for (std::size_t index = 0; index < to.size(); ++index)
            rgb.set(first + index / 3, index % 3, to[index] / 65535.0);
    }
}

// With the source's alpha, if it has a channel beyond its `colors`.
Raster rgb_like(const Raster& source, std::uint32_t colors) {
    const bool has_alpha = source.channels() > colors;
    Raster rgb(source.extent().width, source.extent().height, has_alpha ? 4 : 3, source.type());
    for (std::size_t pixel = 0; has_alpha && pixel < rgb.pixels(); ++pixel)
        rgb.set(pixel, 3, source.value(pixel, colors));
    return rgb;
}

}  // namespace

void make_profile_rgb(Metadata& metadata) {
    std::string& icc = metadata.color.icc;
    const ProfileHandle profile = open_profile(icc);
    if (icc.empty() || (profile && cmsGetColorSpace(profile.get()) == cmsSigRgbData)) return;
    icc = rgb_profile(srgb_chromaticities, profile ? cmsReadTag(profile.get(), cmsSigGrayTRCTag) : nullptr);
    if (icc.empty()) metadata.notes.emplace_back("its ICC profile is damaged or not of RGB, and is left out");
}

Raster cmyk_to_srgb(const Raster& inks, Metadata& metadata) {
    Raster rgb = rgb_like(inks, 4);
    const ProfileHandle profile = open_profile(std::exchange(metadata.color, {}).icc);
    const TransformHandle transform = profile ? transform_to_srgb(profile, TYPE_CMYK_16) : nullptr;
    metadata.notes.emplace_back(transform ? "CMYK is converted to sRGB by its ICC profile"
                                          : "CMYK is converted to RGB, with no ICC profile to go by");
    if (transform) {
        transform_rows(transform, rgb, [&](std::size_t pixel) {
            std::array<std::uint16_t, 4> codes{};
            for (std::size_t ink = 0; ink < 4; ++ink) {
                codes[ink] =
                    static_cast<std::uint16_t>(std::lrint(std::clamp(inks.value(pixel, ink), 0.0, 1.0) * 65535));
            }
            return codes;
        });
        return rgb;
    }
    for (std::size_t pixel = 0; pixel < rgb.pixels(); ++pixel) {
        const double left = 1 - inks.value(pixel, 3);
        for (std::size_t ink = 0; ink < 3; ++ink) rgb.set(pixel, ink, (1 - inks.value(pixel, ink)) * left);
    }
    return rgb;
}

Raster lab_to_srgb(const Raster& lab, std::array<double, 2> white, Metadata& metadata) {
    Raster rgb = rgb_like(lab, 3);
    const double span = lab.type() == SampleType::uint8 ? 255 : 65535 / 256.0;
    metadata.color = {};
    metadata.notes.emplace_back("Lab is converted to sRGB");
    const auto [x, y] = white;
    const cmsCIEXYZ own_white{x / y, 1, (1 - x - y) / y};
    std::array<cmsCIEXYZ, 3> adapted{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (cmsCIEXYZ& axis : adapted) {
        const cmsCIEXYZ unit = axis;
        cmsAdaptToIlluminant(&axis, &own_white, cmsD50_XYZ(), &unit);
    }
    const TransformHandle transform = transform_to_srgb(ProfileHandle(cmsCreateXYZProfile()), TYPE_XYZ_DBL);
    transform_rows(transform, rgb, [&](std::size_t pixel) {
        const cmsCIELab color{100 * lab.value(pixel, 0), span * lab.value(pixel, 1) - 128,
                              span * lab.value(pixel, 2) - 128};
        cmsCIEXYZ own{};
        cmsLab2XYZ(&own_white, &own, &color);
        const auto part = [&](double cmsCIEXYZ::*axis) {
            return own.X * (adapted[0].*axis) + own.Y * (adapted[1].*axis) + own.Z * (adapted[2].*axis);
        };
        return cmsCIEXYZ{part(&cmsCIEXYZ::X), part(&cmsCIEXYZ::Y), part(&cmsCIEXYZ::Z)};
    });
    return rgb;
}

}  // namespace frameloom::app
