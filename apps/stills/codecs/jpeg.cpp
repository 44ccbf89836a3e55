#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>
#include <jpeglib.h>
// After jpeglib.h, whose settings decide how its codes are numbered.
#include <jerror.h>

#include "stills/exif.hpp"
#include "stills/profiles.hpp"

namespace frameloom::app {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view jpeg_xmp_label = "http://ns.adobe.com/xap/1.0/\0"sv;
constexpr std::string_view photoshop_label = "Photoshop 3.0\0"sv;
constexpr double default_jpeg_quantizer = 2;

// MPEG-1's matrix for intra blocks, by which `--quality` means here what it means for a video codec.
constexpr std::array<unsigned, 64> intra_matrix{
    8,  16, 19, 22, 26, 27, 29, 34, 16, 16, 22, 24, 27, 29, 34, 37, 19, 22, 26, 27, 29, 34,
    34, 38, 22, 22, 26, 27, 29, 34, 37, 40, 22, 26, 27, 29, 32, 35, 40, 48, 26, 27, 29, 32,
    35, 40, 48, 58, 26, 27, 29, 34, 38, 46, 56, 69, 27, 29, 35, 38, 46, 56, 69, 83,
};

// libjpeg only warns of damage, and makes up what is missing. These warnings are the ones that cost no pixel.
constexpr std::array harmless_warnings{JWRN_ADOBE_XFORM, JWRN_BOGUS_ICC, JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR,
                                       JWRN_NOT_SEQUENTIAL};

// `State` is libjpeg's compressor or decompressor.
template <class State>
struct JpegStream {
    JpegStream() {
        state.err = jpeg_std_error(&errors);
        state.client_data = this;
        errors.error_exit = [](j_common_ptr from) {
            std::longjmp(static_cast<JpegStream*>(from->client_data)->escape, 1);
        };
        errors.emit_message = [](j_common_ptr from, int level) {
            if (level < 0 && std::ranges::count(harmless_warnings, from->err->msg_code) == 0)
                from->err->error_exit(from);
        };
    }

    ~JpegStream() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }
    JpegStream(const JpegStream&) = delete;
    JpegStream& operator=(const JpegStream&) = delete;

    std::string error() {
        std::array<char, JMSG_LENGTH_MAX> text{};
        errors.format_message(reinterpret_cast<j_common_ptr>(&state), text.data());
        return text.data();
    }

    State state{};
    jpeg_error_mgr errors{};
    std::jmp_buf escape{};
};

void read_jpeg_segment(int marker, std::string_view data, Metadata& metadata) {
    if (marker == JPEG_COM) {
        metadata.texts.push_back({std::string(comment_key), std::string(data.substr(0, data.find('\0')))});
    } else if (data.starts_with(exif_label) && metadata.exif.empty()) {
        metadata.exif = bare_exif(data);
    } else if (data.starts_with(jpeg_xmp_label)) {
        metadata.xmp = data.substr(jpeg_xmp_label.size());
    } else if (data.starts_with(photoshop_label)) {
        metadata.photoshop += data.substr(photoshop_label.size());
    } else if (!data.starts_with("ICC_PROFILE")) {
        const std::string note = data.starts_with("MPF")
                                     ? "the further pictures that it holds are left out"
                                     : fmt::format("its segment APP{} is left out", marker - JPEG_APP0);
        if (std::ranges::count(metadata.notes, note) == 0) metadata.notes.push_back(note);
    }
}

Metadata read_jpeg_metadata(JpegStream<jpeg_decompress_struct>& stream) {
    jpeg_decompress_struct& jpeg = stream.state;
    Metadata metadata;
    for (jpeg_saved_marker_ptr segment = jpeg.marker_list; segment != nullptr; segment = segment->next) {
        read_jpeg_segment(segment->marker, text_of(segment->data, segment->data_length), metadata);
    }
    JOCTET* profile = nullptr;
    unsigned size = 0;
    if (!completes(stream.escape, [&] { jpeg_read_icc_profile(&jpeg, &profile, &size); }))
        fail_as_damaged(stream.error());
    const std::unique_ptr<void, void (*)(void*)> owner(profile, std::free);
    metadata.color.icc = text_of(profile, size);
    if (jpeg.saw_JFIF_marker != 0) {
        const double scale = jpeg.density_unit == 2 ? 2.54 : 1;
        metadata.resolution = as_stated({jpeg.X_density * scale, jpeg.Y_density * scale, jpeg.density_unit != 0});
    }
    return metadata;
}

void set_jpeg_quantizer(jpeg_compress_struct& jpeg, double quality) {
    const auto quantizer = static_cast<unsigned>(std::clamp(std::round(quality), 1.0, 31.0));
    std::array<unsigned, 64> table = intra_matrix;
    for (unsigned& step : std::span(table).subspan(1)) step = step * quantizer / 8;
    for (int component = 0; component < 2; ++component) jpeg_add_quant_table(&jpeg, component, table.data(), 100, TRUE);
}

void set_jpeg_header(jpeg_compress_struct& jpeg, const Picture& picture, const Metadata& metadata) {
    jpeg.image_width = picture.extent.width;
    jpeg.image_height = picture.extent.height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg.optimize_coding = TRUE;
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    if (!metadata.resolution) return;
    const auto [x, y] = whole_resolution(as_stated(*metadata.resolution), 1, UINT16_MAX);
    jpeg.density_unit = metadata.resolution->is_per_inch ? 1 : 0;
    jpeg.X_density = static_cast<UINT16>(x);
    jpeg.Y_density = static_cast<UINT16>(y);
}

std::vector<std::pair<int, std::string>> jpeg_segments(const Metadata& metadata) {
    std::vector<std::pair<int, std::string>> segments;
    const auto add = [&](int marker, std::string_view label, const std::string& data) {
        if (!data.empty()) segments.emplace_back(marker, std::string(label) + data);
    };
    add(JPEG_APP0 + 1, exif_label, metadata.exif);
    add(JPEG_APP0 + 1, jpeg_xmp_label, metadata.xmp);
    add(JPEG_APP0 + 13, photoshop_label, metadata.photoshop);
    for (const KeyedText& comment : metadata.texts) add(JPEG_COM, "", comment.text);
    return segments;
}

// Where a compressor writes. The string doubles whenever it is full.
struct JpegOutput : jpeg_destination_mgr {
    JpegOutput() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr jpeg) { jpeg->dest->empty_output_buffer(jpeg); };
        empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
            auto& output = *static_cast<JpegOutput*>(jpeg->dest);
            const std::size_t used = output.bytes.size();
            output.bytes.resize(std::max<std::size_t>(2 * used, 1 << 16));
            output.next_output_byte = reinterpret_cast<JOCTET*>(&output.bytes[used]);
            output.free_in_buffer = output.bytes.size() - used;
            return TRUE;
        };
        term_destination = [](j_compress_ptr jpeg) {
            auto& output = *static_cast<JpegOutput*>(jpeg->dest);
            output.bytes.resize(output.bytes.size() - output.free_in_buffer);
        };
    }

    std::string bytes;
};

}  // namespace

std::optional<Still> decode_jpeg(std::string_view bytes) {
    JpegStream<jpeg_decompress_struct> stream;
    jpeg_decompress_struct& jpeg = stream.state;
    const bool has_header = completes(stream.escape, [&] {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, octets(bytes), bytes.size());
        jpeg_save_markers(&jpeg, JPEG_COM, UINT16_MAX);
        // libjpeg reads APP0 and APP14 itself.
        for (const int number : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15}) {
            jpeg_save_markers(&jpeg, JPEG_APP0 + number, UINT16_MAX);
        }
        jpeg_read_header(&jpeg, TRUE);
        jpeg_calc_output_dimensions(&jpeg);
    });
    constexpr std::array other_kinds{JERR_BAD_PRECISION, JERR_SOF_UNSUPPORTED, JERR_UNKNOWN_MARKER};
    if (has_header ? jpeg.data_precision != 8 : std::ranges::count(other_kinds, stream.errors.msg_code) > 0) return {};
    if (!has_header) fail_as_damaged(stream.error());
    if (jpeg.out_color_space == JCS_UNKNOWN) return {};

    Metadata metadata = read_jpeg_metadata(stream);
    Raster raster(jpeg.output_width, jpeg.output_height, jpeg.output_components, SampleType::uint8);
    const bool has_pixels = completes(stream.escape, [&] {
        jpeg_start_decompress(&jpeg);
        while (jpeg.output_scanline < jpeg.output_height) {
            JSAMPROW row = raster.row(jpeg.output_scanline);
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
        jpeg_finish_decompress(&jpeg);
    });
    if (!has_pixels) fail_as_damaged(stream.error());
    if (jpeg.out_color_space == JCS_CMYK) {
        // Adobe stores the share of each ink that is absent.
        if (jpeg.saw_Adobe_marker != 0) {
            for (std::uint8_t& ink : std::span(raster.row(), raster.size())) ink = 255 - ink;
        }
        raster = cmyk_to_srgb(raster, metadata);
    }
    Still still{raster.picture(), std::move(metadata)};
    still.picture.orientation = exif_orientation(still.metadata.exif);
    return still;
}

std::string encode_jpeg(const Picture& picture, const Metadata& metadata, const StillOptions& options) {
    const std::vector<std::pair<int, std::string>> segments = jpeg_segments(metadata);
    const std::string& profile = metadata.color.icc;
    JpegOutput output;
    JpegStream<jpeg_compress_struct> stream;
    jpeg_compress_struct& jpeg = stream.state;
    const bool is_written = completes(stream.escape, [&] {
        jpeg_create_compress(&jpeg);
        jpeg.dest = &output;
        set_jpeg_header(jpeg, picture, metadata);
        set_jpeg_quantizer(jpeg, options.quality.value_or(default_jpeg_quantizer));
        jpeg_start_compress(&jpeg, TRUE);
        for (const auto& [marker, data] : segments) jpeg_write_marker(&jpeg, marker, octets(data), data.size());
        if (!profile.empty()) jpeg_write_icc_profile(&jpeg, octets(profile), profile.size());
        while (jpeg.next_scanline < jpeg.image_height) {
            JSAMPROW row = row_of(picture, jpeg.next_scanline);
            jpeg_write_scanlines(&jpeg, &row, 1);
        }
        jpeg_finish_compress(&jpeg);
    });
    if (!is_written) fail_to_encode(stream.error());
    return std::move(output.bytes);
}

}  // namespace frameloom::app
