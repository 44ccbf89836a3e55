#include "frameloom/core/format.hpp"

#include <array>

namespace frameloom {
namespace {

constexpr std::array formats{
    FormatInfo{Format::r8, "r8", 1, 1, false, false},
    FormatInfo{Format::rg8, "rg8", 2, 2, false, false},
    FormatInfo{Format::rgba8, "rgba8", 4, 4, false, false},
    FormatInfo{Format::rgba8_srgb, "rgba8_srgb", 4, 4, false, true},
    FormatInfo{Format::bgra8, "bgra8", 4, 4, false, false},
    FormatInfo{Format::bgra8_srgb, "bgra8_srgb", 4, 4, false, true},
    FormatInfo{Format::rgb10a2, "rgb10a2", 4, 4, false, false},
    FormatInfo{Format::r11g11b10f, "r11g11b10f", 4, 3, true, false},
    FormatInfo{Format::r16, "r16", 2, 1, false, false},
    FormatInfo{Format::rg16, "rg16", 4, 2, false, false},
    FormatInfo{Format::rgba16, "rgba16", 8, 4, false, false},
    FormatInfo{Format::r16f, "r16f", 2, 1, true, false},
    FormatInfo{Format::rg16f, "rg16f", 4, 2, true, false},
    FormatInfo{Format::rgba16f, "rgba16f", 8, 4, true, false},
    FormatInfo{Format::r32f, "r32f", 4, 1, true, false},
    FormatInfo{Format::rg32f, "rg32f", 8, 2, true, false},
    FormatInfo{Format::rgba32f, "rgba32f", 16, 4, true, false},
};

}  // namespace

std::span<const FormatInfo> all_formats() {
    return formats;
}

const FormatInfo& format_info(Format format) {
    return formats.at(static_cast<std::size_t>(format));
}

std::string_view to_string(Format format) {
    return format_info(format).name;
}

std::optional<Format> find_format(std::string_view name) {
    for (const FormatInfo& info : formats) {
        if (info.name == name) return info.format;
    }
    return std::nullopt;
}

}  // namespace frameloom
