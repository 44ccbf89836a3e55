#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/format.h>
#include <png.h>

#include "stills/exif.hpp"

namespace frameloom::app {
namespace {

constexpr double inches_per_metre = 1 / 0.0254;
constexpr std::string_view png_xmp_key = "XML:com.adobe.xmp";
// Only the newest libpng knows it, so every version is told to pass it through.
constexpr std::array<png_byte, 5> codes_chunk{'c', 'I', 'C', 'P', 0};

// One file being read or written.
class PngStream {
public:
    explicit PngStream(std::string_view bytes) : unread_(bytes), is_reading_(true) {
        png = made(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, warn));
        png_set_read_fn(png, this, [](png_structp from, png_bytep into, std::size_t size) {
            std::string_view& unread = of(from).unread_;
            if (size > unread.size()) png_error(from, "its end is missing");
            std::memcpy(into, unread.data(), size);
            unread.remove_prefix(size);
        });
        png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
        set_up();
    }

    PngStream() {
        png = made(png_create_write_struct(PNG_LIBPNG_VER_STRING, this, fail, warn));
        const auto append = [](png_structp to, png_bytep bytes, std::size_t size) {
            of(to).written += text_of(bytes, size);
        };
        png_set_write_fn(png, this, append, [](png_structp) {});
        png_set_benign_errors(png, 1);
        set_up();
    }

    ~PngStream() {
        is_reading_ ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
    }
    PngStream(const PngStream&) = delete;
    PngStream& operator=(const PngStream&) = delete;

    void run(const auto& work) {
        if (!completes(escape_, work)) is_reading_ ? fail_as_damaged(error_) : fail_to_encode(error_);
    }

    png_structp png = nullptr;
    png_infop info = nullptr;
    std::string written;
    std::vector<std::string> warnings;

private:
    static PngStream& of(png_structp png) { return *static_cast<PngStream*>(png_get_error_ptr(png)); }
    static void warn(png_structp png, const char* message) { of(png).warnings.emplace_back(message); }

    static void fail(png_structp png, const char* message) {
        of(png).error_ = message;
        std::longjmp(of(png).escape_, 1);
    }

    void set_up() {
        info = png_create_info_struct(png);
        png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, nullptr, 0);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, codes_chunk.data(), 1);
    }

    std::string_view unread_;
    bool is_reading_ = false;
    std::string error_;
    std::jmp_buf escape_{};
};

void use_native_byte_order(png_structp png) {
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
}

ColorTags read_png_color(png_structp png, png_infop info) {
    ColorTags tags;
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 size = 0;
    int method = 0;
    if (png_get_iCCP(png, info, &name, &method, &profile, &size) != 0) {
        tags.icc = text_of(profile, size);
    } else if (png_get_valid(png, info, PNG_INFO_sRGB) != 0) {
        tags.codes = ColorCodes{};
    } else {
        if (double gamma = 0; png_get_gAMA(png, info, &gamma) != 0) tags.gamma = gamma;
        std::array<double, 8> xy{};
        if (png_get_cHRM(png, info, &xy[6], &xy[7], &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5]) != 0) {
            tags.chromaticities = xy;
        }
    }
    return tags;
}

Metadata read_png_metadata(const PngStream& stream) {
    png_structp png = stream.png;
    png_infop info = stream.info;
    Metadata metadata{.color = read_png_color(png, info)};
    png_bytep exif = nullptr;
    if (png_uint_32 size = 0; png_get_eXIf_1(png, info, &size, &exif) != 0)
        metadata.exif = bare_exif(text_of(exif, size));
    png_uint_32 x = 0;
    png_uint_32 y = 0;
    if (int unit = 0; png_get_pHYs(png, info, &x, &y, &unit) != 0) {
        metadata.resolution = as_stated({x / inches_per_metre, y / inches_per_metre, unit == PNG_RESOLUTION_METER});
    }
    png_textp texts = nullptr;
    const int text_count = png_get_text(png, info, &texts, nullptr);
    for (const png_text& text : std::span(texts, text_count)) {
        if (text.key == png_xmp_key) {
            metadata.xmp = text.text;
        } else {
            metadata.texts.push_back({text.key, text.text, text.compression >= PNG_ITXT_COMPRESSION_NONE});
        }
    }
    png_unknown_chunkp chunks = nullptr;
    const int chunk_count = png_get_unknown_chunks(png, info, &chunks);
    for (const png_unknown_chunk& chunk : std::span(chunks, chunk_count)) {
        if (std::ranges::equal(chunk.name, codes_chunk) && chunk.size == 4) {
            metadata.color.codes = {chunk.data[0], chunk.data[1]};
        } else {
            metadata.notes.push_back(fmt::format("its chunk {} is left out", text_of(chunk.name, 4)));
        }
    }
    for (const std::string& warning : stream.warnings) metadata.notes.push_back("libpng warns: " + warning);
    return metadata;
}

void write_png_color(png_structp png, png_infop info, const ColorTags& tags) {
    if (!tags.icc.empty()) png_set_iCCP(png, info, "ICC profile", 0, octets(tags.icc), tags.icc.size());
    if (tags.gamma) png_set_gAMA(png, info, *tags.gamma);
    if (tags.chromaticities) {
        const std::array<double, 8>& xy = *tags.chromaticities;
        png_set_cHRM(png, info, xy[6], xy[7], xy[0], xy[1], xy[2], xy[3], xy[4], xy[5]);
    }
    if (tags.codes == ColorCodes{}) {
        if (tags.icc.empty()) png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    } else if (tags.codes) {
        std::array<png_byte, 4> codes{tags.codes->primaries, tags.codes->transfer, 0, 1};  // RGB, at full range
        png_unknown_chunk chunk{.data = codes.data(), .size = codes.size(), .location = PNG_HAVE_IHDR};
        std::ranges::copy(codes_chunk, chunk.name);
        png_set_unknown_chunks(png, info, &chunk, 1);
    }
}

void write_png_text(png_structp png, png_infop info, const char* key, const std::string& value, bool is_utf8) {
    const png_text text{
        .compression = is_utf8 ? PNG_ITXT_COMPRESSION_NONE : PNG_TEXT_COMPRESSION_NONE,
        .key = const_cast<char*>(key),
        .text = const_cast<char*>(value.c_str()),
    };
    png_set_text(png, info, &text, 1);
}

void write_png_metadata(png_structp png, png_infop info, const Metadata& metadata) {
    write_png_color(png, info, metadata.color);
    if (!metadata.exif.empty())
        png_set_eXIf_1(png, info, metadata.exif.size(), const_cast<png_bytep>(octets(metadata.exif)));
    if (!metadata.xmp.empty()) write_png_text(png, info, png_xmp_key.data(), metadata.xmp, true);
    for (const KeyedText& text : metadata.texts) write_png_text(png, info, text.key.c_str(), text.text, text.is_utf8);
    if (metadata.resolution) {
        const auto [x, y] = whole_resolution(as_stated(*metadata.resolution), inches_per_metre, PNG_UINT_31_MAX);
        png_set_pHYs(png, info, x, y, metadata.resolution->is_per_inch ? PNG_RESOLUTION_METER : PNG_RESOLUTION_UNKNOWN);
    }
}

}  // namespace

Still decode_png(std::string_view bytes) {
    PngStream stream(bytes);
    png_structp png = stream.png;
    png_infop info = stream.info;
    stream.run([&] {
        png_read_info(png, info);
        png_set_expand(png);
        use_native_byte_order(png);
        png_set_interlace_handling(png);
        png_read_update_info(png, info);
    });
    const Raster raster(png_get_image_width(png, info), png_get_image_height(png, info), png_get_channels(png, info),
                        png_get_bit_depth(png, info) == 16 ? SampleType::uint16 : SampleType::uint8);
    std::vector<png_bytep> rows(raster.extent().height);
    for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = raster.row(y);
    stream.run([&] {
        png_read_image(png, rows.data());
        png_read_end(png, info);
    });
    Still still{raster.picture(), read_png_metadata(stream)};
    still.picture.orientation = exif_orientation(still.metadata.exif);
    return still;
}

std::string encode_png(const Picture& picture, const Metadata& metadata, const StillOptions& /*options*/) {
    PngStream stream;
    png_structp png = stream.png;
    png_infop info = stream.info;
    stream.run([&] {
        png_set_IHDR(png, info, picture.extent.width, picture.extent.height, 8 * size_of(picture.format.type),
                     picture.format.has_alpha() ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_compression_level(png, 3);
        png_set_compression_buffer_size(png, 1 << 16);
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
        write_png_metadata(png, info, metadata);
        png_write_info(png, info);
        use_native_byte_order(png);
        for (std::size_t y = 0; y < picture.extent.height; ++y) png_write_row(png, row_of(picture, y));
        png_write_end(png, nullptr);
    });
    return std::move(stream.written);
}

}  // namespace frameloom::app
