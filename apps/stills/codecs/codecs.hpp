#pragma once

#include <algorithm>
#include <csetjmp>
#include <new>
#include <utility>

#include "frameloom/core/error.hpp"

#include "stills/raster.hpp"
#include "stills/still.hpp"

// A decoder and an encoder for each format, and what they share. An encoder takes interleaved RGB or RGBA as
// `samples_for` describes it, and metadata that has been fitted to its format.

namespace frameloom::app {

Still decode_png(std::string_view bytes);
std::string encode_png(const Picture& picture, const Metadata& metadata, const StillOptions& options);

// Nothing for lossless JPEG, JPEG-LS and 12 bits.
std::optional<Still> decode_jpeg(std::string_view bytes);
std::string encode_jpeg(const Picture& picture, const Metadata& metadata, const StillOptions& options);

// Nothing for a camera's raw DNG.
std::optional<Still> decode_tiff(std::string_view bytes);
std::string encode_tiff(const Picture& picture, const Metadata& metadata, const StillOptions& options);
std::vector<std::string_view> tiff_compressions();
std::string exif_lost_in_tiff(const Metadata& metadata);

Still decode_exr(std::string_view bytes, const std::string& layer);
std::string encode_exr(const Picture& picture, const Metadata& metadata, const StillOptions& options);
std::vector<std::string_view> exr_compressions();

bool is_webp(std::string_view start);
Still decode_webp(std::string_view bytes);
std::string encode_webp(const Picture& picture, const Metadata& metadata, const StillOptions& options);

bool is_avif(std::string_view start);
Still decode_avif(std::string_view bytes);
std::string encode_avif(const Picture& picture, const Metadata& metadata, const StillOptions& options);

bool is_heif(std::string_view start);
Still decode_heif(std::string_view bytes);

bool is_jxl(std::string_view start);
Still decode_jxl(std::string_view bytes);
std::string encode_jxl(const Picture& picture, const Metadata& metadata, const StillOptions& options);
std::string codes_lost_in_jxl(const Metadata& metadata);

// To or from what PNG and JPEG state. A ratio without a unit is mostly FFmpeg's, which gives the width of a pixel over
// its height there, and not the density that the formats ask for.
inline Resolution as_stated(Resolution resolution) {
    if (!resolution.is_per_inch) std::swap(resolution.x, resolution.y);
    return resolution;
}

inline constexpr double worst_quality = 63;

[[noreturn]] inline void fail_as_damaged(std::string_view detail) {
    throw Error(ErrorCode::io, "the file is truncated or damaged (" + std::string(detail) + ")");
}

[[noreturn]] inline void fail_to_encode(std::string_view detail) {
    throw Error(ErrorCode::io, "its encoder failed (" + std::string(detail) + ")");
}

template <auto Release>
struct ReleaseWith {
    void operator()(auto* object) const { Release(object); }
};

template <class Object, auto Release>
using Owned = std::unique_ptr<Object, ReleaseWith<Release>>;

template <class Object>
Object* made(Object* object) {
    return object != nullptr ? object : throw std::bad_alloc();
}

inline const std::uint8_t* octets(std::string_view bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

inline std::string_view text_of(const void* bytes, std::size_t size) {
    return {static_cast<const char*>(bytes), size};
}

// The brands that an ISO base media file begins with, the major one first. Empty for any other file.
inline std::string_view brands_of(std::string_view start) {
    if (start.size() < 12 || start.substr(4, 4) != "ftyp") return {};
    return start.substr(0, std::max<std::size_t>(octets(start)[3], 12)).substr(8);
}

// For libraries that leave by `longjmp` when they fail. `work` may hold nothing with a destructor while it calls them.
template <class Work>
bool completes(std::jmp_buf& escape, const Work& work) {
    if (setjmp(escape) != 0) return false;
    work();
    return true;
}

// Whole numbers of at most `top` in the ratio of a resolution, and where it is per inch, `scale` times its values.
std::array<std::uint32_t, 2> whole_resolution(const Resolution& resolution, double scale, std::uint32_t top);

// The nearest fraction whose terms are at most `top`, for a number that is not negative.
std::array<std::uint32_t, 2> nearest_fraction(double number, std::uint32_t top);

}  // namespace frameloom::app
