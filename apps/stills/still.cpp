#include "stills/still.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stills/codecs/codecs.hpp"
#include "stills/exif.hpp"
#include "stills/profiles.hpp"

namespace frameloom::app {
namespace {

using namespace std::string_view_literals;

const std::vector<StillFormat>& still_formats() {
    // What is left of a JPEG segment after its length and the longest of the labels.
    constexpr std::size_t jpeg_segment = 65'504;
    static const std::vector<StillFormat> formats{
        {.name = "PNG",
         .extensions = {".png"},
         .capacity = {.profile = true,
                      .color_codes = true,
                      .gamma = true,
                      .chromaticities = true,
                      .packets = true,
                      .texts = true,
                      .pixel_shape = true,
                      .resolution = true},
         .encode = encode_png},
        {.name = "JPEG",
         .extensions = {".jpg", ".jpeg"},
         .capacity = {.profile = true,
                      .packets = true,
                      .photoshop = true,
                      .comment = true,
                      .pixel_shape = true,
                      .resolution = true,
                      .longest_packet = jpeg_segment},
         .has_alpha = false,
         .has_sixteen_bits = false,
         .encode = encode_jpeg},
        {.name = "TIFF",
         .extensions = {".tif", ".tiff"},
         .capacity = {.profile = true, .packets = true, .photoshop = true, .pixel_shape = true, .resolution = true},
         .has_floats = true,
         .compressions = tiff_compressions(),
         .encode = encode_tiff,
         .partly_lost = exif_lost_in_tiff},
        {.name = "EXR",
         .extensions = {".exr"},
         .capacity = {.chromaticities = true, .pixel_shape = true, .exr_attributes = true},
         .has_floats = true,
         .holds_light = true,
         .compressions = exr_compressions(),
         .encode = encode_exr},
        {.name = "WebP",
         .extensions = {".webp"},
         .capacity = {.profile = true, .packets = true},
         .has_sixteen_bits = false,
         .encode = encode_webp},
        {.name = "AVIF",
         .extensions = {".avif"},
         .capacity = {.profile = true, .color_codes = true, .packets = true, .pixel_shape = true},
         .encode = encode_avif},
        {.name = "JPEG XL",
         .extensions = {".jxl"},
         .capacity = {.profile = true, .color_codes = true, .packets = true},
         .has_floats = true,
         .encode = encode_jxl,
         .partly_lost = codes_lost_in_jxl},
    };
    return formats;
}

bool is_tiff(std::string_view bytes) {
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

bool is_exr(std::string_view bytes) {
    return bytes.starts_with("v/1\1");
}

std::optional<Still> decode_by_signature(std::string_view bytes, const std::string& layer) {
    if (is_exr(bytes)) return decode_exr(bytes, layer);
    if (!layer.empty()) {
        throw Error(ErrorCode::invalid_argument, fmt::format("it has no layer '{}': only EXR has layers", layer));
    }
    if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
    if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(bytes);
    if (is_tiff(bytes)) return decode_tiff(bytes);
    if (is_webp(bytes)) return decode_webp(bytes);
    if (is_jxl(bytes)) return decode_jxl(bytes);
    if (is_avif(bytes)) return decode_avif(bytes);
    if (is_heif(bytes)) return decode_heif(bytes);
    return std::nullopt;
}

video::SampleType sample_type_for(const StillFormat& format, const StillOptions& options) {
    using enum video::SampleType;
    if (format.has_floats && options.depth == SampleDepth::half) return float16;
    if (format.holds_light) return float32;
    if (format.has_floats && (options.depth ? options.depth == SampleDepth::full_float : options.has_encoded_floats)) {
        return float32;
    }
    const bool is_deep = options.depth ? options.depth != SampleDepth::eight : options.is_deep;
    return is_deep && format.has_sixteen_bits ? uint16 : uint8;
}

}  // namespace

bool is_only_ever_still(std::string_view start) {
    return is_tiff(start) || is_exr(start) || is_webp(start) || is_jxl(start) || is_avif(start) || is_heif(start);
}

std::optional<Still> decode_still(std::string_view bytes, const std::string& layer) {
    std::optional<Still> still = decode_by_signature(bytes, layer);
    if (still) complete_still(*still);
    return still;
}

void complete_still(Still& still) {
    Metadata& metadata = still.metadata;
    still.picture.is_opaque = is_wholly_opaque(still.picture);
    make_profile_rgb(metadata);
    std::optional<Resolution>& resolution = metadata.resolution;
    if (resolution && !(resolution->x > 0 && resolution->y > 0)) resolution.reset();
    if (resolution && still.picture.orientation.swap_axes) std::swap(resolution->x, resolution->y);
}

const StillFormat* find_still_format(std::string_view extension) {
    for (const StillFormat& format : still_formats()) {
        if (!extension.empty() && std::ranges::count(format.extensions, extension) > 0) return &format;
    }
    return nullptr;
}

void check_options(const StillFormat& format, const StillOptions& options) {
    const auto refuse = [](const std::string& why) { throw Error(ErrorCode::invalid_argument, why); };
    if (options.depth >= SampleDepth::half && !format.has_floats) {
        refuse(fmt::format("{} holds no floats; write EXR, TIFF or JPEG XL", format.name));
    }
    if (options.compression.empty() || std::ranges::count(format.compressions, options.compression) > 0) return;
    if (format.compressions.empty()) refuse("--compression is for EXR and TIFF");
    refuse(fmt::format("{} has no compression '{}'; choose {}", format.name, options.compression,
                       fmt::join(format.compressions, ", ")));
}

video::PictureFormat samples_for(const StillFormat& format, const StillOptions& options, bool has_alpha) {
    const video::SampleType type = sample_type_for(format, options);
    video::PictureFormat samples = video::interleaved_format(has_alpha && format.has_alpha ? "rgba" : "rgb", type);
    if (format.holds_light) samples.alpha = AlphaMode::premultiplied;
    samples.encoded_floats = is_float_type(type) && !format.holds_light;
    return samples;
}

EncodedStill encode_still(const StillFormat& format, const Picture& picture, Metadata metadata,
                          const StillOptions& options) {
    const bool had_thumbnail = format.capacity.packets && describe_result(metadata, picture.extent);
    std::vector<std::string> lost = fit_metadata(metadata, format.capacity);
    if (format.partly_lost != nullptr) lost.push_back(format.partly_lost(metadata));
    std::erase(lost, "");
    if (had_thumbnail) lost.emplace_back("thumbnail");
    return {format.encode(picture, metadata, options), std::move(lost)};
}

}  // namespace frameloom::app
