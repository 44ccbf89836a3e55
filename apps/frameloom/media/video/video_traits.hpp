#pragma once

#include <cstring>
#include <filesystem>
#include <optional>

#include "media/pixel_formats.hpp"
#include "media/video/contents.hpp"

namespace frameloom::app {

class DamageLog;
class PipedPackets;

// What a video file is like, for its output to be like it.
struct VideoTraits {
    std::filesystem::path file;  // Empty for a pipe, which cannot be opened again for its sound.
    AVCodecID codec = AV_CODEC_ID_NONE;
    AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
    YuvTags tags;
    AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
    AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
    AVRational pixel_aspect{0, 1};  // Of the upright picture; 0 if it is not stated.
    AVFieldOrder field_order = AV_FIELD_PROGRESSIVE;
    bool has_own_rate = false;
    int plays = 0;  // How often an animation is shown; 0 is for ever.

    int stream = 0;         // The picture's, in `contents`.
    FileContents contents;  // The picture's side data includes the HDR values of its first frame.

    std::int64_t start_time = 0;     // Of the earliest stream, in microseconds.
    bool has_running_clock = false;  // It counts from no moment that matters, as in a broadcast.
    // In microseconds. Set where the run asks for no frame after about this time.
    std::optional<std::int64_t> expected_end;

    std::shared_ptr<PipedPackets> piped;  // A pipe's other tracks.
    std::shared_ptr<DamageLog> damage;

    [[nodiscard]] const StreamContents& picture() const { return contents.streams.at(stream); }

    // The picture's side data of a type that is one struct.
    template <class Values>
    [[nodiscard]] std::optional<Values> values(AVPacketSideDataType type) const {
        if (contents.streams.empty()) return std::nullopt;
        const auto found = picture().side_data.find(type);
        if (found == picture().side_data.end() || found->second.size() < sizeof(Values)) return std::nullopt;
        Values read{};
        std::memcpy(&read, found->second.data(), sizeof read);
        return read;
    }
};

// What the file and the first decoded frame of `stream` tell. The rest is left for the source to fill in.
[[nodiscard]] VideoTraits traits_of(AVFormatContext& file, AVStream& stream, AVFrame& first);

// Of its earliest stream, in microseconds.
[[nodiscard]] inline std::int64_t start_time_of(const AVFormatContext& file) {
    return file.start_time == AV_NOPTS_VALUE ? 0 : file.start_time;
}

// How often a GIF is to be shown, from its first packet.
[[nodiscard]] int plays_of_gif(const AVPacket& first);

// What to call side data that differs from frame to frame and that a viewer would miss. Null for any other.
[[nodiscard]] const char* name_of_frame_data(AVFrameSideDataType type);

// A frame with no pixels and just that side data, or null if there is none.
[[nodiscard]] std::shared_ptr<const AVFrame> frame_data_of(const AVFrame& frame);

}  // namespace frameloom::app
