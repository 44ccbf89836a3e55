#include "media/video/metadata.hpp"

#include <algorithm>
#include <array>

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/timecode.h>
}

#include "media/ffmpeg_versions.hpp"
#include "media/video/containers.hpp"

namespace frameloom::app {
namespace {

void put_tags(AVDictionary*& dictionary, const FileTags& tags) {
    for (const auto& [key, value] : tags) av_dict_set(&dictionary, key.c_str(), value.c_str(), 0);
}

void move_timecode(FileTags& tags, AVRational frame_rate, std::uint64_t frames) {
    for (auto& [key, value] : tags) {
        AVTimecode timecode{};
        if (av_strcasecmp(key.c_str(), "timecode") != 0 ||
            av_timecode_init_from_string(&timecode, frame_rate, value.c_str(), nullptr) < 0) {
            continue;
        }
        std::array<char, AV_TIMECODE_STR_SIZE> text{};
        value = av_timecode_make_string(&timecode, text.data(), static_cast<int>(frames));
    }
}

}  // namespace

void add_file_tags(Muxer& muxer, const FileContents& input) {
    put_tags(muxer.format().metadata, input.tags);
    // Phones name their tags like "com.apple.quicktime.make". QuickTime has room for either those or cover art.
    const bool has_dotted_key =
        std::ranges::any_of(input.tags, [](const FileTag& tag) { return tag.key.find('.') != std::string::npos; });
    const bool has_cover =
        std::ranges::any_of(input.streams, [](const StreamContents& stream) { return !stream.cover.empty(); });
    if (has_dotted_key && !has_cover) muxer.set_option("movflags", "+use_metadata_tags");
}

void describe_conversion(AVStream& stream, const StreamContents& from) {
    stream.disposition = from.disposition;
    put_tags(stream.metadata, from.tags);
}

void describe_copy(AVStream& stream, const StreamContents& from) {
    describe_conversion(stream, from);
    stream.codecpar->codec_tag = 0;  // Each container has its own.
    for (const auto& [type, bytes] : from.side_data) set_side_data(stream, type, bytes);
}

void describe_picture(AVStream& stream, const StreamContents& from) {
    describe_conversion(stream, from);
    for (const AVPacketSideDataType type : {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
                                            AV_PKT_DATA_ICC_PROFILE, AV_PKT_DATA_SPHERICAL, AV_PKT_DATA_STEREO3D}) {
        if (const auto found = from.side_data.find(type); found != from.side_data.end()) {
            set_side_data(stream, type, found->second);
        }
    }
}

std::vector<Chapter> chapters_between(const std::vector<Chapter>& chapters, std::int64_t start,
                                      std::optional<std::int64_t> end) {
    std::vector<Chapter> kept;
    for (const Chapter& chapter : chapters) {
        if ((chapter.start < start && chapter.end <= start) || (end && chapter.start >= *end)) continue;
        kept.push_back({std::max(chapter.start, start) - start,
                        std::min(chapter.end, end.value_or(chapter.end)) - start, chapter.tags});
    }
    return kept;
}

void add_chapters(Muxer& muxer, const std::vector<Chapter>& chapters) {
    if (chapters.empty()) return;
    AVFormatContext& format = muxer.format();
    // QuickTime counts a chapter's length in 32 bits of its unit.
    const AVRational unit = is_quicktime(muxer.container()) ? AVRational{1, 1000} : microseconds;
    format.chapters = static_cast<AVChapter**>(allocated(av_calloc(chapters.size(), sizeof(void*))));
    for (const Chapter& chapter : chapters) {
        auto* added = static_cast<AVChapter*>(allocated(av_mallocz(sizeof(AVChapter))));
        format.chapters[format.nb_chapters++] = added;
        added->id = format.nb_chapters;
        added->time_base = unit;
        added->start = av_rescale_q(chapter.start, microseconds, unit);
        added->end = av_rescale_q(chapter.end, microseconds, unit);
        put_tags(added->metadata, chapter.tags);
    }
}

void move_timecodes(FileContents& contents, int picture, AVRational frame_rate, std::uint64_t frames) {
    FileTags& own = contents.streams.at(picture).tags;
    for (const StreamContents& stream : contents.streams) {
        const FileTag* timecode = find_tag(stream.tags, "timecode");
        if (timecode != nullptr && find_tag(own, "timecode") == nullptr) own.push_back(*timecode);
    }
    if (frames == 0) return;
    move_timecode(contents.tags, frame_rate, frames);
    for (StreamContents& stream : contents.streams) move_timecode(stream.tags, frame_rate, frames);
}

}  // namespace frameloom::app
