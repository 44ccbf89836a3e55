#include "video/layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "frameloom/chain/plan.hpp"
#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom::video {
namespace {

constexpr std::uint32_t longest_step = 4;

void require(bool holds, std::string_view rule) {
    if (!holds) throw Error(ErrorCode::invalid_argument, concat("a picture's format is wrong: ", rule));
}

std::uint32_t divided_up(std::size_t count, std::uint32_t divisor) {
    return static_cast<std::uint32_t>((count + divisor - 1) / divisor);
}

bool is_chroma(const PictureFormat& format, std::size_t component) {
    return format.model == ColorModel::yuv && (component == 1 || component == 2);
}

std::size_t first_in_plane(const PictureFormat& format, std::size_t plane) {
    return std::ranges::find(format.components, plane, &Component::plane) - format.components.begin();
}

void check_components(const PictureFormat& format) {
    const std::size_t colors = format.model == ColorModel::grey ? 1 : 3;
    const std::size_t count = format.components.size();
    require(count == colors || count == colors + 1, "grey has one component, RGB and YUV three, and alpha one more");
    for (std::size_t index = 0; index < count; ++index) {
        const auto [plane, offset, step] = format.components[index];
        require(step <= longest_step && offset < step, "a step is from 1 to 4, and an offset less than its step");
        require(plane == 0 || first_in_plane(format, plane - 1) < count, "planes are numbered from 0, with no gap");
        const std::size_t first = first_in_plane(format, plane);
        const bool is_alike = is_chroma(format, index) == is_chroma(format, first);
        require(is_alike ? step == format.components[first].step : format.subsampling.height == 1,
                "the components of a plane have the same rows, and those of one width the same step");
    }
}

PictureFormat yuv_format(Extent subsampling, std::uint32_t bits, std::vector<Component> components) {
    require(bits >= 8 && bits <= 16, "YUV has 8 to 16 bits");
    return {
        .model = ColorModel::yuv,
        .type = bits > 8 ? SampleType::uint16 : SampleType::uint8,
        .components = std::move(components),
        .bits = bits > 8 ? bits : 16,
        .subsampling = subsampling,
    };
}

}  // namespace

PictureFormat interleaved_format(std::string_view channels, SampleType type) {
    const bool is_grey = channels.find('y') != std::string_view::npos;
    PictureFormat format{.model = is_grey ? ColorModel::grey : ColorModel::rgb, .type = type};
    const auto step = static_cast<std::uint32_t>(channels.size());
    for (const char letter : std::string_view(is_grey ? "ya" : "rgba")) {
        const std::size_t offset = channels.find(letter);
        if (offset == std::string_view::npos) break;
        format.components.push_back({.offset = static_cast<std::uint32_t>(offset), .step = step});
    }
    const bool is_whole = format.components.size() >= (is_grey ? 1 : 3) && step <= longest_step;
    if (!is_whole || format.components.size() + std::ranges::count(channels, 'x') != step) {
        throw Error(ErrorCode::invalid_argument,
                    concat("'", channels, "' is no order of channels; write one like rgb, bgra, rgbx, y or ya"));
    }
    return format;
}

PictureFormat planar_yuv_format(Extent subsampling, std::uint32_t bits, bool alpha) {
    PictureFormat format = yuv_format(subsampling, bits, {{.plane = 0}, {.plane = 1}, {.plane = 2}});
    if (alpha) format.components.push_back({.plane = 3});
    return format;
}

PictureFormat semiplanar_yuv_format(Extent subsampling, std::uint32_t bits) {
    PictureFormat format = yuv_format(subsampling, bits, {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}});
    format.shift = 16 - format.bits;
    return format;
}

void check_format(const PictureFormat& format) {
    const auto [across, down] = format.subsampling;
    const std::uint32_t most = format.model == ColorModel::yuv ? 2 : 1;
    require(across >= 1 && across <= most && down >= 1 && down <= most, "only chroma is subsampled, and by 1 or 2");
    require(format.model != ColorModel::yuv || !is_float(format.type), "YUV has integer samples");
    require(
        format.type != SampleType::uint16 || (format.bits > 8 && format.bits <= 16 && format.shift <= 16 - format.bits),
        "a 16-bit sample has a code of 9 to 16 bits, which its shift must leave inside it");
    require(format.type != SampleType::float32 || !format.big_endian, "32-bit floats are little-endian");
    check_components(format);
}

void check_picture(const Picture& picture) {
    check_format(picture.format);
    const auto [width, height] = picture.extent;
    if (std::min(width, height) == 0 || std::max(width, height) > max_image_side) {
        throw Error(
            std::min(width, height) == 0 ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded,
            concat("the input is ", to_string(picture.extent), ", but each side must be from 1 to ", max_image_side));
    }
    if (is_zeros(picture)) return;
    for (std::size_t plane = 0; plane < plane_count(picture.format); ++plane) {
        const auto [data, stride] = picture.planes.at(plane);
        const std::size_t bytes = row_bytes(picture.format, plane, picture.extent);
        if (data == nullptr) throw Error(ErrorCode::invalid_argument, concat("plane ", plane, " has no data"));
        if (static_cast<std::size_t>(std::abs(stride)) >= bytes) continue;
        throw Error(ErrorCode::invalid_argument,
                    concat("plane ", plane, " has a stride of ", stride, ", but a row of it takes ", bytes, " bytes"));
    }
}

bool is_zeros(const Picture& picture) {
    const PictureFormat& format = picture.format;
    return format.model == ColorModel::rgb && format.has_alpha() && picture.planes == decltype(picture.planes){};
}

bool is_float(SampleType type) {
    return type == SampleType::float16 || type == SampleType::float32;
}

std::uint32_t sample_bytes(SampleType type) {
    return type == SampleType::uint8 ? 1 : type == SampleType::float32 ? 4 : 2;
}

std::uint32_t code_bits(const PictureFormat& format) {
    return format.type == SampleType::uint8 ? 8 : format.bits;
}

Format rgba_format(SampleType type) {
    return is_float(type) ? Format::rgba32f : type == SampleType::uint16 ? Format::rgba16 : Format::rgba8;
}

std::size_t plane_count(const PictureFormat& format) {
    return std::ranges::max(format.components, {}, &Component::plane).plane + 1;
}

Extent component_extent(const PictureFormat& format, std::size_t component, Extent picture) {
    if (!is_chroma(format, component)) return picture;
    return {divided_up(picture.width, format.subsampling.width), divided_up(picture.height, format.subsampling.height)};
}

std::size_t row_bytes(const PictureFormat& format, std::size_t plane, Extent picture) {
    std::size_t samples = 0;
    for (std::size_t index = 0; index < format.components.size(); ++index) {
        const Component& component = format.components[index];
        if (component.plane != plane) continue;
        const std::size_t last = component_extent(format, index, picture).width - 1;
        samples = std::max(samples, last * component.step + component.offset + 1);
    }
    return samples * sample_bytes(format.type);
}

Carrier carrier_of(const PictureFormat& format, std::size_t plane, bool has_rgba16) {
    std::uint32_t step = 1;
    for (const Component& component : format.components) {
        if (component.plane == plane) step = std::max(step, component.step);
    }
    const auto by_step = [step](Carrier one, Carrier two, Carrier more) {
        return step == 1 ? one : step == 2 ? two : more;
    };
    if (format.type == SampleType::uint8) return by_step({Format::r8, 1}, {Format::rg8, 2}, {Format::rgba8, 4});
    if (format.type == SampleType::float32) return by_step({Format::r32f, 1}, {Format::rg32f, 2}, {Format::rgba32f, 4});
    const Carrier pairs{Format::rgba8, 2};
    return by_step({Format::rg8, 1}, pairs, has_rgba16 ? Carrier{Format::rgba16, 4} : pairs);
}

Extent carrier_extent(const PictureFormat& format, std::size_t plane, Carrier carrier, Extent picture) {
    return {divided_up(row_bytes(format, plane, picture), format_info(carrier.format).bytes),
            component_extent(format, first_in_plane(format, plane), picture).height};
}

bool is_image_of(const PictureFormat& format, std::size_t first, std::size_t count, Format image) {
    const FormatInfo& info = format_info(image);
    const bool is_reordered = image == Format::bgra8 || image == Format::bgra8_srgb || image == Format::rgb10a2;
    if (first + count > format.components.size() || is_reordered || info.channels != count ||
        info.bytes != count * sample_bytes(format.type) || info.is_float != is_float(format.type)) {
        return false;
    }
    if (sample_bytes(format.type) == 2 && (format.big_endian || (!info.is_float && format.bits != 16))) return false;
    const std::uint32_t plane = format.components[first].plane;
    for (std::uint32_t channel = 0; channel < count; ++channel) {
        if (format.components[first + channel] != Component{plane, channel, info.channels}) return false;
    }
    return std::cmp_equal(std::ranges::count(format.components, plane, &Component::plane), count);
}

}  // namespace frameloom::video
