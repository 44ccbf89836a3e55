#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "media/input_file.hpp"
#include "media/video/sound_converter.hpp"

namespace frameloom::app {

// Carries a video's sound, subtitles and fonts over to its output. Times are in microseconds of the input.
// It reads the file by itself, in step with the frames written, so nothing queues up behind the GPU.
class SideTracks {
public:
    // Adds streams to the muxer, which it borrows. What is before `start` is left out, and `start` becomes zero.
    SideTracks(const std::filesystem::path& input, Muxer& muxer, std::optional<std::int64_t> start);

    void copy_until(std::int64_t time);

    // Copies what begins before `end`, or else all that is left.
    void finish(std::optional<std::int64_t> end);

private:
    struct Track {
        AVStream* stream = nullptr;
        std::unique_ptr<SoundConverter> converter;
    };

    void add_track(AVStream& from);
    void copy_packet();
    [[nodiscard]] std::int64_t packet_time() const;

    InputFile file_;
    Muxer& muxer_;
    std::optional<std::int64_t> start_;
    std::map<int, Track> tracks_;  // by the input's stream index
    AvPacket packet_ = make_packet();
    bool has_packet_ = false;
};

}  // namespace frameloom::app
