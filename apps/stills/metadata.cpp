#include "stills/metadata.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace frameloom::app {
namespace {

using LostNames = std::vector<std::string>;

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

void fit_color_tags(ColorTags& tags, const Capacity& capacity) {
    if (!capacity.profile) tags.icc.clear();
    if (!capacity.color_codes) tags.codes.reset();
    if (!capacity.gamma) tags.gamma.reset();
    if (!capacity.chromaticities) tags.chromaticities.reset();
}

std::vector<std::string> fit_metadata(Metadata& metadata, const Capacity& capacity) {
    LostNames lost;
    const auto fit_packet = [&](std::string& packet, bool has_place, const char* name) {
        if (packet.empty() || (has_place && packet.size() <= capacity.longest_packet)) return;
        lost.emplace_back(name);
        packet.clear();
    };
    fit_color_tags(metadata.color, capacity);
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
