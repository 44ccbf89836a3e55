#pragma once

#include <string_view>

#include "media/video/video_traits.hpp"

// Notes on what an input holds and its output does not.

namespace frameloom::app {

// "the sound in stream 2", and the like.
[[nodiscard]] std::string name_of(const StreamContents& stream);

// Says nothing of a stream that only carries the file's chapters or timecode.
void note_left_out(const StreamContents& stream, std::string_view holder);

// Names the tags, chapters, covers and side data that were `given` to a muxer and are not `found` in its file.
// The picture is the first stream of both. `holder` names the kind of file.
void note_losses(const FileContents& given, const FileContents& found, std::string_view holder);

// For an output that holds nothing but pixels.
void note_all_but_pixels(const VideoTraits& input, std::string_view holder);

}  // namespace frameloom::app
