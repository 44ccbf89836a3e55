#pragma once

#include <optional>

#include "media/source.hpp"
#include "media/staging.hpp"
#include "media/video/side_tracks.hpp"

namespace frameloom::app {

// "cannot write 'NAME'", to begin a message with.
[[nodiscard]] std::string failure_to_write(const std::filesystem::path& name);

// A video file around packets that are already encoded: its metadata, its side tracks and its clock.
// Whatever else the source holds is named in a note.
class VideoFile {
public:
    // Without a `Staging` it goes to standard output.
    VideoFile(const std::filesystem::path& name, const Staging* staging, const AVOutputFormat& container,
              const AVCodecParameters& picture, AVRational packet_time_base, const SourceInfo& source);

    // Writes the header, given the first frame.
    void begin(const Moment& first);

    // After `begin`: the time on the source's clock that becomes zero, in the source's time base.
    [[nodiscard]] std::int64_t start() const { return start_.value_or(0); }

    // Takes the packet's contents. Its times are on the source's clock, in the packets' time base.
    void write(AVPacket& packet);

    // `end` is that of the last frame, in the source's time base. What outlasts it is kept only if the input ended.
    void finish(std::int64_t end, bool input_ended);

    [[nodiscard]] Muxer& muxer() { return muxer_; }

private:
    [[nodiscard]] std::optional<std::int64_t> choose_start(const Moment& first) const;
    [[nodiscard]] std::int64_t in_microseconds(std::int64_t time) const;
    [[nodiscard]] bool adds_chapters_last() const;
    void carry_chapters(std::optional<std::int64_t> end);
    void note_what_is_lost() const;

    SourceInfo source_;
    AVRational packet_time_base_;
    Muxer muxer_;
    AVStream& stream_;
    std::optional<std::int64_t> start_;
    std::optional<SideTracks> side_tracks_;
    std::vector<Chapter> chapters_;  // As they were written.
};

}  // namespace frameloom::app
