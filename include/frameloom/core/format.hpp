#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace frameloom {

/// The colour formats of a chain's targets. Those without an `f` are normalized to 0..1.
enum class Format : std::uint8_t {
    r8,
    rg8,
    rgba8,
    rgba8_srgb,
    bgra8,
    bgra8_srgb,
    rgb10a2,
    r11g11b10f,
    r16,
    rg16,
    rgba16,
    r16f,
    rg16f,
    rgba16f,
    r32f,
    rg32f,
    rgba32f,
};

/// What a texel of a format holds.
struct FormatInfo {
    Format format;
    std::string_view name;  ///< As chain files spell it.
    std::uint32_t bytes;    ///< Of one texel.
    std::uint32_t channels;
    bool is_float;
    bool is_srgb;  ///< Stored sRGB-encoded; shaders read and write linear light.
};

/// Every format, in the enum's order. The table lives as long as the program.
[[nodiscard]] std::span<const FormatInfo> all_formats();

[[nodiscard]] const FormatInfo& format_info(Format format);

/// The format's name, as in "rgba16f".
[[nodiscard]] std::string_view to_string(Format format);

/// The format of that name, if there is one.
[[nodiscard]] std::optional<Format> find_format(std::string_view name);

}  // namespace frameloom
