#include "media/video/contents.hpp"

#include <algorithm>
#include <array>
#include <span>

extern "C" {
#include <libavutil/avstring.h>
}

#include "media/ffmpeg_versions.hpp"

namespace frameloom::app {
namespace {

// Matroska and QuickTime append a language to a key, as in "BPS-eng".
std::string without_language(const std::string& key) {
    return key.size() > 4 && key[key.size() - 4] == '-' ? key.substr(0, key.size() - 4) : key;
}

bool is_bookkeeping(const FileTag& tag) {
    constexpr std::array keys{"encoder",        "major_brand", "minor_version", "compatible_brands", "vendor_id",
                              "duration",       "bps",         "rotate",        "alpha_mode",        "number_of_frames",
                              "number_of_bytes"};
    const std::string key = without_language(tag.key);
    const auto is = [&](const char* known) { return av_strcasecmp(key.c_str(), known) == 0; };
    return std::ranges::any_of(keys, is) || key.starts_with("_STATISTICS_") || (is("language") && tag.value == "und") ||
           (is("handler_name") && tag.value.ends_with("Handler")) || (is("software") && tag.value.starts_with("Lavf"));
}

FileTags tags_in(const AVDictionary* dictionary) {
    FileTags tags;
    for (const AVDictionaryEntry* entry = nullptr;
         (entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr;) {
        FileTag tag{entry->key, entry->value};
        const AVDictionaryEntry* plain = av_dict_get(dictionary, without_language(tag.key).c_str(), nullptr, 0);
        const bool is_repeated = plain != nullptr && plain != entry && tag.value == plain->value;
        if (!tag.value.empty() && !is_repeated && !is_bookkeeping(tag)) tags.push_back(std::move(tag));
    }
    return tags;
}

StreamContents contents_of_stream(AVFormatContext& file, AVStream& stream) {
    StreamContents contents{
        .index = stream.index,
        .parameters = copy_of(*stream.codecpar),
        .time_base = stream.time_base,
        .pixel_aspect = av_guess_sample_aspect_ratio(&file, &stream, nullptr),
        .disposition = stream.disposition,
        .tags = tags_in(stream.metadata),
        .cover = {stream.attached_pic.data, stream.attached_pic.data + stream.attached_pic.size},
    };
    for (const AVPacketSideData& entry : all_side_data_of(stream)) {
        contents.side_data[entry.type] = {entry.data, entry.data + entry.size};
    }
    // FFmpeg writes a QuickTime track's title, and reads it back as its name.
    if (find_tag(contents.tags, "title") == nullptr) {
        const auto name = std::ranges::find(contents.tags, "name", &FileTag::key);
        if (name != contents.tags.end()) name->key = "title";
    }
    return contents;
}

// A broadcast's name belongs to its program. FFmpeg makes one up for a file that has none.
void add_service_tags(const AVFormatContext& file, FileTags& tags) {
    if (file.nb_programs != 1) return;
    for (FileTag& tag : tags_in(file.programs[0]->metadata)) {
        if (tag.value != "Service01" && tag.value != "FFmpeg") tags.push_back(std::move(tag));
    }
}

}  // namespace

const FileTag* find_tag(const FileTags& tags, const std::string& key) {
    const auto found = std::ranges::find_if(
        tags, [&](const FileTag& tag) { return av_strcasecmp(tag.key.c_str(), key.c_str()) == 0; });
    return found == tags.end() ? nullptr : &*found;
}

FileContents contents_of(AVFormatContext& file) {
    FileContents contents{.tags = tags_in(file.metadata)};
    add_service_tags(file, contents.tags);
    for (const AVChapter* chapter : std::span(file.chapters, file.nb_chapters)) {
        const std::int64_t start = av_rescale_q(chapter->start, chapter->time_base, microseconds);
        const std::int64_t end =
            chapter->end == AV_NOPTS_VALUE ? start : av_rescale_q(chapter->end, chapter->time_base, microseconds);
        contents.chapters.push_back({start, std::max(start, end), tags_in(chapter->metadata)});
    }
    for (AVStream* stream : std::span(file.streams, file.nb_streams)) {
        contents.streams.push_back(contents_of_stream(file, *stream));
    }
    return contents;
}

}  // namespace frameloom::app
