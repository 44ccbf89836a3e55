#include "media/input_file.hpp"

#include <algorithm>
#include <cerrno>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/file_names.hpp"
#include "media/interrupt.hpp"
#include "media/video/container_check.hpp"
#include "system/platform.hpp"

namespace frameloom::app {
namespace {

constexpr int read_buffer_bytes = 1 << 16;
constexpr std::string_view y4m_format = "yuv4mpegpipe";

int descriptor_of(void* file) {
    return platform::descriptor_of(static_cast<std::FILE*>(file));
}

int read_bytes(void* file, std::uint8_t* buffer, int size) {
    while (!platform::wait_for_bytes(descriptor_of(file), std::chrono::milliseconds(100))) {
        if (interrupted()) return AVERROR_EXIT;
    }
    const std::int64_t count = platform::read_some(descriptor_of(file), as_writable_bytes(std::span(buffer, size)));
    if (count < 0) return AVERROR(errno);
    return count == 0 ? AVERROR_EOF : static_cast<int>(count);
}

std::int64_t seek_bytes(void* file, std::int64_t offset, int whence) {
    if (whence == AVSEEK_SIZE) {
        const std::optional<std::uint64_t> size = platform::regular_file_size(descriptor_of(file));
        return size ? static_cast<std::int64_t>(*size) : AVERROR(ESPIPE);
    }
    const std::int64_t position = platform::seek(descriptor_of(file), offset, whence & ~AVSEEK_FORCE);
    return position < 0 ? AVERROR(errno) : position;
}

}  // namespace

void InputFile::Close::operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
}

void InputFile::Close::operator()(AVIOContext* bytes) const {
    av_freep(&bytes->buffer);
    avio_context_free(&bytes);
}

InputFile::InputFile(const std::filesystem::path& path)
    : failure_(path == "-" ? "cannot read y4m from standard input" : fmt::format("cannot read '{}'", path.string())),
      has_jpeg_name_(extension_of(path) == ".jpg" || extension_of(path) == ".jpeg"),
      file_(path == "-" ? stdin : std::fopen(path.string().c_str(), "rb")) {
    if (!file_) check(AVERROR(errno), failure_);
    const bool seekable = path != "-" && std::filesystem::is_regular_file(path);
    auto* buffer = static_cast<unsigned char*>(allocated(av_malloc(read_buffer_bytes)));
    bytes_.reset(allocated(avio_alloc_context(buffer, read_buffer_bytes, 0, file_.get(), read_bytes, nullptr,
                                              seekable ? seek_bytes : nullptr)));

    const AVInputFormat* kind = path == "-" ? av_find_input_format(y4m_format.data()) : nullptr;
    if (kind == nullptr) {
        const int status = av_probe_input_buffer2(bytes_.get(), &kind, "", nullptr, 0, 0);
        if (status == AVERROR_INVALIDDATA) {
            throw Error(ErrorCode::io, fmt::format("{}: it is not an image or a video of a known kind", failure_));
        }
        check(status, failure_);
    }
    AVFormatContext* format = allocated(avformat_alloc_context());
    format->pb = bytes_.get();
    format->protocol_whitelist = av_strdup("none");
    const int status = avformat_open_input(&format, "", kind, nullptr);  // frees the context if it fails
    format_.reset(format);
    for (const std::string_view playlist : {"hls", "dash", "concat", "sdp", "imf"}) {
        if (kind->name == playlist) throw Error(ErrorCode::io, failure_ + ": it is a playlist; name a video file");
    }
    if (status < 0 && path == "-") {
        throw Error(ErrorCode::io,
                    failure_ + (interrupted() ? ": interrupted" : ": it does not begin with a y4m header"));
    }
    if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF) fail_damaged(take_complaint());
    check(status, failure_);
}

bool InputFile::is_image() const {
    const std::string_view kind = format_->iformat->name;
    // A phone's photograph may have further pictures appended, and then looks like a stream of them.
    return kind.ends_with("_pipe") || (kind == "mjpeg" && has_jpeg_name_);
}

void InputFile::probe_streams() {
    const int status = avformat_find_stream_info(format_.get(), nullptr);
    early_complaint_ = take_complaint();
    check(status, failure_);
}

bool InputFile::read(AVPacket& packet) {
    av_packet_unref(&packet);
    take_complaint();
    const int status = av_read_frame(format_.get(), &packet);
    const bool is_cut = status < 0 || (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (is_cut && interrupted() && bytes_->seekable == 0) return false;
    if (status == AVERROR_EOF) {
        check_end();
        return false;
    }
    if (is_cut && bytes_->error < 0) check(bytes_->error, failure_);
    if (is_cut) fail_damaged(take_complaint());
    // Matroska's reader skips what it cannot parse, and only logs that.
    if (std::string_view(format_->iformat->name).starts_with("matroska")) {
        if (const std::string complaint = take_complaint(); !complaint.empty()) fail_damaged(complaint);
    }
    end_of_packets_ = packet.pos + packet.size;
    return true;
}

void InputFile::check_end() {
    if (const std::string complaint = take_complaint(); !complaint.empty()) fail_damaged(complaint);
    // The end of a short file is met while probing.
    if (early_complaint_.starts_with("File ended prematurely")) fail_damaged(early_complaint_);
    const std::string_view kind = format_->iformat->name;
    if (kind == y4m_format && end_of_packets_ > 0 && avio_tell(bytes_.get()) > end_of_packets_) {
        fail_damaged("its last frame is incomplete");
    }
    if (is_cut_short(kind, descriptor_of(file_.get()))) fail_damaged("its end is missing");
    check(bytes_->error, failure_);
}

AvPacket InputFile::read_whole() {
    AvPacket packet = make_packet();
    check(static_cast<int>(avio_seek(bytes_.get(), 0, SEEK_SET)), failure_);
    while (avio_feof(bytes_.get()) == 0) {
        const int status = av_append_packet(bytes_.get(), packet.get(), std::max(packet->size, 1 << 20));
        if (status != AVERROR_EOF) check(status, failure_);
    }
    return packet;
}

void InputFile::fail_damaged(std::string_view detail) const {
    throw Error(ErrorCode::io, fmt::format("{}: the file is truncated or damaged{}", failure_,
                                           detail.empty() ? "" : fmt::format(" ({})", detail)));
}

}  // namespace frameloom::app
