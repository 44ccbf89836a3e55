#include "media/video/container_check.hpp"

#include <cstdint>
#include <string>

#include <sys/stat.h>
#include <unistd.h>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace frameloom::app {
namespace {

struct FileBytes {
    int descriptor;
    std::uint64_t size;

    // Sixteen bytes, which are zero past the end.
    [[nodiscard]] std::string at(std::uint64_t position) const {
        std::string bytes(16, '\0');
        if (pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(position)) < 0) bytes.assign(16, '\0');
        return bytes;
    }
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

}  // namespace

bool is_cut_short(std::string_view demuxer, int descriptor) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    const FileBytes file{descriptor, static_cast<std::uint64_t>(status.st_size)};
    if (demuxer.starts_with("mov,")) return is_cut_mp4(file);
    if (demuxer == "avi") return is_cut_avi(file);
    if (demuxer == "mpegts") return is_cut_transport_stream(file);
    return demuxer == "nut" && is_cut_nut(file);
}

}  // namespace frameloom::app
