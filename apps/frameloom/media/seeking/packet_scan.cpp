#include "media/seeking/packet_scan.hpp"

#include <algorithm>
#include <array>
#include <utility>

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include "frameloom/core/error.hpp"

#include "media/interrupt.hpp"
#include "media/seeking/trial_decoder.hpp"

namespace frameloom::app {
namespace {

// FFmpeg 5.1 calls FFV1 intra-only, though its frames inherit the coder's state.
bool has_only_key_frames(AVCodecID codec) {
    return codec != AV_CODEC_ID_FFV1 && (avcodec_descriptor_get(codec)->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
}

// In other codecs a frame may draw on a canvas or a palette that outlasts the key frames.
bool starts_afresh_at_key_frames(const AVCodecParameters& video) {
    constexpr std::array known{
        AV_CODEC_ID_H264, AV_CODEC_ID_HEVC,  AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4,
        AV_CODEC_ID_VP8,  AV_CODEC_ID_VP9,   AV_CODEC_ID_AV1,        AV_CODEC_ID_FFV1,       AV_CODEC_ID_PNG,
        AV_CODEC_ID_FLV1, AV_CODEC_ID_QTRLE, AV_CODEC_ID_MSMPEG4V3,  AV_CODEC_ID_WMV2,
    };
    if (video.format == AV_PIX_FMT_PAL8) return false;
    return has_only_key_frames(video.codec_id) || std::ranges::count(known, video.codec_id) > 0;
}

bool is_key_packet(const AVPacket& packet, AVCodecID codec) {
    // Its first bit says so, as the upper half of the range coder's interval.
    if (codec == AV_CODEC_ID_FFV1) return packet.size >= 2 && AV_RB16(packet.data) >= 0x7F80;
    return (packet.flags & AV_PKT_FLAG_KEY) != 0;
}

// What an edit list cuts away, and VP8's reference frames that lack the bit `show_frame`.
bool is_hidden_packet(const AVPacket& packet, AVCodecID codec) {
    if ((packet.flags & AV_PKT_FLAG_DISCARD) != 0) return true;
    return codec == AV_CODEC_ID_VP8 && packet.size > 0 && (packet.data[0] & 0x10) == 0;
}

}  // namespace

bool read_packet_of(int stream, InputFile& file, AVPacket& packet) {
    while (file.read(packet)) {
        if (packet.stream_index == stream) return true;
    }
    return false;
}

PacketScan::PacketScan(InputFile file, int stream) : file_(std::move(file)), stream_(stream) {
    const AVCodecParameters& video = *this->stream().codecpar;
    is_over_ = !starts_afresh_at_key_frames(video);
    if (video.codec_id == AV_CODEC_ID_H264) {
        parser_.reset(allocated(av_parser_init(video.codec_id)));
        parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
        parsed_codec_.reset(allocated(avcodec_alloc_context3(nullptr)));
        check(avcodec_parameters_to_context(parsed_codec_.get(), &video), file_.failure());
    }
    if (!is_over_) read_opening();
}

std::optional<FramePacket> PacketScan::next() {
    if (opening_.empty()) return listed_ > 0 ? look_up_packet() : read_packet();
    const FramePacket first = opening_.front();
    opening_.pop_front();
    return first;
}

// A stream that was cut from a longer one begins with packets that give no frame: those before its first key frame,
// and those right after it that refer to them.
void PacketScan::read_opening() {
    TrialDecoder trial(stream());
    std::vector<FramePacket> packets;
    std::optional<std::size_t> key;
    while (!key || packets.size() < *key + trial_length(stream())) {
        const std::optional<FramePacket> packet = read_packet();
        if (!packet) break;
        if (packet->ordinal == 0) listed_ = count_listed_packets();
        if (!key && packet->is_key) key = packets.size();
        // The trial has not seen the packets that an edit list hides, and needs none: the list names what is shown.
        if (packet->ordinal != packets.size() && packets.empty()) return opening_.push_back(*packet);
        packets.push_back(*packet);
        trial.add(*packet_);
    }
    std::vector<std::size_t> shown = trial.finish();
    std::ranges::sort(shown);
    const bool ends_unbroken = shown.size() > 1 && shown.back() == packets.size() - 1 &&
                               shown.back() - shown[1] == shown.size() - 2 && shown[0] != shown[1];
    if (ends_unbroken) {
        for (const std::size_t packet : shown) opening_.push_back(packets[packet]);
    } else {
        is_over_ = true;
        has_seen_all_ = false;
        listed_ = 0;
    }
}

// Video that has only key frames is large, and reading it can cost as much as decoding it.
std::uint64_t PacketScan::count_listed_packets() const {
    if (!has_only_key_frames(stream().codecpar->codec_id)) return 0;
    const std::string_view kind = file_.format().iformat->name;
    if (kind == "yuv4mpegpipe") {
        constexpr std::int64_t marker_bytes = 6;  // "FRAME\n", unless frames have parameters of their own
        const std::int64_t bytes = avio_size(file_.format().pb) - packet_->pos + marker_bytes;
        return bytes % (packet_->size + marker_bytes) == 0 ? bytes / (packet_->size + marker_bytes) : 0;
    }
    const int entries = avformat_index_get_entries_count(&stream());
    const bool lists_all = kind.starts_with("mov,") && entries > 0 && entries == stream().nb_frames;
    return lists_all && avformat_index_get_entry(&stream(), 0)->timestamp == packet_->pts ? entries : 0;
}

std::optional<FramePacket> PacketScan::look_up_packet() {
    const bool is_y4m = file_.format().iformat->name == std::string_view("yuv4mpegpipe");
    while (ordinal_ < listed_) {
        const auto ordinal = static_cast<int>(ordinal_++);
        if (is_y4m) return FramePacket{ordinal_ - 1, ordinal, ordinal, 1, true};
        const AVIndexEntry entry = *avformat_index_get_entry(&stream(), ordinal);
        if ((entry.flags & AVINDEX_DISCARD_FRAME) != 0) continue;
        const AVIndexEntry* after = avformat_index_get_entry(&stream(), ordinal + 1);
        const std::int64_t end = after != nullptr ? after->timestamp : entry.timestamp;
        return FramePacket{ordinal_ - 1, entry.timestamp, entry.timestamp, end - entry.timestamp, true};
    }
    has_seen_all_ = true;
    return std::nullopt;
}

std::optional<FramePacket> PacketScan::read_packet() {
    const AVCodecID codec = stream().codecpar->codec_id;
    try {
        while (!is_over_ && !interrupted()) {
            has_seen_all_ = !read_packet_of(stream_, file_, *packet_);
            if (has_seen_all_ || !is_one_frame()) break;
            ++ordinal_;
            if (is_hidden_packet(*packet_, codec)) continue;
            return FramePacket{ordinal_ - 1, packet_->pts, packet_->dts, packet_->duration,
                               is_key_packet(*packet_, codec)};
        }
    } catch (const Error&) {
        // Whoever decodes this far will report it.
    }
    is_over_ = true;
    return std::nullopt;
}

// H.264 may store each field in a packet of its own, and MPEG-4 has placeholders of a few bytes.
bool PacketScan::is_one_frame() {
    if (stream().codecpar->codec_id == AV_CODEC_ID_MPEG4) return packet_->size > 8;
    if (!parser_) return packet_->size > 0;
    std::uint8_t* frame = nullptr;
    int size = 0;
    av_parser_parse2(parser_.get(), parsed_codec_.get(), &frame, &size, packet_->data, packet_->size, 0, 0, 0);
    return parser_->picture_structure != AV_PICTURE_STRUCTURE_TOP_FIELD &&
           parser_->picture_structure != AV_PICTURE_STRUCTURE_BOTTOM_FIELD;
}

}  // namespace frameloom::app
