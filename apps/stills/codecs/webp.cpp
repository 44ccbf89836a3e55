#include <cstring>

#include <fmt/format.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "stills/exif.hpp"

namespace frameloom::app {
namespace {

// A still is read as an animation of one frame.
class WebpReader {
public:
    explicit WebpReader(std::string_view bytes) : bytes_(bytes) {
        const WebPData data{octets(bytes_), bytes_.size()};
        decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
        if (!decoder_) fail_as_damaged("its chunks do not add up");
        metadata_ = {.color = {.icc = chunk("ICCP")}, .exif = bare_exif(chunk("EXIF")), .xmp = chunk("XMP ")};
    }

    [[nodiscard]] const Metadata& metadata() const { return metadata_; }

    [[nodiscard]] std::vector<int> milliseconds() const {
        std::vector<int> times;
        WebPIterator frame;
        for (int has = WebPDemuxGetFrame(chunks(), 1, &frame); has != 0; has = WebPDemuxNextFrame(&frame)) {
            times.push_back(frame.duration);
        }
        WebPDemuxReleaseIterator(&frame);
        return times;
    }

    Picture next() {
        const Raster raster(WebPDemuxGetI(chunks(), WEBP_FF_CANVAS_WIDTH),
                            WebPDemuxGetI(chunks(), WEBP_FF_CANVAS_HEIGHT), 4, SampleType::uint8);
        std::uint8_t* canvas = nullptr;
        int end = 0;
        if (WebPAnimDecoderGetNext(decoder_.get(), &canvas, &end) == 0) fail_as_damaged("a frame cannot be decoded");
        std::memcpy(raster.row(), canvas, raster.size());
        Picture picture = raster.picture();
        WebPBitstreamFeatures features{};
        WebPGetFeatures(octets(bytes_), bytes_.size(), &features);
        if (features.has_alpha == 0) picture.format.components.pop_back();
        picture.orientation = exif_orientation(metadata_.exif);
        return picture;
    }

private:
    [[nodiscard]] const WebPDemuxer* chunks() const { return WebPAnimDecoderGetDemuxer(decoder_.get()); }

    [[nodiscard]] std::string chunk(const char* name) const {
        WebPChunkIterator found;
        if (WebPDemuxGetChunk(chunks(), name, 1, &found) == 0) return {};
        const Owned<WebPChunkIterator, WebPDemuxReleaseChunkIterator> release(&found);
        return std::string(text_of(found.chunk.bytes, found.chunk.size));
    }

    std::string bytes_;
    Owned<WebPAnimDecoder, WebPAnimDecoderDelete> decoder_;
    Metadata metadata_;
};

std::string with_webp_chunks(const WebPData& pixels, const Metadata& metadata) {
    const Owned<WebPMux, WebPMuxDelete> mux(made(WebPMuxCreate(&pixels, 0)));
    for (const auto& [name, bytes] :
         {std::pair{"ICCP", &metadata.color.icc}, {"EXIF", &metadata.exif}, {"XMP ", &metadata.xmp}}) {
        const WebPData chunk{octets(*bytes), bytes->size()};
        if (!bytes->empty() && WebPMuxSetChunk(mux.get(), name, &chunk, 0) != WEBP_MUX_OK) fail_to_encode(name);
    }
    WebPData file{};
    if (WebPMuxAssemble(mux.get(), &file) != WEBP_MUX_OK) fail_to_encode("its chunks do not add up");
    const Owned<std::uint8_t, WebPFree> owner(const_cast<std::uint8_t*>(file.bytes));
    return std::string(text_of(file.bytes, file.size));
}

}  // namespace

bool is_webp(std::string_view start) {
    return start.starts_with("RIFF") && start.size() >= 12 && start.substr(8, 4) == "WEBP";
}

Still decode_webp(std::string_view bytes) {
    WebpReader reader(bytes);
    Still still{reader.next(), reader.metadata()};
    if (const std::size_t count = reader.milliseconds().size(); count > 1) {
        still.metadata.notes.push_back(fmt::format("only the first of its {} frames is read", count));
    }
    return still;
}

std::optional<Animation> open_animation(std::string_view bytes) {
    if (!is_webp(bytes)) return std::nullopt;
    const auto reader = std::make_shared<WebpReader>(bytes);
    if (reader->milliseconds().size() < 2) return std::nullopt;
    return Animation{reader->metadata(), reader->milliseconds(), [reader] { return reader->next(); }};
}

std::string encode_webp(const Picture& picture, const Metadata& metadata, const StillOptions& options) {
    if (std::max(picture.extent.width, picture.extent.height) > WEBP_MAX_DIMENSION) {
        throw Error(ErrorCode::limit_exceeded, fmt::format("a side of a WebP may have {} texels", WEBP_MAX_DIMENSION));
    }
    WebPConfig config;
    WebPPicture pixels;
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&pixels) == 0) fail_to_encode("libwebp is of another version");
    if (const double quality = options.quality.value_or(0); quality > 0) {
        config.quality = static_cast<float>(100 * (1 - quality / worst_quality));
        config.use_sharp_yuv = 1;
    } else {
        WebPConfigLosslessPreset(&config, 2);
        config.exact = 1;  // Or colour under clear pixels would be changed.
    }
    WebPMemoryWriter writer;
    WebPMemoryWriterInit(&writer);
    const Owned<WebPMemoryWriter, WebPMemoryWriterClear> clear_writer(&writer);
    const Owned<WebPPicture, WebPPictureFree> free_pixels(&pixels);
    pixels.use_argb = 1;
    pixels.width = static_cast<int>(picture.extent.width);
    pixels.height = static_cast<int>(picture.extent.height);
    pixels.writer = WebPMemoryWrite;
    pixels.custom_ptr = &writer;
    const auto take = picture.format.has_alpha() ? WebPPictureImportRGBA : WebPPictureImportRGB;
    if (take(&pixels, row_of(picture), static_cast<int>(picture.planes[0].stride)) == 0 ||
        WebPEncode(&config, &pixels) == 0) {
        fail_to_encode(fmt::format("libwebp's error {}", static_cast<int>(pixels.error_code)));
    }
    return with_webp_chunks({writer.mem, writer.size}, metadata);
}

}  // namespace frameloom::app
