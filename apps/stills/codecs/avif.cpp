#include <bit>
#include <cmath>
#include <thread>

#include <avif/avif.h>
#include <fmt/format.h>

#include "stills/exif.hpp"

namespace frameloom::app {
namespace {

int avif_threads() {
    return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

void check_avif_read(avifResult result, const avifDecoder& decoder) {
    if (result == AVIF_RESULT_OK) return;
    const std::string detail =
        fmt::format("{}{}{}", avifResultToString(result), *decoder.diag.error != 0 ? ": " : "", decoder.diag.error);
    const bool is_sound = result == AVIF_RESULT_NO_CODEC_AVAILABLE || result == AVIF_RESULT_NOT_IMPLEMENTED ||
                          result == AVIF_RESULT_REFORMAT_FAILED || result == AVIF_RESULT_UNSUPPORTED_DEPTH;
    if (is_sound) throw Error(ErrorCode::unsupported, fmt::format("libavif cannot decode its kind ({})", detail));
    fail_as_damaged(detail);
}

void check_avif_write(avifResult result) {
    if (result != AVIF_RESULT_OK) fail_to_encode(avifResultToString(result));
}

// Newer versions of these setters can fail.
void set_avif_block(const auto& set, avifImage& image, std::string_view block) {
    if (block.empty()) return;
    if constexpr (std::is_void_v<decltype(set(&image, nullptr, 0))>) {
        set(&image, octets(block), block.size());
    } else {
        check_avif_write(set(&image, octets(block), block.size()));
    }
}

// The file is cropped, then turned anticlockwise, then mirrored. Its EXIF has no say.
void apply_avif_transforms(const avifImage& image, std::size_t pixel_bytes, Still& still) {
    Picture& picture = still.picture;
    if ((image.transformFlags & AVIF_TRANSFORM_CLAP) != 0) {
        avifCropRect crop{};
        avifDiagnostics ignored{};
        // The pixels are RGB by now, so an odd offset is no obstacle.
        if (avifCropRectConvertCleanApertureBox(&crop, &image.clap, image.width, image.height, AVIF_PIXEL_FORMAT_YUV444,
                                                &ignored) != 0) {
            picture.planes[0].data += crop.y * picture.planes[0].stride + crop.x * pixel_bytes;
            picture.extent = {crop.width, crop.height};
        } else {
            still.metadata.notes.emplace_back("its crop is invalid, and is left out");
        }
    }
    constexpr std::array<unsigned, 4> numbers_by_angle{1, 8, 3, 6};
    if ((image.transformFlags & AVIF_TRANSFORM_IROT) != 0) {
        picture.orientation = numbered_orientation(numbers_by_angle[image.irot.angle % 4]);
    }
    if ((image.transformFlags & AVIF_TRANSFORM_IMIR) != 0) {
        // Its one member has another name in each version of libavif.
        bool& reverse = std::bit_cast<std::uint8_t>(image.imir) == 0 ? picture.orientation.reverse_y
                                                                     : picture.orientation.reverse_x;
        reverse = !reverse;
    }
}

Metadata read_avif_metadata(const avifImage& image) {
    Metadata metadata{
        .color = {.icc = std::string(text_of(image.icc.data, image.icc.size))},
        .exif = bare_exif(text_of(image.exif.data, image.exif.size)),
        .xmp = std::string(text_of(image.xmp.data, image.xmp.size)),
    };
    if (image.icc.size == 0) {
        metadata.color.codes = {static_cast<std::uint8_t>(image.colorPrimaries),
                                static_cast<std::uint8_t>(image.transferCharacteristics)};
        if (metadata.color.codes == ColorCodes{2, 2}) metadata.color.codes.reset();  // Both mean "unspecified".
    }
    if ((image.transformFlags & AVIF_TRANSFORM_PASP) != 0)
        metadata.resolution = {1.0 * image.pasp.vSpacing, 1.0 * image.pasp.hSpacing};
    return metadata;
}

void write_avif_metadata(avifImage& image, const Metadata& metadata) {
    const ColorCodes codes =
        metadata.color.codes.value_or(metadata.color.icc.empty() ? ColorCodes{} : ColorCodes{2, 2});
    image.colorPrimaries = codes.primaries;
    image.transferCharacteristics = codes.transfer;
    set_avif_block(avifImageSetProfileICC, image, metadata.color.icc);
    set_avif_block(avifImageSetMetadataExif, image, metadata.exif);
    set_avif_block(avifImageSetMetadataXMP, image, metadata.xmp);
    if (metadata.pixel_aspect() == 1) return;
    const auto [width, height] = nearest_fraction(metadata.pixel_aspect(), UINT16_MAX);
    image.pasp = {width, height};
    image.transformFlags |= AVIF_TRANSFORM_PASP;
}

avifRGBImage rgb_view_of(const avifImage& image, const Picture& picture) {
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, &image);
    rgb.depth = 8 * size_of(picture.format.type);
    rgb.format = picture.format.has_alpha() ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.pixels = row_of(picture);
    rgb.rowBytes = picture.planes[0].stride;
    return rgb;
}

}  // namespace

// A sequence has the brand "avis", and is read as a video.
bool is_avif(std::string_view start) {
    const std::string_view brands = brands_of(start);
    return brands.starts_with("avif") || (brands.starts_with("mif1") && brands.find("avif") != std::string_view::npos);
}

Still decode_avif(std::string_view bytes) {
    const Owned<avifDecoder, avifDecoderDestroy> decoder(made(avifDecoderCreate()));
    decoder->strictFlags = AVIF_STRICT_DISABLED;  // Early encoders left out boxes that no picture depends on.
    decoder->maxThreads = avif_threads();
    check_avif_read(avifDecoderSetIOMemory(decoder.get(), octets(bytes), bytes.size()), *decoder);
    check_avif_read(avifDecoderParse(decoder.get()), *decoder);
    check_avif_read(avifDecoderNextImage(decoder.get()), *decoder);
    const avifImage& image = *decoder->image;
    const Raster raster(image.width, image.height, image.alphaPlane != nullptr ? 4 : 3,
                        image.depth > 8 ? SampleType::uint16 : SampleType::uint8);
    Still still{raster.picture(), read_avif_metadata(image)};
    avifRGBImage rgb = rgb_view_of(image, still.picture);
    check_avif_read(avifImageYUVToRGB(&image, &rgb), *decoder);
    apply_avif_transforms(image, raster.pixel_bytes(), still);
    if (decoder->imageCount > 1)
        still.metadata.notes.push_back(fmt::format("only the first of its {} frames is read", decoder->imageCount));
    return still;
}

std::string encode_avif(const Picture& picture, const Metadata& metadata, const StillOptions& options) {
    const int quantizer = static_cast<int>(std::lround(options.quality.value_or(0)));
    const int depth = picture.format.type == SampleType::uint8 ? 8 : quantizer == 0 ? 12 : 10;
    const Owned<avifImage, avifImageDestroy> image(
        made(avifImageCreate(picture.extent.width, picture.extent.height, depth, AVIF_PIXEL_FORMAT_YUV444)));
    image->matrixCoefficients = quantizer == 0 ? AVIF_MATRIX_COEFFICIENTS_IDENTITY : AVIF_MATRIX_COEFFICIENTS_BT601;
    write_avif_metadata(*image, metadata);
    const avifRGBImage rgb = rgb_view_of(*image, picture);
    check_avif_write(avifImageRGBToYUV(image.get(), &rgb));

    const Owned<avifEncoder, avifEncoderDestroy> encoder(made(avifEncoderCreate()));
    encoder->minQuantizer = encoder->maxQuantizer = quantizer;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
    encoder->speed = 8;
    encoder->maxThreads = avif_threads();
    avifRWData file{};
    const Owned<avifRWData, avifRWDataFree> free_file(&file);
    check_avif_write(avifEncoderWrite(encoder.get(), image.get(), &file));
    return std::string(text_of(file.data, file.size));
}

}  // namespace frameloom::app
