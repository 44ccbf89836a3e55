#include "media/video/container_check.hpp"

#include <cstdint>
#include <string>

extern "C" {
#include <libavformat/avformat.h>
#include <libavutil/intreadwrite.h>
}

#include "system/platform.hpp"

namespace frameloom::app {
namespace {

struct FileBytes {
    int descriptor;
    std::uint64_t size;

    // Sixteen bytes, which are zero past the end.
    [[nodiscard]] std::string at(std::uint64_t position) const {
        std::string bytes(16, '\0');
        if (platform::read_at(descriptor, position, as_writable_bytes(std::span(bytes))) < 0) bytes.assign(16, '\0');
        return bytes;
    }

    [[nodiscard]] std::uint8_t byte_at(std::uint64_t position) const { return at(position).front(); }
};

bool is_cut_mp4(const FileBytes& file) {
    for (std::uint64_t position = 0; position < file.size;) {
        const std::string header = file.at(position);
        const std::uint64_t length = AV_RB32(header.data()) == 1 ? AV_RB64(&header[8]) : AV_RB32(header.data());
        const std::string type = header.substr(4, 4);
        // What a phone appends may be no box at all.
        if (length > file.size - position) return type == "mdat" || type == "moof" || type == "moov";
        if (length < 8) return false;  // The box runs to the end, wherever that is.
        position += length;
    }
    return false;
}

bool is_cut_avi(const FileBytes& file) {
    constexpr std::uint32_t unknown_length = 0xFFFF'FFFF;  // as written to a pipe
    for (std::uint64_t position = 0; position < file.size;) {
        const std::string header = file.at(position);
        const std::uint64_t length = AV_RL32(&header[4]);
        if (!header.starts_with("RIFF") || length == unknown_length) return false;
        // The chunk's header is left out of this sum, since some writers count it in the length.
        if (length > file.size - position) return true;
        position += 8 + length + length % 2;
    }
    return false;
}

bool is_cut_transport_stream(const FileBytes& file) {
    constexpr std::uint64_t packet_bytes = 188;
    const auto begins_packet = [&](std::uint64_t index) { return file.at(index * packet_bytes).front() == 0x47; };
    return begins_packet(0) && begins_packet(1) && begins_packet(2) && file.size % packet_bytes != 0;
}

// The last twelve bytes say how far back the index begins.
bool is_cut_nut(const FileBytes& file) {
    const std::string footer = file.at(file.size - 12);
    const std::uint64_t index_bytes = AV_RB64(footer.data());
    return index_bytes > file.size || !file.at(file.size - index_bytes).starts_with("NX");
}

std::uint64_t gif_palette_bytes(std::uint8_t flags) {
    return (flags & 0x80) != 0 ? 6U << (flags & 7) : 0;
}

// Every picture and extension ends in a run of blocks, each after its length, up to an empty one. Some writers leave
// the trailer out, so a file may end after any whole picture.
bool is_cut_gif(const FileBytes& file) {
    constexpr std::uint8_t extension = 0x21;
    constexpr std::uint8_t picture = 0x2C;
    constexpr std::uint8_t timing_of_next_picture = 0xF9;
    bool awaits_picture = false;
    std::uint64_t position = 13 + gif_palette_bytes(file.byte_at(10));
    while (position < file.size) {
        const std::uint8_t kind = file.byte_at(position);
        if (kind != extension && kind != picture) return false;
        awaits_picture = kind == extension && (awaits_picture || file.byte_at(position + 1) == timing_of_next_picture);
        position += kind == extension ? 2 : 11 + gif_palette_bytes(file.byte_at(position + 9));
        while (const std::uint8_t length = file.byte_at(position++)) position += length;
    }
    return position > file.size || awaits_picture;
}

}  // namespace

bool begins_transport_stream(const AVFormatContext& file, const AVPacket& packet, int descriptor) {
    const bool is_key_frame = (packet.flags & AV_PKT_FLAG_KEY) != 0 &&
                              file.streams[packet.stream_index]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
    if (!is_key_frame || packet.pos < 0 || file.iformat->name != std::string_view("mpegts")) return false;
    const std::string header = FileBytes{descriptor, 0}.at(packet.pos);
    return header[0] == 0x47 && (header[3] & 0x0F) == 0;
}

bool is_cut_short(std::string_view demuxer, int descriptor) {
    const std::optional<std::uint64_t> size = platform::regular_file_size(descriptor);
    if (!size) return false;
    const FileBytes file{descriptor, *size};
    if (demuxer == "gif") return is_cut_gif(file);
    if (demuxer.starts_with("mov,")) return is_cut_mp4(file);
    if (demuxer == "avi") return is_cut_avi(file);
    if (demuxer == "mpegts") return is_cut_transport_stream(file);
    return demuxer == "nut" && is_cut_nut(file);
}

}  // namespace frameloom::app
