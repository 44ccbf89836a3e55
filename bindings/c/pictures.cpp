#include "pictures.hpp"

namespace frameloom::c {
namespace {

std::optional<video::PictureFormat> yuv_format(std::string_view layout, std::uint32_t bits) {
    if (layout == "yuv420p") return video::planar_yuv_format({2, 2}, bits);
    if (layout == "yuv422p") return video::planar_yuv_format({2, 1}, bits);
    if (layout == "yuv444p") return video::planar_yuv_format({1, 1}, bits);
    if (layout == "nv12") return video::semiplanar_yuv_format({2, 2}, bits);
    return std::nullopt;
}

PlaneEncoding plane_encoding(const std::string& matrix) {
    if (matrix == "bt709") return {};
    if (matrix == "bt601") return {.red_weight = 0.299, .blue_weight = 0.114};
    if (matrix == "bt2020") return {.red_weight = 0.2627, .blue_weight = 0.0593};
    refuse("there is no matrix '" + matrix + "'; choose bt709, bt601 or bt2020");
}

}  // namespace

video::PictureFormat format_of(const frameloom_picture& picture) {
    using enum video::SampleType;
    const std::string layout = required_text(picture.layout, "a picture's layout");
    const video::SampleType type = pick({uint8, uint16, float16, float32}, picture.sample, "a picture's sample");
    const std::uint32_t bits = type != uint16 || picture.bits == 0 ? 16 : picture.bits;
    std::optional<video::PictureFormat> format = yuv_format(layout, type == uint8 ? 8 : bits);
    if (!format) {
        format = video::interleaved_format(layout, type);
        format->bits = bits;
        return *format;
    }
    if (format->type != type) refuse("the samples of '" + layout + "' must be integers of 8 to 16 bits");
    format->yuv = plane_encoding(picture.matrix != nullptr ? picture.matrix : "bt709");
    format->yuv.full_range = picture.full_range != 0;
    format->yuv.chroma_offset = {format->subsampling.width == 2 ? -0.5 : 0, 0};
    return *format;
}

std::optional<Encoding> encoding_named(const char* name) {
    if (name == nullptr) return std::nullopt;
    if (std::optional<Encoding> encoding = find_encoding(name)) return encoding;
    refuse(std::string("there is no colour '") + name +
           "'; choose srgb, bt709, bt1886, display-p3, bt2020, pq, hlg or linear");
}

video::Picture picture_of(const frameloom_picture& picture) {
    video::Picture made{.extent = {picture.width, picture.height},
                        .format = format_of(picture),
                        .encoding = encoding_named(picture.color)};
    for (std::size_t plane = 0; plane < made.planes.size(); ++plane)
        made.planes[plane] = {static_cast<const std::byte*>(picture.planes[plane]), picture.strides[plane]};
    return made;
}

frameloom_picture with_pixels(frameloom_picture description, const video::Picture& picture) {
    description.size = sizeof description;
    description.width = picture.extent.width;
    description.height = picture.extent.height;
    for (std::size_t plane = 0; plane < picture.planes.size(); ++plane) {
        description.planes[plane] = picture.planes[plane].data;
        description.strides[plane] = picture.planes[plane].stride;
    }
    return description;
}

}  // namespace frameloom::c
