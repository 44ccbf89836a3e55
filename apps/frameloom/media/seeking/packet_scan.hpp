#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "media/input_file.hpp"

namespace frameloom::app {

// A packet of a video stream that gives a frame, without its bytes.
struct FramePacket {
    std::uint64_t ordinal = 0;  // Among all the stream's packets.
    std::int64_t pts = AV_NOPTS_VALUE;
    std::int64_t dts = AV_NOPTS_VALUE;
    std::int64_t duration = 0;
    bool is_key = false;
};

// Reads past the packets of other streams. False at the end.
bool read_packet_of(int stream, InputFile& file, AVPacket& packet);

// Lists the packets that give a frame, and decodes only the first few. It stops early wherever it cannot be sure that
// each packet is one frame, and at damage.
class PacketScan {
public:
    // `file` has been probed, and not read.
    PacketScan(InputFile file, int stream);

    std::optional<FramePacket> next();

    // Whether `next` gave nothing because the file has ended.
    [[nodiscard]] bool has_seen_all() const { return has_seen_all_; }

    [[nodiscard]] bool has_moved_clock() const { return file_.has_moved_clock(); }

private:
    struct CloseParser {
        void operator()(AVCodecParserContext* parser) const { av_parser_close(parser); }
    };

    [[nodiscard]] AVStream& stream() const { return *file_.format().streams[stream_]; }
    void read_opening();
    [[nodiscard]] std::uint64_t count_listed_packets() const;
    std::optional<FramePacket> look_up_packet();
    std::optional<FramePacket> read_packet();
    bool is_one_frame();

    InputFile file_;
    int stream_;
    AvPacket packet_ = make_packet();
    AvCodec parsed_codec_;
    std::unique_ptr<AVCodecParserContext, CloseParser> parser_;
    std::deque<FramePacket> opening_;
    std::uint64_t ordinal_ = 0;
    std::uint64_t listed_ = 0;  // How many packets there are, if that is known without reading them.
    bool is_over_ = false;
    bool has_seen_all_ = false;
};

}  // namespace frameloom::app
