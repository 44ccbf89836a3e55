#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "media/ffmpeg.hpp"

// All that a video file holds beside its packets, as plain data that outlives the open file.

namespace frameloom::app {

// FFmpeg's common unit of time.
inline constexpr AVRational microseconds{1, AV_TIME_BASE};

struct FileTag {
    std::string key;
    std::string value;
};

using FileTags = std::vector<FileTag>;

// Containers differ in the case of their keys, so it is ignored. Null if there is no such tag.
[[nodiscard]] const FileTag* find_tag(const FileTags& tags, const std::string& key);

struct StreamContents {
    int index = 0;
    std::shared_ptr<const AVCodecParameters> parameters;
    AVRational time_base{0, 1};
    AVRational pixel_aspect{0, 1};
    int disposition = 0;
    FileTags tags;
    std::map<AVPacketSideDataType, std::vector<std::uint8_t>> side_data;
    std::vector<std::uint8_t> cover;  // The image file, if the stream is cover art.

    [[nodiscard]] AVMediaType type() const { return parameters->codec_type; }
    [[nodiscard]] AVCodecID codec() const { return parameters->codec_id; }
};

// Times are in microseconds.
struct Chapter {
    std::int64_t start = 0;
    std::int64_t end = 0;
    FileTags tags;
};

struct FileContents {
    FileTags tags;
    std::vector<Chapter> chapters;
    std::vector<StreamContents> streams;  // By index.
};

// Leaves out the tags that only tell how this very file was written, such as its encoder and its number of bytes.
[[nodiscard]] FileContents contents_of(AVFormatContext& file);

}  // namespace frameloom::app
