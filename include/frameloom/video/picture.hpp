#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "frameloom/chain/recipe.hpp"

// Pictures in host memory, laid out as decoders, encoders and arrays have them.

namespace frameloom::video {

/// What a picture's components mean. Alpha, if there is any, comes after these.
enum class ColorModel : std::uint8_t {
    grey,  ///< One component, over the whole range.
    rgb,   ///< Red, green and blue.
    yuv,   ///< Y', Cb and Cr, as integers.
};

enum class SampleType : std::uint8_t { uint8, uint16, float16, float32 };

/// Where one component's samples lie. Both distances are counted in samples.
struct Component {
    std::uint32_t plane = 0;
    std::uint32_t offset = 0;  ///< From the start of a row to its first sample. Less than `step`.
    std::uint32_t step = 1;    ///< From one sample to the next: 1 to 4.

    bool operator==(const Component&) const = default;
};

/// How a picture is laid out, whatever its size.
struct PictureFormat {
    ColorModel model = ColorModel::rgb;
    SampleType type = SampleType::uint8;
    std::vector<Component> components;      ///< In the model's order. Planes are numbered from 0, with no gap.
    std::uint32_t bits = 16;                ///< Of a `uint16` sample: how many hold its code, from 9 to 16.
    std::uint32_t shift = 0;                ///< Of a `uint16` sample: how many lie below its code.
    bool big_endian = false;                ///< Of a 16-bit sample.
    Extent subsampling{1, 1};               ///< Of YUV: luma samples to one chroma sample, 1 or 2 on each axis.
    PlaneEncoding yuv;                      ///< Of YUV: its matrix, range and chroma siting. `yuv.bits` is not read.
    AlphaMode alpha = AlphaMode::straight;  ///< Premultiplied only for samples that are light.
    bool encoded_floats = false;            ///< Float samples have a curve, as integers do. Otherwise they are light.

    [[nodiscard]] bool has_alpha() const { return components.size() == (model == ColorModel::grey ? 2 : 4); }
    bool operator==(const PictureFormat&) const = default;
};

/// One plane whose pixels hold these channels in this order: "rgb", "bgra", "rgbx" with a sample unused, or "y" and
/// "ya" for grey. Throws `invalid_argument` for other letters, or a colour without the rest.
[[nodiscard]] PictureFormat interleaved_format(std::string_view channels, SampleType type = SampleType::uint8);

/// A plane for each of Y', Cb, Cr and alpha, with codes in the low bits, as in yuv420p and yuva444p10.
[[nodiscard]] PictureFormat planar_yuv_format(Extent subsampling = {2, 2}, std::uint32_t bits = 8, bool alpha = false);

/// A plane of Y' and one of Cb and Cr in pairs, with codes in the high bits, as in NV12 and P010.
[[nodiscard]] PictureFormat semiplanar_yuv_format(Extent subsampling = {2, 2}, std::uint32_t bits = 8);

/// The rows of one plane.
struct Plane {
    const std::byte* data = nullptr;  ///< The top row.
    std::ptrdiff_t stride = 0;        ///< Bytes from one row to the one below. It may be negative.

    bool operator==(const Plane&) const = default;
};

/// One of the eight ways to turn and mirror a picture: the axes are swapped first, then each is reversed.
struct Orientation {
    bool swap_axes = false;
    bool reverse_x = false;
    bool reverse_y = false;

    bool operator==(const Orientation&) const = default;
};

/// A picture in host memory. Copies refer to the same pixels.
struct Picture {
    Extent extent;  ///< As it is stored.
    PictureFormat format;
    std::array<Plane, 4> planes{};  ///< An RGBA picture with no data at all is all zeros.
    Orientation orientation;        ///< What makes it upright.
    /// If set, the pixels stay where and as they are for as long as this lives, which lets them be read later.
    std::shared_ptr<const void> owner;
    bool is_opaque = false;  ///< Promises that its alpha is 1 everywhere, which spares filters the weighting.
    /// What its RGB values mean; its format says how alpha lies. None is sRGB, or linear BT.709 for floats.
    std::optional<Encoding> encoding = std::nullopt;

    [[nodiscard]] Extent upright_extent() const {
        return orientation.swap_axes ? Extent{extent.height, extent.width} : extent;
    }
};

/// Whether such values are linear colour, which integer samples and displays take sRGB-encoded. Others are left as they
/// are.
[[nodiscard]] bool is_light(const Encoding& encoding);

/// Whether it takes more than the sRGB curve to show such values: other primaries, another curve, or tone mapping.
[[nodiscard]] bool needs_conversion(const Encoding& encoding);

/// On the CPU: a grey or RGB picture upright, with its own values, as `rgba8`, `rgba16` or `rgba32f`.
/// Throws `unsupported` for YUV, and `invalid_argument` for a format or planes that break the rules above.
[[nodiscard]] Pixels to_pixels(const Picture& picture);

/// On the CPU: a pass's pixels as an RGB picture that owns its memory, to be looked at. Floats get its values as
/// they are. Integers get sRGB, converted from `encoding` as `effects::convert_encoding` would.
/// Throws as `to_pixels` does, and `unsupported` for grey too.
[[nodiscard]] Picture to_picture(PixelView pixels, const Encoding& encoding, const PictureFormat& format);

}  // namespace frameloom::video
