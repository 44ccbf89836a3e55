#include <algorithm>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "jobs/part_files.hpp"
#include "jobs/parts.hpp"
#include "media/color/video_color.hpp"
#include "media/interrupt.hpp"
#include "media/seeking/packet_scan.hpp"
#include "media/video/containers.hpp"
#include "media/video/raw_frames.hpp"
#include "media/video/video_file.hpp"
#include "media/video/video_format.hpp"

namespace frameloom::app {
namespace {

std::unique_ptr<FrameSource> open_original(const JoinOptions& options, const PartFile& part) {
    const PartLabel& label = part.label;
    if (options.input.empty() && label.needs_input) {
        throw Error(ErrorCode::invalid_argument,
                    "give the video that the parts were made from with -i, for its timestamps and its sound");
    }
    const SourceOptions reading{.frame_rate = label.frame_rate,
                                .on_damage = label.conceals_damage ? OnDamage::conceal : OnDamage::stop};
    if (options.input.empty()) return blank_source({1, 1}, reading);
    std::unique_ptr<FrameSource> source = open_source(options.input, reading);
    if (fingerprint_of_input(options.input) != label.job.input || !source->moment_at(label.job_end - 1)) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("cannot join: '{}' was made from another input than '{}'", part.name, options.input));
    }
    return source;
}

// By how many packets a frame may be stored after its turn.
std::uint64_t reordering_of(const std::vector<PartFile>& parts) {
    std::uint64_t most = 0;
    for (const PartFile& part : parts) {
        for (std::uint64_t packet = 0; packet < part.order.size(); ++packet) {
            most = std::max(most, packet - std::min(packet, part.order[packet]));
        }
    }
    return most;
}

// The parts' own times are rounded as their containers have it, so every packet gets those of its frame in the input.
class JoinedClock {
public:
    JoinedClock(FrameSource& source, const PartLabel& job, std::uint64_t reordering, const AVOutputFormat& container)
        : source_(source), job_(job), reordering_(reordering), counts_frames_(counts_frames(container)) {}

    [[nodiscard]] AVRational time_base() const {
        return counts_frames_ ? av_inv_q(source_.info().frame_rate) : source_.info().time_base;
    }

    [[nodiscard]] bool fits_container() const {
        return !counts_frames_ ||
               (reordering_ == 0 && keeps_rate(source_, job_.job_start, job_.job_end, source_.info().frame_rate));
    }

    // The packet at that position in the job holds that frame.
    void stamp(AVPacket& packet, std::uint64_t position, std::uint64_t frame) const {
        const std::uint64_t lag = std::min(reordering_, position - job_.job_start);
        packet.pts = time_of(frame);
        packet.duration = duration_of(frame);
        packet.dts =
            time_of(position - lag) - static_cast<std::int64_t>(reordering_ - lag) * duration_of(job_.job_start);
    }

private:
    [[nodiscard]] std::int64_t time_of(std::uint64_t frame) const {
        if (!counts_frames_) return source_.moment_at(frame)->timestamp;
        return av_rescale_q(source_.moment_at(job_.job_start)->timestamp, source_.info().time_base, time_base()) +
               static_cast<std::int64_t>(frame - job_.job_start);
    }

    [[nodiscard]] std::int64_t duration_of(std::uint64_t frame) const {
        return counts_frames_ ? 1 : source_.moment_at(frame)->duration;
    }

    FrameSource& source_;
    PartLabel job_;
    std::uint64_t reordering_;
    bool counts_frames_;
};

bool is_y4m_container(const AVOutputFormat& container) {
    return is_named(container, "yuv4mpegpipe");
}

void fit_picture(AVCodecParameters& picture, const AVOutputFormat& container, const std::string& output) {
    const bool fits = is_y4m_container(container)
                          ? picture.codec_id == AV_CODEC_ID_RAWVIDEO
                          : holds_tracks(container) && holds_picture(container, picture.codec_id);
    if (!fits) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("cannot write '{}': it cannot hold {}, and join encodes nothing again; write .mkv",
                                output, avcodec_get_name(picture.codec_id)));
    }
    if (is_y4m_container(container)) picture.codec_id = AV_CODEC_ID_WRAPPED_AVFRAME;
    // Each container has tags of its own, but they are what tells the kinds of ProRes and of raw video apart.
    if (picture.codec_id == AV_CODEC_ID_RAWVIDEO && picture.codec_tag == 0) {
        picture.codec_tag = avcodec_pix_fmt_to_codec_tag(static_cast<AVPixelFormat>(picture.format));
    } else if (av_codec_get_id(container.codec_tag, picture.codec_tag) != picture.codec_id) {
        picture.codec_tag = 0;
    }
}

void copy_part(const PartFile& part, const JoinedClock& clock, VideoFile& output) {
    InputFile file = open_part(part.name);
    const AvPacket packet = make_packet();
    for (std::uint64_t position = 0; position < part.order.size(); ++position) {
        if (interrupted()) throw Error(ErrorCode::io, "interrupted; nothing was written");
        if (!read_packet_of(0, file, *packet)) file.fail_damaged("it changed while it was read");
        clock.stamp(*packet, part.label.start() + position, part.label.start() + part.order[position]);
        if (is_y4m_container(output.muxer().container())) {
            write_y4m_packet(output.muxer(), *packet);
        } else {
            output.write(*packet);
        }
    }
}

}  // namespace

void join_command(const JoinOptions& options) {
    catch_signals();
    const std::filesystem::path name = options.output;
    const AVOutputFormat& container = container_for(name);
    const auto staging = options.output == "-" ? nullptr : std::make_unique<Staging>(options.output);
    const std::vector<PartFile> parts = read_parts(options.parts);
    const PartLabel& job = parts.front().label;
    const std::unique_ptr<FrameSource> source = open_original(options, parts.front());
    const JoinedClock clock(*source, job, reordering_of(parts), container);
    fit_picture(*parts.front().picture, container, options.output);
    if (!clock.fits_container()) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("cannot write '{}': it has no timestamps, which these frames need; write .mkv",
                                options.output));
    }

    const Moment last = *source->moment_at(job.job_end - 1);
    SourceInfo original = source->info();
    if (original.video && !job.reaches_input_end) {
        original.video->expected_end = av_rescale_q(last.timestamp + last.duration, original.time_base, microseconds);
    }
    if (original.video && original.video->transfer != AVCOL_TRC_UNSPECIFIED &&
        original.video->transfer != parts.front().picture->color_trc) {
        forget_color(*original.video);
    }
    VideoFile output(options.output, staging.get(), container, *parts.front().picture, clock.time_base(), original);
    output.begin(*source->moment_at(job.job_start));
    for (const PartFile& part : parts) copy_part(part, clock, output);
    output.finish(last.timestamp + last.duration, job.reaches_input_end);
    if (original.video && original.video->damage) {
        original.video->damage->throw_if_stopped();
        original.video->damage->warn_of_concealed();
    }
    if (staging) staging->commit();
}

}  // namespace frameloom::app
