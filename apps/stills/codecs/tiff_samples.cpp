#include "stills/codecs/tiff_samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <Imath/half.h>
#include <fmt/format.h>

namespace frameloom::app {
namespace {

// How one sample is stored.
struct SampleCoding {
    unsigned bits = 8;
    bool is_float = false;
    bool is_signed = false;

    [[nodiscard]] SampleType type() const {
        if (is_float || bits > 16) return SampleType::float32;
        return 8 % bits == 0 ? SampleType::uint8 : SampleType::uint16;
    }

    [[nodiscard]] bool is_as_in_raster() const {
        return !is_signed && bits == 8 * size_of(type()) && is_float == (bits == 32);
    }

    // libtiff puts whole words into the machine's byte order, and leaves other widths as a stream of bits.
    [[nodiscard]] std::uint64_t code(const std::uint8_t* row, std::size_t index) const {
        std::uint64_t code = 0;
        if (bits == 8 || bits == 16 || bits == 24 || bits == 32 || bits == 64) {
            std::memcpy(&code, row + index * (bits / 8), bits / 8);
            return std::endian::native == std::endian::little ? code : code >> (64 - bits);
        }
        for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
            code = code << 1 | (row[bit / 8] >> (7 - bit % 8) & 1U);
        return code;
    }

    [[nodiscard]] double value(std::uint64_t code, bool has_sign) const {
        const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
        if (!is_float) return static_cast<double>(has_sign ? code ^ sign : code) / static_cast<double>(sign - 1 + sign);
        if (bits == 16) return imath_half_to_float(static_cast<std::uint16_t>(code));
        if (bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(code));
        if (bits == 64) return std::bit_cast<double>(code);
        // 24 bits: a sign, 7 of exponent and 16 of fraction.
        const int exponent = static_cast<int>(code >> 16 & 0x7F);
        const double fraction = static_cast<double>(code & 0xFFFF) / 0x10000 + (exponent > 0 ? 1 : 0);
        return std::ldexp((code & sign) != 0 ? -fraction : fraction, std::max(exponent, 1) - 63);
    }
};

SampleCoding coding_of(const TiffFile& file) {
    const auto format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const unsigned bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const bool is_float = format == SAMPLEFORMAT_IEEEFP;
    const bool is_known = bits == 64 || (is_float ? bits == 16 || bits == 24 || bits == 32 : bits >= 1 && bits <= 32);
    if (!is_known || format > SAMPLEFORMAT_VOID) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("TIFF of {}-bit {} is not supported; save it as PNG or EXR", bits,
                                is_float   ? "floats"
                                : is_known ? "complex numbers"
                                           : "integers"));
    }
    return {bits, is_float, format == SAMPLEFORMAT_INT};
}

// Reads the strips or tiles, which are both called blocks here.
class BlockReader {
public:
    BlockReader(TiffFile& file, std::uint32_t channels, unsigned signed_channels)
        : file_(file),
          is_tiled_(TIFFIsTiled(file.get()) != 0),
          coding_(coding_of(file)),
          signed_channels_(coding_.is_signed ? ~0U : signed_channels),
          raster_(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                  channels, coding_.type()),
          is_planar_(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
          step_(is_planar_ ? 1 : file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
          block_(is_tiled_ ? Extent{file.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                    file.field<std::uint32_t>(TIFFTAG_TILELENGTH)}
                           : Extent{raster_.extent().width, std::min(raster_.extent().height,
                                                                     file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP))}),
          stride_((std::size_t{block_.width} * step_ * coding_.bits + 7) / 8),
          bytes_(stride_ > 0 ? block_.width : 0, block_.height, (step_ * coding_.bits + 7) / 8, SampleType::uint8) {}

    Raster read() {
        const auto [width, height] = raster_.extent();
        for (std::uint32_t plane = 0; plane < (is_planar_ ? raster_.channels() : 1); ++plane) {
            for (std::uint32_t top = 0; top < height; top += block_.height) {
                for (std::uint32_t left = 0; left < width; left += block_.width) {
                    const std::uint32_t rows = std::min(block_.height, height - top);
                    load(left, top, plane, rows * stride_);
                    for (std::size_t y = 0; y < rows; ++y) {
                        copy_row(bytes_.row() + y * stride_, (top + y) * width + left,
                                 std::min(block_.width, width - left), plane);
                    }
                }
            }
        }
        return raster_;
    }

private:
    void load(std::uint32_t left, std::uint32_t top, std::uint16_t plane, std::size_t needed) {
        TIFF* tiff = file_.get();
        const auto room = static_cast<tmsize_t>(stride_ * block_.height);
        const tmsize_t size =
            is_tiled_ ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), bytes_.row(), room)
                      : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), bytes_.row(), room);
        const std::string error = file_.take_error();
        if (size >= static_cast<tmsize_t>(needed) && error.empty()) return;
        fail_as_damaged(fmt::format("at row {}{}: {}", top, is_tiled_ ? " of its tiled pixels" : "", error));
    }

    void copy_row(const std::uint8_t* row, std::size_t first_pixel, std::size_t count, std::uint32_t plane) const {
        if (coding_.is_as_in_raster() && signed_channels_ == 0 && step_ == raster_.channels()) {
            std::memcpy(raster_.row() + first_pixel * raster_.pixel_bytes(), row, count * raster_.pixel_bytes());
            return;
        }
        for (std::size_t x = 0; x < count; ++x) {
            for (std::uint32_t sample = 0; sample < std::min(step_, raster_.channels()); ++sample) {
                const bool has_sign = (signed_channels_ >> (plane + sample) & 1U) != 0;
                raster_.set(first_pixel + x, plane + sample,
                            coding_.value(coding_.code(row, x * step_ + sample), has_sign));
            }
        }
    }

    TiffFile& file_;
    bool is_tiled_;
    SampleCoding coding_;
    unsigned signed_channels_;
    Raster raster_;
    bool is_planar_;
    std::uint32_t step_;  // Samples from one pixel of a block to the next.
    Extent block_;
    std::size_t stride_;
    Raster bytes_;  // Room for one block.
};

}  // namespace

Raster read_tiff_samples(TiffFile& file, std::uint32_t channels, unsigned signed_channels) {
    return BlockReader(file, channels, signed_channels).read();
}

}  // namespace frameloom::app
