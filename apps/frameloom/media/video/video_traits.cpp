#include "media/video/video_traits.hpp"

#include <algorithm>

#include "media/ffmpeg_versions.hpp"
#include "media/orientation.hpp"

namespace frameloom::app {
namespace {

// The stream's own value also tells which field is coded first, but a frame knows better whether it has fields.
AVFieldOrder field_order_of(const AVStream& stream, const AVFrame& first) {
    const AVFieldOrder stated = stream.codecpar->field_order;
    const AVFieldOrder shown = fields_of(first);
    if (shown == AV_FIELD_PROGRESSIVE) return has_fields(stated) ? stated : shown;
    return has_fields(stated) && is_top_first(stated) == is_top_first(shown) ? stated : shown;
}

// Both kinds of side data hold the same structs.
void add_hdr_values(const AVFrame& first, StreamContents& picture) {
    for (const auto& [in_frame, in_stream] :
         {std::pair(AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_MASTERING_DISPLAY_METADATA),
          std::pair(AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_CONTENT_LIGHT_LEVEL)}) {
        if (const AVFrameSideData* values = av_frame_get_side_data(&first, in_frame)) {
            picture.side_data.try_emplace(in_stream, values->data, values->data + values->size);
        }
    }
}

}  // namespace

VideoTraits traits_of(AVFormatContext& file, AVStream& stream, AVFrame& first) {
    const AVRational aspect = av_guess_sample_aspect_ratio(&file, &stream, &first);
    const bool is_turned = orientation_of(side_data_of(stream, AV_PKT_DATA_DISPLAYMATRIX).data()).swap_axes;
    VideoTraits traits{
        .codec = stream.codecpar->codec_id,
        .pixel_format = static_cast<AVPixelFormat>(first.format),
        .tags = tags_of(first),
        .primaries = first.color_primaries,
        .transfer = first.color_trc,
        .pixel_aspect = is_turned && aspect.num > 0 ? av_inv_q(aspect) : aspect,
        .field_order = field_order_of(stream, first),
        .stream = stream.index,
        .contents = contents_of(file),
        .start_time = start_time_of(file),
        .has_running_clock = (file.iformat->flags & AVFMT_TS_DISCONT) != 0,
    };
    add_hdr_values(first, traits.contents.streams[stream.index]);
    return traits;
}

int plays_of_gif(const AVPacket& first) {
    constexpr std::string_view extension = "NETSCAPE2.0\3\1";
    const std::string_view bytes(reinterpret_cast<const char*>(first.data), first.size);
    const std::size_t found = bytes.find(extension);
    if (found == std::string_view::npos || found + extension.size() + 2 > bytes.size()) return 1;
    const int repeats = first.data[found + extension.size()] | first.data[found + extension.size() + 1] << 8;
    return repeats == 0 ? 0 : std::min(repeats + 1, 0xFFFF);
}

const char* name_of_frame_data(AVFrameSideDataType type) {
    if (type == AV_FRAME_DATA_A53_CC) return "closed captions";
    if (type == AV_FRAME_DATA_DYNAMIC_HDR_PLUS) return "HDR10+ metadata";
    if (type == AV_FRAME_DATA_DYNAMIC_HDR_VIVID) return "HDR Vivid metadata";
    return type == AV_FRAME_DATA_DOVI_RPU_BUFFER ? "Dolby Vision metadata" : nullptr;
}

std::shared_ptr<const AVFrame> frame_data_of(const AVFrame& frame) {
    AvFrame kept;
    for (const AVFrameSideData* entry : std::span(frame.side_data, frame.nb_side_data)) {
        if (name_of_frame_data(entry->type) == nullptr) continue;
        if (!kept) kept = make_frame();
        std::copy_n(entry->data, entry->size,
                    allocated(av_frame_new_side_data(kept.get(), entry->type, entry->size))->data);
    }
    return kept;
}

}  // namespace frameloom::app
