#include <fmt/format.h>
#include <jxl/decode.h>
#include <jxl/encode.h>
#include <jxl/resizable_parallel_runner.h>
#include <jxl/version.h>

#include "stills/exif.hpp"

namespace frameloom::app {
namespace {

using namespace std::string_view_literals;
using JxlThreads = Owned<void, JxlResizableParallelRunnerDestroy>;

// Before 0.9 the functions that give a profile took a pixel format too.
JxlDecoderStatus ask_for_profile(const auto& ask, const JxlDecoder* decoder, auto... results) {
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
    return ask(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, results...);
#else
    return ask(decoder, JXL_COLOR_PROFILE_TARGET_DATA, results...);
#endif
}

JxlPixelFormat jxl_layout(std::size_t channels, SampleType type) {
    constexpr std::array types{JXL_TYPE_UINT8, JXL_TYPE_UINT16, JXL_TYPE_FLOAT16, JXL_TYPE_FLOAT};
    return {static_cast<std::uint32_t>(channels), types.at(static_cast<std::size_t>(type)), JXL_NATIVE_ENDIAN, 0};
}

void fit_threads(const JxlThreads& threads, const JxlBasicInfo& info) {
    JxlResizableParallelRunnerSetThreads(threads.get(),
                                         JxlResizableParallelRunnerSuggestThreads(info.xsize, info.ysize));
}

// Takes the decoder's events in turn. The picture comes out upright.
class JxlReader {
public:
    explicit JxlReader(std::string_view bytes) {
        JxlDecoderSubscribeEvents(get(),
                                  JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE | JXL_DEC_BOX);
        JxlDecoderSetParallelRunner(get(), JxlResizableParallelRunner, threads_.get());
        JxlDecoderSetDecompressBoxes(get(), JXL_TRUE);
        JxlDecoderSetUnpremultiplyAlpha(get(), JXL_TRUE);
        JxlDecoderSetInput(get(), octets(bytes), bytes.size());
        JxlDecoderCloseInput(get());
    }

    Still read() {
        for (JxlDecoderStatus event{}; (event = JxlDecoderProcessInput(get())) != JXL_DEC_SUCCESS;) {
            if (event == JXL_DEC_ERROR || event == JXL_DEC_NEED_MORE_INPUT) fail_as_damaged("libjxl cannot decode it");
            if (event == JXL_DEC_BASIC_INFO) read_header();
            if (event == JXL_DEC_COLOR_ENCODING) read_color();
            if (event == JXL_DEC_NEED_IMAGE_OUT_BUFFER) begin_frame();
            if (event == JXL_DEC_BOX) begin_box();
            if (event == JXL_DEC_BOX_NEED_MORE_OUTPUT) extend_box();
        }
        end_box();
        if (frames_ == 0) fail_as_damaged("it has no frame");
        if (frames_ > 1) metadata_.notes.push_back(fmt::format("only the first of its {} frames is read", frames_));
        metadata_.exif = bare_exif(metadata_.exif);
        Picture picture = raster_->picture();
        picture.format.encoded_floats = is_float_type(raster_->type());
        return {std::move(picture), std::move(metadata_)};
    }

private:
    [[nodiscard]] JxlDecoder* get() const { return decoder_.get(); }

    void read_header() {
        JxlBasicInfo info{};
        JxlDecoderGetBasicInfo(get(), &info);
        fit_threads(threads_, info);
        const std::uint32_t alphas = info.alpha_bits > 0 ? 1 : 0;
        const bool is_float = info.exponent_bits_per_sample > 0 || info.bits_per_sample > 16;
        raster_.emplace(info.xsize, info.ysize, info.num_color_channels + alphas,
                        is_float                   ? SampleType::float32
                        : info.bits_per_sample > 8 ? SampleType::uint16
                                                   : SampleType::uint8);
        if (info.num_extra_channels > alphas) {
            metadata_.notes.push_back(
                fmt::format("{} channels beyond colour and alpha are left out", info.num_extra_channels - alphas));
        }
    }

    void read_color() {
        JxlColorEncoding color{};
        if (ask_for_profile(JxlDecoderGetColorAsEncodedProfile, get(), &color) == JXL_DEC_SUCCESS &&
            color.white_point == JXL_WHITE_POINT_D65 && color.transfer_function != JXL_TRANSFER_FUNCTION_GAMMA) {
            // JPEG XL numbers these as H.273 does, but for the primaries of P3.
            const int primaries = color.color_space == JXL_COLOR_SPACE_GRAY ? 1
                                  : color.primaries == JXL_PRIMARIES_P3     ? 12
                                                                            : static_cast<int>(color.primaries);
            const ColorCodes codes{static_cast<std::uint8_t>(primaries),
                                   static_cast<std::uint8_t>(color.transfer_function)};
            if (codes == ColorCodes{}) return;
            if (primaries != JXL_PRIMARIES_CUSTOM) metadata_.color.codes = codes;
        }
        std::size_t size = 0;
        std::string& icc = metadata_.color.icc;
        if (ask_for_profile(JxlDecoderGetICCProfileSize, get(), &size) != JXL_DEC_SUCCESS) return;
        icc.resize(size);
        ask_for_profile(JxlDecoderGetColorAsICCProfile, get(), reinterpret_cast<std::uint8_t*>(icc.data()), size);
    }

    void begin_frame() {
        const JxlPixelFormat layout = jxl_layout(raster_->channels(), raster_->type());
        if (++frames_ == 1) {
            JxlDecoderSetImageOutBuffer(get(), &layout, raster_->row(), raster_->size());
        } else {
            JxlDecoderSetImageOutCallback(
                get(), &layout, [](void*, std::size_t, std::size_t, std::size_t, const void*) {}, nullptr);
        }
    }

    void begin_box() {
        end_box();
        std::array<char, 4> type{};
        JxlDecoderGetBoxType(get(), type.data(), JXL_TRUE);
        const std::string_view name(type.data(), type.size());
        box_ = name == "Exif" ? &metadata_.exif : name == "xml " ? &metadata_.xmp : nullptr;
        if (box_ != nullptr) extend_box();
    }

    void extend_box() {
        const std::size_t used = box_->size() - JxlDecoderReleaseBoxBuffer(get());
        box_->resize(2 * box_->size() + 4096);
        JxlDecoderSetBoxBuffer(get(), reinterpret_cast<std::uint8_t*>(box_->data() + used), box_->size() - used);
    }

    void end_box() {
        if (box_ != nullptr) box_->resize(box_->size() - JxlDecoderReleaseBoxBuffer(get()));
        box_ = nullptr;
    }

    JxlThreads threads_{made(JxlResizableParallelRunnerCreate(nullptr))};
    Owned<JxlDecoder, JxlDecoderDestroy> decoder_{made(JxlDecoderCreate(nullptr))};
    std::optional<Raster> raster_;
    Metadata metadata_;
    std::string* box_ = nullptr;  // The block that is being read.
    int frames_ = 0;
};

void check_jxl(JxlEncoderStatus status, const char* what) {
    if (status != JXL_ENC_SUCCESS) fail_to_encode(fmt::format("libjxl refuses {}", what));
}

JxlBasicInfo jxl_header_for(const Picture& picture, bool keeps_values) {
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    const SampleType type = picture.format.type;
    info.xsize = picture.extent.width;
    info.ysize = picture.extent.height;
    info.bits_per_sample = 8 * size_of(type);
    info.exponent_bits_per_sample = type == SampleType::float32 ? 8 : type == SampleType::float16 ? 5 : 0;
    info.uses_original_profile = keeps_values ? JXL_TRUE : JXL_FALSE;
    if (picture.format.has_alpha()) {
        info.num_extra_channels = 1;
        info.alpha_bits = info.bits_per_sample;
        info.alpha_exponent_bits = info.exponent_bits_per_sample;
    }
    return info;
}

void write_jxl_color(JxlEncoder* encoder, const ColorTags& tags) {
    if (!tags.icc.empty() && !tags.codes) {
        return check_jxl(JxlEncoderSetICCProfile(encoder, octets(tags.icc), tags.icc.size()), "the ICC profile");
    }
    JxlColorEncoding color;
    JxlColorEncodingSetToSRGB(&color, JXL_FALSE);
    const auto [primaries, transfer] = tags.codes.value_or(ColorCodes{});
    if (primaries == JXL_PRIMARIES_2100) color.primaries = JXL_PRIMARIES_2100;
    if (primaries == 12) color.primaries = JXL_PRIMARIES_P3;
    for (const auto known : {JXL_TRANSFER_FUNCTION_709, JXL_TRANSFER_FUNCTION_LINEAR, JXL_TRANSFER_FUNCTION_PQ,
                             JXL_TRANSFER_FUNCTION_HLG}) {
        if (transfer == known) color.transfer_function = known;
    }
    check_jxl(JxlEncoderSetColorEncoding(encoder, &color), "the colour tags");
}

void write_jxl_boxes(JxlEncoder* encoder, const Metadata& metadata) {
    // The box begins with the offset of the mark of the byte order.
    const std::string exif = std::string(4, '\0') + metadata.exif;
    if (!metadata.exif.empty())
        check_jxl(JxlEncoderAddBox(encoder, "Exif", octets(exif), exif.size(), JXL_FALSE), "EXIF");
    if (!metadata.xmp.empty())
        check_jxl(JxlEncoderAddBox(encoder, "xml ", octets(metadata.xmp), metadata.xmp.size(), JXL_FALSE), "XMP");
}

std::string drain_jxl(JxlEncoder* encoder) {
    std::string bytes;
    JxlEncoderStatus status = JXL_ENC_NEED_MORE_OUTPUT;
    while (status == JXL_ENC_NEED_MORE_OUTPUT) {
        const std::size_t used = bytes.size();
        std::size_t room = used + (1 << 16);
        bytes.resize(used + room);
        auto* next = reinterpret_cast<std::uint8_t*>(bytes.data() + used);
        status = JxlEncoderProcessOutput(encoder, &next, &room);
        bytes.resize(bytes.size() - room);
    }
    check_jxl(status, "the picture");
    return bytes;
}

}  // namespace

bool is_jxl(std::string_view start) {
    return start.starts_with("\xFF\x0A") || start.starts_with("\0\0\0\x0CJXL "sv);
}

std::string codes_lost_in_jxl(const Metadata& metadata) {
    const auto [primaries, transfer] = metadata.color.codes.value_or(ColorCodes{});
    // What `write_jxl_color` names, and what it rightly takes for sRGB.
    const bool has_place = std::ranges::count(std::array{1, 2, 9, 12}, primaries) > 0 &&
                           std::ranges::count(std::array{1, 2, 6, 8, 13, 16, 18}, transfer) > 0;
    return has_place ? "" : fmt::format("colour tags (primaries {}, transfer {})", primaries, transfer);
}

Still decode_jxl(std::string_view bytes) {
    return JxlReader(bytes).read();
}

std::string encode_jxl(const Picture& picture, const Metadata& metadata, const StillOptions& options) {
    const auto distance = static_cast<float>(options.quality.value_or(0) / 8);
    const JxlThreads threads(made(JxlResizableParallelRunnerCreate(nullptr)));
    const Owned<JxlEncoder, JxlEncoderDestroy> owner(made(JxlEncoderCreate(nullptr)));
    JxlEncoder* encoder = owner.get();
    const JxlBasicInfo info = jxl_header_for(picture, distance == 0);
    fit_threads(threads, info);
    check_jxl(JxlEncoderSetParallelRunner(encoder, JxlResizableParallelRunner, threads.get()), "threads");
    if (!metadata.exif.empty() || !metadata.xmp.empty()) check_jxl(JxlEncoderUseBoxes(encoder), "boxes");
    check_jxl(JxlEncoderSetBasicInfo(encoder, &info), "the size or depth");
    write_jxl_color(encoder, metadata.color);
    write_jxl_boxes(encoder, metadata);

    JxlEncoderFrameSettings* settings = JxlEncoderFrameSettingsCreate(encoder, nullptr);
    check_jxl(
        distance == 0 ? JxlEncoderSetFrameLossless(settings, JXL_TRUE) : JxlEncoderSetFrameDistance(settings, distance),
        "the quality");
    if (distance == 0)
        check_jxl(JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, 3), "the effort");
    JxlPixelFormat layout = jxl_layout(picture.format.components.size(), picture.format.type);
    layout.align = picture.planes[0].stride;
    check_jxl(JxlEncoderAddImageFrame(settings, &layout, row_of(picture), layout.align * info.ysize), "the pixels");
    JxlEncoderCloseInput(encoder);
    return drain_jxl(encoder);
}

}  // namespace frameloom::app
