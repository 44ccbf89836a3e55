#pragma once

#include <cstdint>
#include <vector>

#include "media/ffmpeg.hpp"

namespace frameloom::app {

// No codec shows a frame more than this many packets away from where it is stored.
inline constexpr std::size_t most_reordering = 16;

// How many packets from a key frame on tell what a decoder that begins there makes of them.
[[nodiscard]] std::size_t trial_length(const AVStream& stream);

// Finds out which packets give a frame when decoding begins with the first. Those that refer to what came before give
// none in some codecs and a broken one in others, and many containers have no timestamps to tell them by.
class TrialDecoder {
public:
    explicit TrialDecoder(const AVStream& stream);

    void add(const AVPacket& packet);

    // The packets that gave a frame, counted from 0, in the order in which their frames came.
    [[nodiscard]] std::vector<std::size_t> finish();

    [[nodiscard]] bool has_failed() const { return has_failed_; }

    // Whether the first packet's frame needs no other.
    [[nodiscard]] bool began_with_key_frame() const { return began_with_key_frame_; }

private:
    void decode(const AVPacket* packet);

    AvCodec decoder_;
    std::int64_t added_ = 0;
    std::vector<std::size_t> shown_;
    bool has_failed_ = false;
    bool began_with_key_frame_ = false;
};

}  // namespace frameloom::app
