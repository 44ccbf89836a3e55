#include "media/input_file.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/file_names.hpp"
#include "media/interrupt.hpp"
#include "media/video/container_check.hpp"
#include "system/platform.hpp"

namespace frameloom::app {
namespace {

constexpr int read_buffer_bytes = 1 << 16;

// A demuxer that fails this often in a row will not find its way again.
constexpr int most_failed_reads = 1000;

int read_bytes(void* source, std::uint8_t* buffer, int size) {
    return static_cast<InputBytes*>(source)->read_some(as_writable_bytes(std::span(buffer, size)));
}

std::int64_t seek_bytes(void* source, std::int64_t offset, int whence) {
    const int descriptor = static_cast<InputBytes*>(source)->descriptor();
    if (whence == AVSEEK_SIZE) {
        const std::optional<std::uint64_t> size = platform::regular_file_size(descriptor);
        return size ? static_cast<std::int64_t>(*size) : AVERROR(ESPIPE);
    }
    const std::int64_t position = platform::seek(descriptor, offset, whence & ~AVSEEK_FORCE);
    return position < 0 ? AVERROR(errno) : position;
}

// Netpbm files may hold several images. What follows the first in any other image file is not a frame.
bool may_hold_frames(const std::filesystem::path& path, std::string_view demuxer, bool is_file) {
    if (!demuxer.ends_with("_pipe")) return false;
    return !is_file || !path.has_extension() || demuxer == "ppm_pipe" || demuxer == "pgm_pipe" || demuxer == "pam_pipe";
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : has_jpeg_name_(extension_of(path) == ".jpg" || extension_of(path) == ".jpeg"),
      source_(std::make_unique<InputBytes>(path)) {
    source_->remember();
    open();
    if (may_hold_frames(path, format_->iformat->name, source_->is_seekable())) {
        is_image_stream_ = has_second_image();
        source_->rewind();
        open();
    }
    source_->stop_remembering();
}

void InputFile::open() {
    format_.reset();
    auto* buffer = static_cast<unsigned char*>(allocated(av_malloc(read_buffer_bytes)));
    bytes_.reset(allocated(avio_alloc_context(buffer, read_buffer_bytes, 0, source_.get(), read_bytes, nullptr,
                                              source_->is_seekable() ? seek_bytes : nullptr)));
    const AVInputFormat* kind = nullptr;
    int status = av_probe_input_buffer2(bytes_.get(), &kind, "", nullptr, 0, 0);
    if (status < 0 && interrupted()) throw Error(ErrorCode::io, failure() + ": interrupted");
    if (status == AVERROR_INVALIDDATA) {
        throw Error(ErrorCode::io, fmt::format("{}: it is not an image or a video of a known kind{}", failure(),
                                               source_->is_seekable() ? "" : "; describe raw frames with --raw-input"));
    }
    check(status, failure());
    AVFormatContext* format = allocated(avformat_alloc_context());
    format->pb = bytes_.get();
    format->protocol_whitelist = av_strdup("none");
    status = avformat_open_input(&format, "", kind, nullptr);  // frees the context if it fails
    format_.reset(format);
    for (const std::string_view playlist : {"hls", "dash", "concat", "sdp", "imf"}) {
        if (kind->name == playlist) throw Error(ErrorCode::io, failure() + ": it is a playlist; name a video file");
    }
    if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF) fail_damaged(take_complaint());
    check(status, failure());
}

bool InputFile::has_second_image() {
    // Only this sets up the parser that finds where an image ends in a pipe.
    if (!source_->is_seekable()) avformat_find_stream_info(format_.get(), nullptr);
    const AvPacket first = make_packet();
    const AvPacket second = make_packet();
    const bool has_two =
        av_read_frame(format_.get(), first.get()) >= 0 && av_read_frame(format_.get(), second.get()) >= 0;
    take_complaint();
    return has_two && std::min(first->size, second->size) > 2 && std::equal(first->data, first->data + 2, second->data);
}

bool InputFile::is_image() const {
    const std::string_view kind = format_->iformat->name;
    // A phone's photograph may have further pictures appended, and then looks like a stream of them.
    return (kind.ends_with("_pipe") && !is_image_stream_) || (kind == "mjpeg" && has_jpeg_name_);
}

void InputFile::probe_streams() {
    const int status = avformat_find_stream_info(format_.get(), nullptr);
    early_complaint_ = take_container_complaint();
    check(status, failure());
}

void InputFile::follow(int picture, const std::vector<int>& wanted) {
    const std::string_view kind = format_->iformat->name;
    // These work their times out from tables, so their clocks cannot jump.
    const bool has_one_clock =
        kind.starts_with("mov,") || kind == "avi" || (format_->iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
    // Whether the sound goes on tells a long gap in the picture from a new clock.
    const bool needs_sound = (format_->iformat->flags & AVFMT_TS_DISCONT) != 0;
    for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
        const bool is_needed = stream->index == picture
                                   ? !has_one_clock
                                   : needs_sound && stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        if (!is_needed && std::ranges::count(wanted, stream->index) == 0) stream->discard = AVDISCARD_ALL;
    }
    picture_ = picture;
    if (!has_one_clock) clock_.emplace(*format_, picture);
}

bool InputFile::read(AVPacket& packet) {
    const bool has_packet = read_past_damage(packet);
    if (const std::optional<std::string> damage = take_damage()) fail_damaged(*damage);
    const bool matters = picture_.value_or(packet.stream_index) == packet.stream_index;
    if (has_packet && matters && (packet.flags & AV_PKT_FLAG_CORRUPT) != 0) fail_damaged("a packet is incomplete");
    return has_packet;
}

bool InputFile::read_past_damage(AVPacket& packet) {
    av_packet_unref(&packet);
    while (!(clock_ && clock_->take(packet))) {
        if (has_ended_) {
            if (damaged_end_) damage_ = std::exchange(damaged_end_, std::nullopt);
            return false;
        }
        has_ended_ = !demux(packet);
        if (!clock_ && !has_ended_) break;
        if (clock_ && has_ended_) clock_->finish();
        if (clock_ && !has_ended_)
            clock_->put(packet, begins_transport_stream(*format_, packet, source_->descriptor()));
    }
    return true;
}

bool InputFile::demux(AVPacket& packet) {
    for (int failures = 0; failures < most_failed_reads; ++failures) {
        take_complaint();
        const int status = av_read_frame(format_.get(), &packet);
        std::string complaint = take_container_complaint();
        const bool is_cut = status < 0 || (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
        if (is_cut && interrupted() && bytes_->seekable == 0) return false;
        if (is_cut && bytes_->error < 0) check(bytes_->error, failure());
        if (status == AVERROR_EOF) {
            damaged_end_ = damage_at_end(std::move(complaint));
            return false;
        }
        if (status == AVERROR(ENOMEM) || status == AVERROR_PATCHWELCOME) check(status, failure());
        // These readers skip what they cannot parse, and only log that.
        const std::string_view kind = format_->iformat->name;
        const bool has_skipped = !complaint.empty() && (kind.starts_with("matroska") || kind == "nut");
        if (!damage_ && (status < 0 || has_skipped)) damage_ = std::move(complaint);
        if (status < 0) continue;
        end_of_packets_ = packet.pos + packet.size;
        return true;
    }
    return false;
}

std::optional<std::string> InputFile::take_damage() {
    return std::exchange(damage_, std::nullopt);
}

std::optional<std::string> InputFile::damage_at_end(std::string complaint) const {
    if (!complaint.empty()) return complaint;
    // The end of a short file is met while probing.
    if (early_complaint_.starts_with("File ended prematurely")) return early_complaint_;
    const std::string_view kind = format_->iformat->name;
    if (kind == "yuv4mpegpipe" && end_of_packets_ > 0 && avio_tell(bytes_.get()) > end_of_packets_) {
        return "its last frame is incomplete";
    }
    if (!is_cut_short(kind, source_->descriptor())) return std::nullopt;
    return kind == "nut" ? "its end is missing, or it was written without an index" : "its end is missing";
}

AvPacket InputFile::read_whole() {
    AvPacket packet = make_packet();
    check(static_cast<int>(avio_seek(bytes_.get(), 0, SEEK_SET)), failure());
    while (avio_feof(bytes_.get()) == 0) {
        const int status = av_append_packet(bytes_.get(), packet.get(), std::max(packet->size, 1 << 20));
        if (status != AVERROR_EOF) check(status, failure());
    }
    return packet;
}

void InputFile::fail_damaged(std::string_view detail) const {
    throw Error(ErrorCode::io, fmt::format("{}: the file is truncated or damaged{}", failure(),
                                           detail.empty() ? "" : fmt::format(" ({})", detail)));
}

}  // namespace frameloom::app
