#include "pictures.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNM
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "frameloom/core/error.hpp"

namespace frameloom::tools {
namespace {

Pixels read_rgb(const std::filesystem::path& file) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> data(stbi_load(file.c_str(), &width, &height, nullptr, 4),
                                                         stbi_image_free);
    if (!data) throw Error(ErrorCode::io, "cannot read '" + file.string() + "': " + stbi_failure_reason());
    const auto bytes = std::as_bytes(std::span(data.get(), std::size_t{4} * width * height));
    return {{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)},
            Format::rgba8,
            {bytes.begin(), bytes.end()}};
}

Pixels frame_of(const Pixels& picture, std::uint32_t index) {
    const std::vector<Texel> texels = decode_texels(picture);
    const std::size_t width = picture.extent.width;
    const float gain = 1 - 0.1F * static_cast<float>(index % 4);
    std::vector<Texel> moved;
    for (std::size_t at = 0; at < texels.size(); ++at) {
        const auto [red, green, blue, alpha] = texels[at - at % width + (at + index) % width];
        moved.push_back({gain * red, gain * green, gain * blue, alpha});
    }
    return encode_texels(moved, picture.extent, picture.format);
}

SourcePicture with_planes(Pixels rgb, bool is_video) {
    SourcePicture source{.rgb = std::move(rgb), .is_video = is_video};
    source.encoding =
        is_video ? PlaneEncoding{.chroma_offset = {-0.5, 0}} : PlaneEncoding{.full_range = true, .bits = 16};
    const float black = is_video ? 16 / 255.0F : 0;
    const float luma_range = is_video ? 219 / 255.0F : 1;
    const float neutral = is_video ? 128 / 255.0F : 32768 / 65535.0F;
    const float chroma_range = is_video ? 224 / 255.0F : 1;
    const std::uint32_t step = is_video ? 2 : 1;

    const Extent extent = source.rgb.extent;
    std::vector<Texel> luma;
    std::vector<Texel> chroma;
    for (const auto& [red, green, blue, alpha] : decode_texels(source.rgb)) {
        const float y = 0.2126F * red + 0.7152F * green + 0.0722F * blue;
        if (luma.size() % extent.width % step == 0 && luma.size() / extent.width % step == 0) {
            chroma.push_back(
                {neutral + chroma_range * (blue - y) / 1.8556F, neutral + chroma_range * (red - y) / 1.5748F});
        }
        luma.push_back({black + luma_range * y});
    }
    const Extent chroma_extent{(extent.width + step - 1) / step, (extent.height + step - 1) / step};
    source.luma = encode_texels(luma, extent, is_video ? Format::r8 : Format::r16f);
    source.chroma = encode_texels(chroma, chroma_extent, is_video ? Format::rg8 : Format::rg16f);
    return source;
}

}  // namespace

std::vector<SourcePicture> read_source_frames(const std::filesystem::path& file, bool is_video, std::uint32_t count) {
    const Pixels picture = read_rgb(file);
    std::vector<SourcePicture> frames;
    for (std::uint32_t index = 0; index < count; ++index)
        frames.push_back(with_planes(frame_of(picture, index), is_video));
    return frames;
}

void write_png(const std::filesystem::path& file, PixelView picture) {
    std::vector<Texel> texels = decode_texels(picture);
    for (Texel& texel : texels) texel[3] = 1;
    const Pixels bytes = encode_texels(texels, picture.extent, Format::rgba8);
    const auto [width, height] = picture.extent;
    if (stbi_write_png(file.c_str(), static_cast<int>(width), static_cast<int>(height), 4, bytes.bytes.data(), 0) ==
        0) {
        throw Error(ErrorCode::io, "cannot write '" + file.string() + "'");
    }
}

}  // namespace frameloom::tools
