#include "media/seeking/trial_decoder.hpp"

#include <utility>

namespace frameloom::app {

std::size_t trial_length(const AVStream& stream) {
    const bool reorders = (avcodec_descriptor_get(stream.codecpar->codec_id)->props & AV_CODEC_PROP_REORDER) != 0;
    return reorders ? most_reordering + 2 : 2;
}

TrialDecoder::TrialDecoder(const AVStream& stream) : decoder_(open_decoder(stream, "cannot seek")) {}

// A decoder hands a packet's timestamp on to its frame, so a number can travel in its place.
void TrialDecoder::add(const AVPacket& packet) {
    const AvPacket numbered(allocated(av_packet_clone(&packet)));
    numbered->pts = numbered->dts = added_++;
    decode(numbered.get());
}

std::vector<std::size_t> TrialDecoder::finish() {
    decode(nullptr);
    take_complaint();
    return std::move(shown_);
}

void TrialDecoder::decode(const AVPacket* packet) {
    if (avcodec_send_packet(decoder_.get(), packet) < 0) has_failed_ = true;
    const AvFrame frame = make_frame();
    int status = 0;
    while ((status = avcodec_receive_frame(decoder_.get(), frame.get())) >= 0) {
        if (frame->pts < 0 || frame->pts >= added_) {
            has_failed_ = true;
            continue;
        }
        shown_.push_back(static_cast<std::size_t>(frame->pts));
        const bool is_predicted = frame->pict_type != AV_PICTURE_TYPE_I && frame->pict_type != AV_PICTURE_TYPE_NONE;
        if (frame->pts == 0) began_with_key_frame_ = !is_predicted && frame->decode_error_flags == 0;
    }
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) has_failed_ = true;
}

}  // namespace frameloom::app
