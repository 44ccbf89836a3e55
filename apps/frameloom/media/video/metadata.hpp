#pragma once

#include <optional>

#include "media/video/muxer.hpp"

// Puts what an input says about itself into an output whose header is yet to be written.

namespace frameloom::app {

// The file's own tags.
void add_file_tags(Muxer& muxer, const FileContents& input);

// Tags, disposition and all side data, for a stream whose packets are copied.
void describe_copy(AVStream& stream, const StreamContents& from);

// Tags and disposition, for one that is encoded again.
void describe_conversion(AVStream& stream, const StreamContents& from);

// The same with the side data that still holds for a new picture, such as its HDR values.
void describe_picture(AVStream& stream, const StreamContents& from);

// The chapters that lie between `start`, which becomes zero, and `end`, cut to these. Times are in microseconds.
[[nodiscard]] std::vector<Chapter> chapters_between(const std::vector<Chapter>& chapters, std::int64_t start,
                                                    std::optional<std::int64_t> end);

void add_chapters(Muxer& muxer, const std::vector<Chapter>& chapters);

// Makes every timecode that of a later frame, and gives it to the picture's stream if only another has one.
void move_timecodes(FileContents& contents, int picture, AVRational frame_rate, std::uint64_t frames);

}  // namespace frameloom::app
