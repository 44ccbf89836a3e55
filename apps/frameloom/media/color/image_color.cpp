#include "media/color/image_color.hpp"

#include <cmath>
#include <fstream>
#include <mutex>

#include <fmt/format.h>

#include "frameloom/icc/profile.hpp"

#include "media/color/codes.hpp"
#include "media/image/image_file.hpp"

namespace frameloom::app {
namespace {

constexpr std::size_t largest_profile = 64U << 20U;

// The frames of a sequence share a profile. An encoding made anew would be another one, and plan the chain again.
Encoding profile_encoding(const std::string& bytes) {
    static std::mutex mutex;
    static std::pair<std::string, Encoding> last;
    const std::scoped_lock lock(mutex);
    if (last.first != bytes) last = {bytes, icc::read_profile(std::as_bytes(std::span(bytes)))};
    return last.second;
}

Encoding codes_encoding(ColorCodes codes) {
    std::optional<Encoding> encoding = curve_numbered(codes.transfer);
    const std::optional<Primaries> primaries = primaries_numbered(codes.primaries);
    if (!encoding || !primaries) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("primaries {} with transfer {} are not supported", codes.primaries, codes.transfer));
    }
    encoding->primaries = *primaries;
    return *encoding;
}

Encoding tags_encoding(const ColorTags& tags, Encoding usual) {
    const bool is_light = usual.transfer == TransferFunction::linear;
    if (!is_light && tags.codes) return codes_encoding(*tags.codes);
    if (!is_light && !tags.icc.empty()) return profile_encoding(tags.icc);
    if (const auto& xy = tags.chromaticities) {
        const auto point = [&](std::size_t index) { return std::array{xy->at(2 * index), xy->at(2 * index + 1)}; };
        usual.primaries = {point(0), point(1), point(2), point(3)};
    }
    // Programs write a gamma of 1/2.2 where they mean sRGB.
    if (!is_light && tags.gamma && std::abs(*tags.gamma - 1 / 2.2) > 0.01) {
        usual.transfer = TransferFunction::gamma;
        usual.gamma = 1 / *tags.gamma;
    }
    return usual;
}

ColorTags new_tags(const Encoding& encoding, const StillFormat& format) {
    ColorTags tags;
    if (format.holds_light) {
        const auto& [red, green, blue, white] = encoding.primaries;
        if (encoding.primaries.is_near(bt709_primaries)) return tags;
        tags.chromaticities = {red[0], red[1], green[0], green[1], blue[0], blue[1], white[0], white[1]};
        return tags;
    }
    const bool is_srgb = is_same_color(encoding, Encoding{}.as_stored());
    const std::optional<ColorCodes> codes = is_srgb ? ColorCodes{} : codes_of(encoding);
    // Readers know a profile better than codes, so those are kept for what has none.
    if (format.capacity.color_codes && (is_srgb || encoding.is_hdr())) tags.codes = codes;
    if (!is_srgb && !encoding.is_hdr()) {
        const std::vector<std::byte> profile = icc::write_profile(encoding);
        tags.icc.assign(reinterpret_cast<const char*>(profile.data()), profile.size());
    }
    return tags;
}

}  // namespace

StatedColor color_stated_by(const ColorTags& tags, bool is_light) {
    const Encoding usual = is_light ? Encoding{} : Encoding{}.as_stored();
    try {
        const Encoding encoding = tags_encoding(tags, usual);
        // This throws for a gamma or primaries that cannot be used.
        return {means_the_same(encoding, usual) ? usual : encoding};
    } catch (const Error& error) {
        return {usual, error.what()};
    }
}

ColorTags tags_for(const Encoding& encoding, const ColorTags& input, const StillFormat& format) {
    ColorTags kept = input;
    fit_color_tags(kept, format.capacity);
    if (encoding.kind == OutputKind::data) return kept;
    const Encoding stated = color_stated_by(kept, format.holds_light).encoding;
    const bool is_true =
        format.holds_light ? stated.primaries.is_near(encoding.primaries) : is_same_color(encoding, stated);
    return is_true ? kept : new_tags(encoding, format);
}

bool is_same_color(Encoding from, const Encoding& to) {
    from.alpha = to.alpha;
    return means_the_same(from, to);
}

Encoding parse_color(const std::string& text) {
    if (const std::optional<Encoding> named = find_encoding(text)) return *named;
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(text, unknown);
    if (unknown) throw std::invalid_argument("srgb, bt709, bt1886, display-p3, bt2020, pq, hlg, linear or an ICC file");
    return naming_file("read", text, [&] {
        if (size > largest_profile) throw Error(ErrorCode::limit_exceeded, "an ICC profile may have 64 MiB");
        std::string bytes(size, '\0');
        std::ifstream(text, std::ios::binary).read(bytes.data(), std::ssize(bytes));
        return icc::read_profile(std::as_bytes(std::span(bytes)));
    });
}

}  // namespace frameloom::app
