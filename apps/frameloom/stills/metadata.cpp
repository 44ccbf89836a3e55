#include "stills/metadata.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stills/profiles.hpp"

namespace frameloom::app {
namespace {

using LostNames = std::vector<std::string>;

// BT.709's curve and those that equal it are shown as sRGB here, as they are in video.
bool is_shown_as_srgb(ColorCodes codes) {
    const auto is_among = [](int code, std::initializer_list<int> all) { return std::ranges::count(all, code) > 0; };
    return is_among(codes.primaries, {1, 2}) && is_among(codes.transfer, {1, 2, 6, 13});
}

void fit_color(ColorTags& tags, const Capacity& capacity, LostNames& lost) {
    const bool has_other_gamma = tags.gamma && std::abs(*tags.gamma - 1 / 2.2) > 0.01;
    const bool has_other_primaries = tags.chromaticities && !are_srgb_chromaticities(*tags.chromaticities);
    if (tags.icc.empty() && !tags.codes &&
        ((has_other_gamma && !capacity.gamma) || (has_other_primaries && !capacity.chromaticities))) {
        if (capacity.profile) tags.icc = make_profile(tags);
        if (tags.icc.empty()) lost.emplace_back(has_other_gamma ? "gamma" : "chromaticities");
    }
    if (!capacity.gamma) tags.gamma.reset();
    if (!capacity.chromaticities) tags.chromaticities.reset();
    if (tags.codes && !capacity.color_codes) {
        if (tags.icc.empty() && !is_shown_as_srgb(*tags.codes)) {
            lost.push_back(
                fmt::format("colour tags (primaries {}, transfer {})", tags.codes->primaries, tags.codes->transfer));
        }
        tags.codes.reset();
    }
    if (!tags.icc.empty() && !capacity.profile) {
        lost.emplace_back("ICC profile");
        tags.icc.clear();
    }
}

void fit_texts(std::vector<KeyedText>& texts, const Capacity& capacity, LostNames& lost) {
    std::vector<std::string> keys;
    std::erase_if(texts, [&](const KeyedText& text) {
        const bool has_place = capacity.texts || (capacity.comment && text.key == comment_key);
        if (has_place && text.text.size() <= capacity.longest_packet) return false;
        keys.push_back(text.key);
        return true;
    });
    if (!keys.empty()) lost.push_back(fmt::format("text ({})", fmt::join(keys, ", ")));
}

void fit_resolution(std::optional<Resolution>& resolution, const Capacity& capacity, LostNames& lost) {
    if (!resolution) return;
    if (resolution->is_per_inch && !capacity.resolution) {
        lost.push_back(fmt::format("resolution ({:.0f} dpi)", resolution->x));
    }
    if (resolution->x != resolution->y && !capacity.pixel_shape) {
        lost.push_back(fmt::format("pixel shape ({:.4g}:1)", resolution->pixel_aspect()));
    }
}

}  // namespace

std::vector<std::string> fit_metadata(Metadata& metadata, const Capacity& capacity) {
    LostNames lost;
    const auto fit_packet = [&](std::string& packet, bool has_place, const char* name) {
        if (packet.empty() || (has_place && packet.size() <= capacity.longest_packet)) return;
        lost.emplace_back(name);
        packet.clear();
    };
    fit_color(metadata.color, capacity, lost);
    fit_packet(metadata.exif, capacity.packets, "EXIF");
    fit_packet(metadata.xmp, capacity.packets, "XMP");
    fit_packet(metadata.photoshop, capacity.photoshop, "IPTC and Photoshop data");
    fit_texts(metadata.texts, capacity, lost);
    fit_resolution(metadata.resolution, capacity, lost);
    if (!metadata.exr_attributes.empty() && !capacity.exr_attributes) {
        lost.push_back(fmt::format("EXR attributes ({})", fmt::join(metadata.exr_attributes, ", ")));
    }
    return lost;
}

}  // namespace frameloom::app
