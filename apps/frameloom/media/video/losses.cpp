#include "media/video/losses.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/messages.hpp"
#include "media/ffmpeg_versions.hpp"

namespace frameloom::app {
namespace {

using Losses = std::vector<std::string>;

bool is_same_kind(const StreamContents& a, const StreamContents& b) {
    return a.type() == b.type() && a.cover.empty() == b.cover.empty();
}

std::ptrdiff_t count_alike(std::span<const StreamContents> streams, const StreamContents& stream) {
    return std::ranges::count_if(streams, [&](const StreamContents& other) { return is_same_kind(stream, other); });
}

// Containers move whole kinds of stream about, but keep the order within each.
const StreamContents* counterpart(const FileContents& given, std::size_t position, const FileContents& found) {
    const StreamContents& stream = given.streams[position];
    std::ptrdiff_t earlier = count_alike(std::span(given.streams).first(position), stream);
    for (const StreamContents& candidate : found.streams) {
        if (is_same_kind(stream, candidate) && earlier-- == 0) return &candidate;
    }
    return nullptr;
}

// These two may move between the file and its streams.
bool is_elsewhere(const FileTag& tag, const FileContents& found) {
    if (find_tag({{"timecode", ""}, {"creation_time", ""}}, tag.key) == nullptr) return false;
    return find_tag(found.tags, tag.key) != nullptr || find_tag(found.streams.front().tags, tag.key) != nullptr;
}

Losses lost_tags(const FileTags& given, const FileTags& kept, const FileContents& found) {
    Losses lost;
    for (const FileTag& tag : given) {
        if (find_tag(kept, tag.key) == nullptr && !is_elsewhere(tag, found)) lost.push_back("the tag " + tag.key);
    }
    return lost;
}

void add_lost_dispositions(int lost_bits, Losses& lost) {
    for (int bit = 1; bit <= AV_DISPOSITION_STILL_IMAGE; bit <<= 1) {
        const char* name = av_disposition_to_string(lost_bits & bit);
        if (name != nullptr) lost.push_back(fmt::format("the disposition {}", name));
    }
}

// Which is what any sound is taken for.
bool is_main_service(const std::vector<std::uint8_t>& service_type) {
    return std::ranges::all_of(service_type, [](std::uint8_t byte) { return byte == AV_AUDIO_SERVICE_TYPE_MAIN; });
}

void add_lost_side_data(const StreamContents& given, const StreamContents& kept, Losses& lost) {
    for (const auto& [type, bytes] : given.side_data) {
        // A rotation is applied to the pixels, and the next two describe the input's packets.
        const bool is_obsolete = type == AV_PKT_DATA_DISPLAYMATRIX || type == AV_PKT_DATA_CPB_PROPERTIES ||
                                 type == AV_PKT_DATA_PALETTE ||
                                 (type == AV_PKT_DATA_AUDIO_SERVICE_TYPE && is_main_service(bytes));
        const bool is_hdr = type == AV_PKT_DATA_MASTERING_DISPLAY_METADATA || type == AV_PKT_DATA_CONTENT_LIGHT_LEVEL;
        const char* name = av_packet_side_data_name(type);
        if (is_obsolete || (is_hdr && kept.codec() == AV_CODEC_ID_HEVC) || kept.side_data.contains(type)) continue;
        // x264 writes these into its packets as x265 does, but few readers look for them there.
        lost.push_back(fmt::format("the {}side data '{}'{}", is_hdr ? "HDR " : "", name != nullptr ? name : "unknown",
                                   is_hdr && kept.codec() == AV_CODEC_ID_H264 ? " (but for x264's own copy)" : ""));
    }
}

void add_lost_geometry(const StreamContents& given, const StreamContents& kept, Losses& lost) {
    const auto width_of = [](AVRational aspect) { return aspect.num > 0 ? av_q2d(aspect) : 1.0; };
    if (std::abs(width_of(given.pixel_aspect) / width_of(kept.pixel_aspect) - 1) > 0.01) {
        lost.push_back(fmt::format("the pixel aspect ratio {}:{}", given.pixel_aspect.num, given.pixel_aspect.den));
    }
    if (has_fields(given.parameters->field_order) && !has_fields(kept.parameters->field_order)) {
        lost.emplace_back("the field order");
    }
}

Losses lost_of_stream(const FileContents& given, const StreamContents& stream, const StreamContents& kept,
                      const FileContents& found) {
    FileTags tags = stream.tags;
    // These only wrap a cover as an attachment.
    if (!stream.cover.empty()) {
        std::erase_if(tags, [](const FileTag& tag) { return tag.key == "filename" || tag.key == "mimetype"; });
    }
    Losses lost = lost_tags(tags, kept.tags, found);
    // To be the default means nothing for the only sound or picture.
    const bool is_only = stream.type() != AVMEDIA_TYPE_SUBTITLE && count_alike(given.streams, stream) == 1;
    add_lost_dispositions(stream.disposition & ~kept.disposition & ~(is_only ? AV_DISPOSITION_DEFAULT : 0), lost);
    add_lost_side_data(stream, kept, lost);
    if (&stream == &given.streams.front()) add_lost_geometry(stream, kept, lost);
    return lost;
}

Losses lost_of_file(const FileContents& given, const FileContents& found) {
    Losses lost = lost_tags(given.tags, found.tags, found);
    if (found.chapters.size() < given.chapters.size()) {
        lost.emplace_back("the chapters");
        return lost;
    }
    for (std::size_t index = 0; index < given.chapters.size(); ++index) {
        for (std::string& tag : lost_tags(given.chapters[index].tags, found.chapters[index].tags, found)) {
            tag += " of the chapters";
            if (std::ranges::count(lost, tag) == 0) lost.push_back(std::move(tag));
        }
    }
    return lost;
}

void note_list(const Losses& lost, std::string_view owner, std::string_view holder) {
    if (lost.empty()) return;
    print_note(fmt::format("left out of {} what {} cannot hold: {}", owner, holder, fmt::join(lost, ", ")));
}

}  // namespace

std::string name_of(const StreamContents& stream) {
    const char* kind = !stream.cover.empty()                      ? "cover art"
                       : stream.type() == AVMEDIA_TYPE_VIDEO      ? "video"
                       : stream.type() == AVMEDIA_TYPE_AUDIO      ? "sound"
                       : stream.type() == AVMEDIA_TYPE_SUBTITLE   ? "subtitles"
                       : stream.type() == AVMEDIA_TYPE_ATTACHMENT ? "attachment"
                                                                  : "data";
    return fmt::format("the {} in stream {}", kind, stream.index);
}

void note_left_out(const StreamContents& stream, std::string_view holder) {
    const std::uint32_t code = stream.parameters->codec_tag;
    const bool is_carrier =
        stream.type() == AVMEDIA_TYPE_DATA && (code == MKTAG('t', 'm', 'c', 'd') || code == MKTAG('t', 'e', 'x', 't') ||
                                               stream.codec() == AV_CODEC_ID_DVD_NAV);
    if (is_carrier) return;
    std::string reason = fmt::format("{} cannot hold {}", holder,
                                     stream.codec() == AV_CODEC_ID_NONE ? "it" : avcodec_get_name(stream.codec()));
    if (stream.type() == AVMEDIA_TYPE_VIDEO && stream.cover.empty()) reason = "only the main video is run";
    if (stream.type() == AVMEDIA_TYPE_DATA || stream.type() == AVMEDIA_TYPE_UNKNOWN) reason = "data is not copied";
    print_note(fmt::format("left out {}: {}", name_of(stream), reason));
}

void note_losses(const FileContents& given, const FileContents& found, std::string_view holder) {
    note_list(lost_of_file(given, found), "the file", holder);
    for (std::size_t position = 0; position < given.streams.size(); ++position) {
        const StreamContents& stream = given.streams[position];
        if (const StreamContents* kept = counterpart(given, position, found)) {
            note_list(lost_of_stream(given, stream, *kept, found), name_of(stream), holder);
        } else {
            note_left_out(stream, holder);
        }
    }
}

void note_all_but_pixels(const VideoTraits& input, std::string_view holder) {
    if (input.contents.streams.empty()) return;
    FileContents given = input.contents;
    std::rotate(given.streams.begin(), given.streams.begin() + input.stream, given.streams.begin() + input.stream + 1);
    AvParameters bare(allocated(avcodec_parameters_alloc()));
    bare->codec_type = AVMEDIA_TYPE_VIDEO;
    note_losses(given, {.streams = {{.parameters = std::move(bare)}}}, holder);
}

}  // namespace frameloom::app
