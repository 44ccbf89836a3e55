#include "media/image/other_stills.hpp"

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/ffmpeg_versions.hpp"
#include "media/orientation.hpp"
#include "media/pictures.hpp"

namespace frameloom::app {
namespace {

AvFrame decode_whole_frame(const InputFile& file, const AVPacket& packet) {
    const AvCodec decoder = open_decoder(*file.format().streams[0], file.failure());
    // Told to be strict, the decoder of DNG refuses every tag that it does not know.
    if (decoder->codec_id != AV_CODEC_ID_TIFF) decoder->err_recognition |= AV_EF_EXPLODE | AV_EF_CRCCHECK;
    AvFrame frame = make_frame();
    int status = avcodec_send_packet(decoder.get(), &packet);
    if (status >= 0) status = avcodec_receive_frame(decoder.get(), frame.get());
    const std::string complaint = take_complaint();
    if (status == AVERROR_PATCHWELCOME) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("{}: FFmpeg cannot decode its kind ({})", file.failure(), complaint));
    }
    if (status < 0) file.fail_damaged(complaint);
    return frame;
}

Metadata metadata_of(const AVFrame& frame) {
    Metadata metadata;
    if (const AVFrameSideData* profile = av_frame_get_side_data(&frame, AV_FRAME_DATA_ICC_PROFILE)) {
        metadata.color.icc.assign(profile->data, profile->data + profile->size);
    }
    if (const auto [width, height] = frame.sample_aspect_ratio; width != height)
        metadata.resolution = {1.0 * height, 1.0 * width};
    for (AVDictionaryEntry* tag = nullptr;
         (tag = av_dict_get(frame.metadata, "", tag, AV_DICT_IGNORE_SUFFIX)) != nullptr;) {
        metadata.texts.push_back({tag->key, tag->value, true});
    }
    return metadata;
}

}  // namespace

Still decode_other_still(const InputFile& file, const AVPacket& packet) {
    AvFrame frame = decode_whole_frame(file, packet);
    const AVFrameSideData* turn = av_frame_get_side_data(frame.get(), AV_FRAME_DATA_DISPLAYMATRIX);
    Orientation orientation = orientation_of(turn != nullptr ? turn->data : nullptr);
    if (decodes_upside_down(file.format().streams[0]->codecpar->codec_id)) orientation.reverse_y = true;
    Still still{.metadata = metadata_of(*frame)};
    still.picture = picture_of(std::move(frame), YuvOn::cpu);
    still.picture.orientation = orientation;
    complete_still(still);
    return still;
}

}  // namespace frameloom::app
