#pragma once

#include <cstdint>
#include <optional>

extern "C" {
#include <libswresample/swresample.h>
}

#include "media/video/muxer.hpp"

namespace frameloom::app {

// Encodes a sound track again, in the container's own codec, for a container that cannot hold it as it is.
class SoundConverter {
public:
    // Adds a stream to the muxer, which it borrows.
    SoundConverter(const AVStream& from, Muxer& muxer);

    // Takes the track's next packet, or null at the end.
    void write(const AVPacket* packet);

    [[nodiscard]] AVStream& stream() const { return *stream_; }

private:
    void encode_samples(bool is_end);
    void encode_frame(const AVFrame* frame);

    Muxer& muxer_;
    std::string failure_;
    AvCodec decoder_;
    AvCodec encoder_;
    AVStream* stream_;
    std::unique_ptr<SwrContext, FreeByAddress<swr_free>> resampler_;  // It also queues the samples.
    std::optional<std::int64_t> next_sample_;
};

}  // namespace frameloom::app
