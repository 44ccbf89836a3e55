#include <algorithm>
#include <cmath>
#include <cstring>

#include <Imath/half.h>
#include <fmt/format.h>

#include "stills/codecs/tiff_samples.hpp"
#include "stills/exif.hpp"
#include "stills/profiles.hpp"

namespace frameloom::app {
namespace {

// The first is the default.
constexpr std::array<std::pair<std::string_view, int>, 5> tiff_methods{{
    {"packbits", COMPRESSION_PACKBITS},
    {"none", COMPRESSION_NONE},
    {"lzw", COMPRESSION_LZW},
    {"zip", COMPRESSION_ADOBE_DEFLATE},
    {"zstd", COMPRESSION_ZSTD},
}};

// What the samples of a pixel mean.
struct TiffPixel {
    std::uint16_t model = PHOTOMETRIC_RGB;
    std::uint32_t colors = 3;
    std::uint32_t extras = 0;  // The first is taken for alpha.
    bool is_associated = false;

    [[nodiscard]] std::uint32_t channels() const { return colors + std::min(extras, 1U); }
};

TiffPixel describe_pixel(const TiffFile& file) {
    const std::uint32_t samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    TiffPixel pixel{
        file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB)};
    if (pixel.model == PHOTOMETRIC_YCBCR && samples < 3) pixel.model = PHOTOMETRIC_MINISBLACK;
    constexpr std::array of_one{PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_PALETTE};
    constexpr std::array of_three{PHOTOMETRIC_RGB, PHOTOMETRIC_YCBCR, PHOTOMETRIC_CIELAB, PHOTOMETRIC_ICCLAB};
    const bool is_cmyk =
        pixel.model == PHOTOMETRIC_SEPARATED && file.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK;
    pixel.colors =
        std::ranges::count(of_one, pixel.model) + 3 * std::ranges::count(of_three, pixel.model) + (is_cmyk ? 4 : 0);
    if (pixel.colors == 0 || samples < pixel.colors) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("TIFF of photometric kind {} with {} samples is not supported; save it as RGB",
                                pixel.model, samples));
    }
    pixel.extras = samples - pixel.colors;
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    pixel.is_associated = pixel.extras > 0 && count > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    return pixel;
}

// Subsampled samples lie in groups that only libtiff's own converter takes apart.
Raster read_subsampled_ycbcr(TiffFile& file) {
    std::array<char, 1024> why{};
    TIFFRGBAImage image{};
    if (TIFFRGBAImageBegin(&image, file.get(), 1, why.data()) == 0) throw Error(ErrorCode::unsupported, why.data());
    const Owned<TIFFRGBAImage, TIFFRGBAImageEnd> end(&image);
    image.req_orientation = image.orientation;
    const Raster packed(image.width, image.height, 4, SampleType::uint8);
    auto* words = reinterpret_cast<std::uint32_t*>(packed.row());
    const bool is_read = TIFFRGBAImageGet(&image, words, image.width, image.height) != 0;
    if (const std::string error = file.take_error(); !is_read || !error.empty()) fail_as_damaged(error);
    Raster rgb(image.width, image.height, 3, SampleType::uint8);
    for (std::size_t index = 0; index < rgb.size(); ++index)
        rgb.row()[index] = words[index / 3] >> 8 * (index % 3) & 0xFF;
    return rgb;
}

// Turns YCbCr into RGB where it lies.
void convert_ycbcr(const TiffFile& file, const Raster& raster) {
    const auto* weights = file.field<const float*>(TIFFTAG_YCBCRCOEFFICIENTS);
    const double top = std::exp2(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)) - 1;
    const double neutral = std::ceil(top / 2);
    std::array<double, 6> levels{0, top, neutral, top, neutral, top};
    if (const float* stated = nullptr; TIFFGetField(file.get(), TIFFTAG_REFERENCEBLACKWHITE, &stated) != 0) {
        std::copy_n(stated, levels.size(), levels.begin());
    }
    for (std::size_t pixel = 0; pixel < raster.pixels(); ++pixel) {
        const auto share = [&](std::size_t channel) {
            return (raster.value(pixel, channel) * top - levels[2 * channel]) /
                   (levels[2 * channel + 1] - levels[2 * channel]);
        };
        const double luma = share(0);
        const double half_span = 2 * (top - neutral) / top;
        const double blue = luma + share(1) * half_span * (1 - weights[2]);
        const double red = luma + share(2) * half_span * (1 - weights[0]);
        raster.set(pixel, 0, red);
        raster.set(pixel, 1, (luma - weights[0] * red - weights[2] * blue) / weights[1]);
        raster.set(pixel, 2, blue);
    }
}

Raster read_ycbcr(TiffFile& file, const TiffPixel& pixel) {
    const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (compression == COMPRESSION_JPEG && file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
        TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        return read_tiff_samples(file, pixel.channels());
    }
    std::array<std::uint16_t, 2> subsampling{};
    TIFFGetFieldDefaulted(file.get(), TIFFTAG_YCBCRSUBSAMPLING, &subsampling[0], &subsampling[1]);
    if (subsampling[0] * subsampling[1] > 1 || compression == COMPRESSION_OJPEG) return read_subsampled_ycbcr(file);
    Raster raster = read_tiff_samples(file, pixel.channels());
    convert_ycbcr(file, raster);
    return raster;
}

Raster look_up_palette(const TiffFile& file, const Raster& indices) {
    std::array<const std::uint16_t*, 3> palette{};
    const unsigned bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    if (is_float_type(indices.type()) ||
        TIFFGetField(file.get(), TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]) == 0) {
        fail_as_damaged("it has no palette");
    }
    const auto is_deep = [&](const std::uint16_t* levels) {
        return std::any_of(levels, levels + (1U << bits),
                           [](unsigned level) { return level % 257 != 0 && level % 256 != 0; });
    };
    Raster rgb(indices.extent().width, indices.extent().height, indices.channels() + 2,
               std::ranges::any_of(palette, is_deep) ? SampleType::uint16 : SampleType::uint8);
    for (std::size_t pixel = 0; pixel < rgb.pixels(); ++pixel) {
        const long index = std::lrint(indices.value(pixel, 0) * ((1U << bits) - 1));
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const unsigned level = palette[channel][index];
            rgb.set(pixel, channel, rgb.type() == SampleType::uint8 ? (level >> 8) / 255.0 : level / 65535.0);
        }
        if (rgb.channels() == 4) rgb.set(pixel, 3, indices.value(pixel, 1));
    }
    return rgb;
}

// Grey, RGB, CMYK or Lab, with straight alpha.
Raster read_tiff_pixels(TiffFile& file, const TiffPixel& pixel) {
    const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("this system's libtiff lacks its compression, number {}", compression));
    }
    constexpr unsigned a_and_b = 0b110;
    Raster raster = pixel.model == PHOTOMETRIC_YCBCR
                        ? read_ycbcr(file, pixel)
                        : read_tiff_samples(file, pixel.channels(), pixel.model == PHOTOMETRIC_CIELAB ? a_and_b : 0);
    if (pixel.model == PHOTOMETRIC_PALETTE) raster = look_up_palette(file, raster);
    for (std::size_t index = 0; pixel.model == PHOTOMETRIC_MINISWHITE && index < raster.pixels(); ++index) {
        raster.set(index, 0, 1 - raster.value(index, 0));
    }
    // It multiplied the stored values, not light, so no chain could use it as it is.
    if (pixel.is_associated) unpremultiply(raster);
    return raster;
}

template <class Sample>
void associate_alpha(std::span<Sample> row, double opaque) {
    for (std::size_t index = 0; index < row.size(); ++index) {
        if (index % 4 == 3) continue;
        const double product = row[index] * (row[index | 3] / opaque);
        row[index] =
            static_cast<Sample>(static_cast<float>(std::is_integral_v<Sample> ? std::round(product) : product));
    }
}

void associate_alpha(const Raster& row) {
    const std::size_t count = 4 * row.pixels();
    if (row.type() == SampleType::uint8) associate_alpha(std::span(row.row(), count), 255);
    if (row.type() == SampleType::uint16)
        associate_alpha(std::span(reinterpret_cast<std::uint16_t*>(row.row()), count), 65535);
    if (row.type() == SampleType::float16)
        associate_alpha(std::span(reinterpret_cast<Imath::half*>(row.row()), count), 1);
    if (row.type() == SampleType::float32) associate_alpha(std::span(reinterpret_cast<float*>(row.row()), count), 1);
}

void describe_page(TiffFile& file, const Picture& picture, bool is_associated, std::string_view compression) {
    TIFF* tiff = file.get();
    const bool is_float = is_float_type(picture.format.type);
    const auto* method = std::ranges::find(tiff_methods, compression, &std::pair<std::string_view, int>::first);
    const int scheme = (method != tiff_methods.end() ? *method : tiff_methods[0]).second;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, picture.extent.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, picture.extent.height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * size_of(picture.format.type)));
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(picture.format.components.size()));
    if (is_float) TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, scheme);
    if (scheme != COMPRESSION_PACKBITS && scheme != COMPRESSION_NONE && !is_float) {
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    }
    const std::uint16_t alpha = is_associated ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    if (picture.format.has_alpha()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, std::min(picture.extent.height, 16U));
}

}  // namespace

std::optional<Still> decode_tiff(std::string_view bytes) {
    TiffFile file(bytes);
    if (file.field<const std::uint8_t*>(TIFFTAG_DNGVERSION) != nullptr) return std::nullopt;
    const TiffPixel pixel = describe_pixel(file);
    Raster raster = read_tiff_pixels(file, pixel);
    const video::Orientation orientation = numbered_orientation(file.field<std::uint16_t>(TIFFTAG_ORIENTATION));
    const auto* stated_white = file.field<const float*>(TIFFTAG_WHITEPOINT);
    const std::array<double, 2> white{stated_white[0], stated_white[1]};

    Metadata metadata = read_tiff_metadata(file);
    if (file.is_cut()) fail_as_damaged("its end is missing");
    metadata.has_associated_alpha = pixel.is_associated;
    if (pixel.extras > 1)
        metadata.notes.push_back(fmt::format("{} channels beyond alpha are left out", pixel.extras - 1));
    if (pixel.colors == 4) raster = cmyk_to_srgb(raster, metadata);
    if (pixel.model == PHOTOMETRIC_CIELAB || pixel.model == PHOTOMETRIC_ICCLAB)
        raster = lab_to_srgb(raster, white, metadata);
    Picture picture = raster.picture();
    picture.orientation = orientation;
    picture.format.encoded_floats = is_float_type(raster.type());
    return Still{std::move(picture), std::move(metadata)};
}

std::string encode_tiff(const Picture& picture, const Metadata& metadata, const StillOptions& options) {
    const Raster row(picture.extent.width, 1, picture.format.components.size(), picture.format.type);
    constexpr std::uint64_t most_without_big_offsets = 3ULL << 30;
    const bool is_associated = metadata.has_associated_alpha && picture.format.has_alpha();
    TiffFile file(row.size() * picture.extent.height > most_without_big_offsets);
    write_tiff_metadata(file, metadata);
    describe_page(file, picture, is_associated, options.compression);
    for (std::uint32_t y = 0; y < picture.extent.height; ++y) {
        // A copy, since a predictor changes the row that it is given.
        std::memcpy(row.row(), row_of(picture, y), row.size());
        if (is_associated) associate_alpha(row);
        if (TIFFWriteScanline(file.get(), row.row(), y, 0) < 0) fail_to_encode(file.take_error());
    }
    return file.finish();
}

std::vector<std::string_view> tiff_compressions() {
    std::vector<std::string_view> names;
    for (const auto& [name, scheme] : tiff_methods) {
        if (TIFFIsCODECConfigured(scheme) != 0) names.push_back(name);
    }
    return names;
}

}  // namespace frameloom::app
