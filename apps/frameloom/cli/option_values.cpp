#include "cli/option_values.hpp"

#include <charconv>
#include <cmath>
#include <stdexcept>

extern "C" {
#include <libavutil/parseutils.h>
}

#include "frameloom/core/text.hpp"

namespace frameloom::app {
namespace {

// The start and the count together still fit the shaders' `int flFrame`.
constexpr std::uint64_t max_frames = 1'000'000'000;

// Always decimal, so that a frame number may have leading zeros.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
    if constexpr (std::is_floating_point_v<Number>) {
        return parse_decimal(text);
    } else {
        Number number{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
        return number;
    }
}

}  // namespace

Extent parse_size(const std::string& text) {
    const std::size_t cross = text.find_first_of("xX");
    const std::uint32_t width = to_number<std::uint32_t>(text.substr(0, cross)).value_or(0);
    const std::uint32_t height = to_number<std::uint32_t>(text.substr(cross + 1)).value_or(0);
    if (cross == std::string::npos || width == 0 || height == 0) throw std::invalid_argument("a size like 1920x1080");
    return {width, height};
}

std::uint64_t parse_frame_number(const std::string& text) {
    const auto number = to_number<std::uint64_t>(text);
    if (!number || *number > max_frames) throw std::invalid_argument("a whole number from 0 to a billion");
    return *number;
}

std::uint64_t parse_frame_count(const std::string& text) {
    const std::uint64_t count = to_number<std::uint64_t>(text).value_or(0);
    if (count == 0 || count > max_frames) throw std::invalid_argument("a whole number from 1 to a billion");
    return count;
}

Position parse_position(const std::string& text) {
    constexpr std::chrono::hours latest(1000);
    if (const auto frame = to_number<std::uint64_t>(text); frame && *frame <= max_frames) return *frame;
    // FFmpeg would take a bare 1.5 for seconds, though 1 is a frame.
    std::int64_t parsed = -1;
    const bool is_time = (text.ends_with('s') || text.find(':') != std::string::npos) &&
                         text.find_first_of("0123456789") == 0 && av_parse_time(&parsed, text.c_str(), 1) >= 0;
    if (const std::chrono::microseconds time(parsed); is_time && time <= latest) return time;
    throw std::invalid_argument("a frame from 0 to a billion, or a time like 90s, 1:30 or 0:01:30.5");
}

Part parse_part(const std::string& text) {
    const std::size_t slash = text.find('/');
    const Part part{to_number<std::uint64_t>(text.substr(0, slash)).value_or(0),
                    to_number<std::uint64_t>(text.substr(slash + 1)).value_or(0)};
    if (slash == std::string::npos || part.number == 0 || part.number > part.count || part.count > max_frames) {
        throw std::invalid_argument("K/N with K from 1 to N, like 2/8");
    }
    return part;
}

AVRational parse_frame_rate(const std::string& text) {
    AVRational rate{};
    if (av_parse_video_rate(&rate, text.c_str()) < 0) throw std::invalid_argument("a rate like 25 or 30000/1001");
    return rate;
}

double parse_quality(const std::string& text) {
    const double quality = to_number<double>(text).value_or(-1);
    if (quality < 0 || quality > 63) throw std::invalid_argument("a number from 0 (best) to 63");
    return quality;
}

std::array<double, 2> parse_factors(const std::string& text) {
    const std::size_t comma = text.find(',');
    const auto x = to_number<double>(text.substr(0, comma));
    const auto y = comma == std::string::npos ? x : to_number<double>(text.substr(comma + 1));
    if (!x || !y) throw std::invalid_argument("a factor, or one for each axis like 1,-1");
    return {*x, *y};
}

Format parse_format(const std::string& text) {
    if (const auto format = find_format(text)) return *format;
    std::string names = "one of";
    for (const FormatInfo& info : all_formats()) names += " " + std::string(info.name);
    throw std::invalid_argument(names);
}

Assignment parse_assignment(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
        throw std::invalid_argument("a name, '=' and a value");
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace frameloom::app
