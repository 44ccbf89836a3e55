#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "media/input_file.hpp"
#include "media/video/side_track.hpp"
#include "media/video/video_traits.hpp"

namespace frameloom::app {

// Carries a video's sound, subtitles, fonts and cover art over to its output. Times are in microseconds of the input.
// It reads the file by itself, in step with the frames written, so nothing queues up behind the GPU.
class SideTracks {
public:
    // Adds streams to the muxer, and a note for each that it cannot carry. It borrows both the input and the muxer.
    // What is before `start` is left out, and `start` becomes zero.
    SideTracks(const VideoTraits& input, Muxer& muxer, std::optional<std::int64_t> start);

    // The input's streams that it has added, in that order.
    [[nodiscard]] const std::vector<StreamContents>& carried() const { return carried_; }

    // Once the muxer has begun.
    void write_covers();

    void copy_until(std::int64_t time);

    // Copies what begins before `end`, or else all that is left.
    void finish(std::optional<std::int64_t> end);

private:
    bool add(const StreamContents& from);
    bool add_cover(const StreamContents& from);
    [[nodiscard]] std::unique_ptr<SideTrack> sound_track(const StreamContents& from) const;
    bool has_packet();
    void copy_packet();

    const VideoTraits& input_;
    Muxer& muxer_;
    TrackRange range_;
    std::vector<StreamContents> carried_;
    std::map<int, std::unique_ptr<SideTrack>> tracks_;  // by the input's stream index
    std::map<int, const AVStream*> covers_;             // likewise
    std::optional<InputFile> file_;                     // Until its end.
    AvPacket packet_ = make_packet();
    std::optional<std::int64_t> packet_time_;  // Set while `packet_` is read and not yet copied.
};

}  // namespace frameloom::app
