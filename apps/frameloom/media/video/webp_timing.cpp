#include "media/video/webp_timing.hpp"

#include <algorithm>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace frameloom::app {

void set_webp_length(AVPacket& file, std::int64_t milliseconds) {
    constexpr std::int64_t file_header = 12;
    constexpr std::int64_t duration_offset = 20;  // in a frame's chunk
    if (av_packet_make_writable(&file) < 0) throw std::bad_alloc();
    std::uint8_t* last = nullptr;
    for (std::int64_t chunk = file_header; chunk + duration_offset + 3 <= file.size;) {
        std::uint8_t* bytes = file.data + chunk;
        if (AV_RL32(bytes) == MKTAG('A', 'N', 'M', 'F')) {
            if (last != nullptr) milliseconds -= AV_RL24(last);
            last = bytes + duration_offset;
        }
        const std::int64_t size = AV_RL32(bytes + 4);
        chunk += 8 + size + size % 2;
    }
    const auto duration = static_cast<std::uint32_t>(std::clamp<std::int64_t>(milliseconds, 1, 0xFFFFFF));
    if (last != nullptr) AV_WL24(last, duration);
}

}  // namespace frameloom::app
