#include "media/video/muxer.hpp"

#include <algorithm>

extern "C" {
#include <libavutil/opt.h>
}

#include "frameloom/core/error.hpp"

#include "media/input_file.hpp"
#include "media/video/containers.hpp"

namespace frameloom::app {
namespace {

constexpr int pipe_buffer_bytes = 1 << 18;

// Some containers describe their streams only in their first packets.
constexpr std::size_t kept_after_header = 1 << 20;

unsigned char* pipe_buffer() {
    return static_cast<unsigned char*>(allocated(av_malloc(pipe_buffer_bytes)));
}

std::optional<FileContents> contents_in(std::string_view bytes) {
    const auto read = [](void* opaque, std::uint8_t* into, int size) {
        std::string_view& rest = *static_cast<std::string_view*>(opaque);
        const std::size_t count = rest.copy(reinterpret_cast<char*>(into), size);
        rest.remove_prefix(count);
        return count == 0 ? AVERROR_EOF : static_cast<int>(count);
    };
    const AvBytes reader(
        allocated(avio_alloc_context(pipe_buffer(), pipe_buffer_bytes, 0, &bytes, read, nullptr, nullptr)));
    AVFormatContext* format = allocated(avformat_alloc_context());
    format->pb = reader.get();
    if (avformat_open_input(&format, "", nullptr, nullptr) < 0) return std::nullopt;
    const std::unique_ptr<AVFormatContext, FreeByAddress<avformat_close_input>> opened(format);
    avformat_find_stream_info(format, nullptr);
    take_complaint();  // The bytes end in the middle of a packet.
    return contents_of(*format);
}

}  // namespace

bool is_pipe_name(const std::filesystem::path& place) {
    std::error_code unknown;
    return place == "-" || std::filesystem::is_other(place, unknown);
}

Muxer::Muxer(const AVOutputFormat& container, const std::filesystem::path& place, std::string failure)
    : place_(place), failure_(std::move(failure)), is_pipe_(is_pipe_name(place)) {
    // With the protocol spelled out, no colon in a name can choose another.
    const std::string url = place == "-" ? "pipe:1" : "file:" + place.string();
    AVFormatContext* format = nullptr;
    check(avformat_alloc_output_context2(&format, &container, nullptr, url.c_str()), failure_);
    format_.reset(format);
    format->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;  // for 10-bit y4m, and FLAC in MP4
    set_option("movflags", is_pipe_ ? "+frag_keyframe+delay_moov+write_colr" : "+faststart+write_colr");
    // Sound often begins just before zero, and avoiding that would move every frame's timestamp.
    if (is_matroska(container)) format->avoid_negative_ts = AVFMT_AVOID_NEG_TS_DISABLED;

    AVIOContext* file = nullptr;
    check(avio_open(&file, url.c_str(), AVIO_FLAG_WRITE), failure_);
    file_.reset(file);
    if (is_pipe_ && holds_tracks(container)) {
        // The bytes are const in later versions of FFmpeg.
        const auto write = [](void* muxer, auto* bytes, int size) -> int {
            return static_cast<Muxer*>(muxer)->pass_on(bytes, size);
        };
        tee_.reset(allocated(avio_alloc_context(pipe_buffer(), pipe_buffer_bytes, 1, this, nullptr, write, nullptr)));
    }
    format->pb = tee_ ? tee_.get() : file;
}

int Muxer::pass_on(const std::uint8_t* bytes, int size) try {
    if (first_bytes_.size() < bytes_to_keep_) first_bytes_.append(reinterpret_cast<const char*>(bytes), size);
    avio_write(file_.get(), bytes, size);
    avio_flush(file_.get());
    return file_->error < 0 ? file_->error : size;
} catch (const std::bad_alloc&) {
    return AVERROR(ENOMEM);  // No exception may pass through FFmpeg.
}

AVStream& Muxer::add_stream(const AVCodecParameters& parameters, AVRational time_base) {
    AVStream& stream = *allocated(avformat_new_stream(format_.get(), nullptr));
    check(avcodec_parameters_copy(stream.codecpar, &parameters), failure_);
    stream.time_base = time_base;
    return stream;
}

void Muxer::set_option(const char* key, const std::string& value) {
    if (container().priv_class != nullptr) av_opt_set(format_->priv_data, key, value.c_str(), 0);
}

void Muxer::begin() {
    check(avformat_write_header(format_.get(), nullptr), failure_);
    bytes_to_keep_ = avio_tell(format_->pb) + kept_after_header;
}

void Muxer::write(AVPacket& packet, AVRational time_base, const AVStream& stream) {
    av_packet_rescale_ts(&packet, time_base, stream.time_base);
    packet.stream_index = stream.index;
    packet.pos = -1;
    if (packet.dts != AV_NOPTS_VALUE) {
        // Times that were rounded, here or in the input, may be equal, which most containers refuse.
        const int step = (container().flags & AVFMT_TS_NONSTRICT) != 0 ? 0 : 1;
        if (const auto last = last_times_.find(stream.index); last != last_times_.end()) {
            packet.dts = std::max(packet.dts, last->second + step);
        }
        if (packet.pts != AV_NOPTS_VALUE) packet.pts = std::max(packet.pts, packet.dts);
        last_times_[stream.index] = packet.dts;
    }
    check(av_interleaved_write_frame(format_.get(), &packet), failure_);
}

void Muxer::end() {
    check(av_write_trailer(format_.get()), failure_);
    close();
}

void Muxer::close() {
    avio_flush(format_->pb);
    check(format_->pb->error, failure_);
    format_->pb = nullptr;
    check(avio_close(file_.release()), failure_);
}

std::optional<FileContents> Muxer::read_back() const try {
    if (is_pipe_) return contents_in(first_bytes_);
    InputFile file(place_);
    file.probe_streams();
    return contents_of(file.format());
} catch (const Error&) {
    return std::nullopt;
}

AvParameters parameters_of(const AVCodecContext& encoder) {
    AvParameters parameters(allocated(avcodec_parameters_alloc()));
    if (avcodec_parameters_from_context(parameters.get(), &encoder) < 0) throw std::bad_alloc();
    return parameters;
}

}  // namespace frameloom::app
