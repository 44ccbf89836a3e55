#include <algorithm>

#include "frameloom/core/error.hpp"
#include "frameloom/icc/profile.hpp"

#include "core/color/profile.hpp"
#include "core/text.hpp"
#include "icc/lcms.hpp"

namespace frameloom::icc {
namespace {

// The bytes of a profile's header that say when it was made. Left in, they would make no two outputs alike.
constexpr std::size_t date_offset = 24;
constexpr std::array<std::uint8_t, 12> fixed_date{2000 >> 8, 2000 & 255, 0, 1, 0, 1};

Curve curve_of(const Encoding& encoding) {
    // The ICC's type 4 is (a x + b) to the g from x = d on, and c x below, given as g, a, b, c, d.
    const auto with_toe = [](std::array<double, 5> numbers) {
        return Curve(cmsBuildParametricToneCurve(nullptr, 4, numbers.data()));
    };
    switch (encoding.transfer) {
        case TransferFunction::srgb:
            return with_toe({2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
        case TransferFunction::bt709:
            return with_toe({1 / 0.45, 1 / 1.0993, 0.0993 / 1.0993, 1 / 4.5, 0.08124});
        case TransferFunction::linear:
            return Curve(cmsBuildGamma(nullptr, 1));
        case TransferFunction::bt1886:
            return Curve(cmsBuildGamma(nullptr, 2.4));
        case TransferFunction::gamma:
            return Curve(cmsBuildGamma(nullptr, encoding.gamma));
        default:
            throw Error(ErrorCode::unsupported, concat("no ICC profile describes ", to_string(encoding)));
    }
}

cmsCIExyY as_xyy(const std::array<double, 2>& xy) {
    return {xy[0], xy[1], 1};
}

}  // namespace

std::vector<std::byte> write_profile(const Encoding& encoding) {
    if (encoding.profile && encoding.transfer != TransferFunction::linear) return encoding.profile->icc;
    const Curve curve = curve_of(encoding);
    std::array curves{curve.get(), curve.get(), curve.get()};
    const cmsCIExyY white = as_xyy(encoding.primaries.white);
    const cmsCIExyYTRIPLE corners{as_xyy(encoding.primaries.red), as_xyy(encoding.primaries.green),
                                  as_xyy(encoding.primaries.blue)};
    const Profile profile(cmsCreateRGBProfile(&white, &corners, curves.data()));
    if (!profile) throw Error(ErrorCode::invalid_argument, "the picture's primaries and white span no colours");

    const Text name(cmsMLUalloc(nullptr, 1));
    cmsMLUsetASCII(
        name.get(), "en", "US",
        to_string(Encoding{.primaries = encoding.primaries, .transfer = encoding.transfer, .gamma = encoding.gamma})
            .c_str());
    cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, name.get());

    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile.get(), nullptr, &size);
    std::vector<std::byte> bytes(size);
    if (cmsSaveProfileToMem(profile.get(), bytes.data(), &size) == 0)
        throw Error(ErrorCode::out_of_memory, "cannot write an ICC profile");
    std::ranges::copy(std::as_bytes(std::span(fixed_date)), bytes.begin() + date_offset);
    return bytes;
}

}  // namespace frameloom::icc
