#include "media/image/png_key.hpp"

#include <algorithm>
#include <cstring>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace frameloom::app {

std::optional<std::uint8_t> take_shallow_grey_key(AVPacket& png) {
    constexpr std::int64_t signature_bytes = 8;
    constexpr std::int64_t framing_bytes = 12;  // a chunk's length, type and checksum
    constexpr std::int64_t key_chunk_bytes = framing_bytes + 2;
    constexpr int depth_offset = 24;
    constexpr int color_type_offset = 25;
    if (png.size <= color_type_offset || png.data[color_type_offset] != 0) return std::nullopt;
    const int depth = png.data[depth_offset];
    if (depth == 0 || depth >= 8) return std::nullopt;

    for (std::int64_t at = signature_bytes; at + key_chunk_bytes <= png.size;
         at += framing_bytes + AV_RB32(png.data + at)) {
        std::uint8_t* chunk = png.data + at;
        if (std::memcmp(chunk, "\0\0\0\2tRNS", 8) != 0) continue;
        const int white = (1 << depth) - 1;
        const auto key = static_cast<std::uint8_t>((chunk[9] & white) * 255 / white);
        std::copy(chunk + key_chunk_bytes, png.data + png.size, chunk);
        av_shrink_packet(&png, static_cast<int>(png.size - key_chunk_bytes));
        return key;
    }
    return std::nullopt;
}

Picture with_grey_key(const Picture& picture, std::uint8_t key) {
    Pixels pixels = video::to_pixels(picture);
    std::vector<std::byte>& bytes = pixels.bytes;
    for (std::size_t texel = 0; texel < bytes.size(); texel += 4) {
        if (bytes[texel] == std::byte{key}) bytes[texel + 3] = std::byte{0};
    }
    return video::to_picture(pixels, {.kind = OutputKind::data}, video::interleaved_format("rgba"));
}

}  // namespace frameloom::app
