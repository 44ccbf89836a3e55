#include "media/video/journal.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

extern "C" {
#include <libavutil/adler32.h>
#include <libavutil/intreadwrite.h>
}

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

// The file is a run of records, the first of which holds the encoder's headers and the first moment. A record is a
// packet's pts, dts, duration, flags, number of side data and size; its bytes; the type, size and bytes of each side
// data; and the Adler-32 of all that. Numbers have 64 bits and are little-endian.

namespace frameloom::app {
namespace {

constexpr std::uint64_t space_check_bytes = std::uint64_t{16} << 20;
constexpr std::uint64_t least_free_bytes = std::uint64_t{512} << 20;

class RecordWriter {
public:
    explicit RecordWriter(std::ostream& file) : file_(file) {}

    void number(std::int64_t value) {
        std::array<std::uint8_t, 8> encoded{};
        AV_WL64(encoded.data(), value);
        bytes(encoded);
    }

    void bytes(std::span<const std::uint8_t> values) {
        checksum_ = av_adler32_update(checksum_, values.data(), values.size());
        file_.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size()));
        size_ += values.size();
    }

    // Returns the record's size.
    std::uint64_t finish() {
        number(checksum_);
        return size_;
    }

private:
    std::ostream& file_;
    std::uint32_t checksum_ = 1;
    std::uint64_t size_ = 0;
};

class RecordReader {
public:
    explicit RecordReader(std::istream& file) : file_(file) {}

    std::int64_t number() {
        std::array<std::uint8_t, 8> encoded{};
        bytes(encoded);
        return static_cast<std::int64_t>(AV_RL64(encoded.data()));
    }

    // Zero, and the record is not whole, if it is more than `most`.
    int count(std::uint64_t most) {
        const auto value = static_cast<std::uint64_t>(number());
        if (value > std::min<std::uint64_t>(most, INT_MAX / 2)) file_.setstate(std::ios::failbit);
        return file_ ? static_cast<int>(value) : 0;
    }

    void bytes(std::span<std::uint8_t> values) {
        file_.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size()));
        if (file_) checksum_ = av_adler32_update(checksum_, values.data(), values.size());
    }

    bool is_whole() {
        const std::int64_t expected = checksum_;
        return number() == expected && file_;
    }

private:
    std::istream& file_;
    std::uint32_t checksum_ = 1;
};

}  // namespace

Moment Journal::begin(const Moment& first, std::span<const std::uint8_t> headers) {
    const AvPacket opening = make_packet();
    if (!options_.earlier) {
        writing_.open(options_.file, std::ios::binary);
        check(av_new_packet(opening.get(), static_cast<int>(headers.size())), options_.failure);
        std::ranges::copy(headers, opening->data);
        opening->pts = first.timestamp;
        opening->dts = static_cast<std::int64_t>(first.index);
        opening->duration = first.duration;
        add(*opening);
        return first;
    }
    reading_.open(options_.file, std::ios::binary);
    read(*opening);
    if (!std::ranges::equal(std::span(opening->data, opening->size), headers)) {
        throw Error(ErrorCode::io, options_.failure +
                                       ": the encoder has changed since the run that was stopped; leave "
                                       "out --resume to start again");
    }
    return {
        .index = static_cast<std::uint64_t>(opening->dts), .timestamp = opening->pts, .duration = opening->duration};
}

void Journal::replay(const std::function<void(AVPacket&)>& take) {
    if (!options_.earlier) return;
    for (const AvPacket packet = make_packet(); bytes_ < options_.earlier->bytes;) {
        read(*packet);
        take(*packet);
    }
    reading_.close();
    std::filesystem::resize_file(options_.file, bytes_);
    writing_.open(options_.file, std::ios::binary | std::ios::app);
}

void Journal::add(const AVPacket& packet) {
    if (!options_.is_required && writing_.is_open() && bytes_ >= next_space_check_) {
        next_space_check_ = bytes_ + space_check_bytes;
        std::error_code unknown;
        if (std::filesystem::space(options_.file, unknown).available < least_free_bytes) give_way();
    }
    if (!options_.is_required && !writing_.is_open()) return;
    RecordWriter record(writing_);
    for (const std::int64_t number : std::initializer_list<std::int64_t>{
             packet.pts, packet.dts, packet.duration, packet.flags, packet.side_data_elems, packet.size}) {
        record.number(number);
    }
    record.bytes({packet.data, static_cast<std::size_t>(packet.size)});
    for (const AVPacketSideData& side : std::span(packet.side_data, packet.side_data_elems)) {
        record.number(side.type);
        record.number(static_cast<std::int64_t>(side.size));
        record.bytes({side.data, side.size});
    }
    bytes_ += record.finish();
    if (writing_) return;
    if (options_.is_required) check(AVERROR(errno != 0 ? errno : EIO), options_.failure);
    give_way();
}

void Journal::mark(std::uint64_t frame, std::int64_t time) {
    if (writing_.is_open()) options_.on_checkpoint(Checkpoint{frame, bytes_, time});
}

bool Journal::flush() {
    return writing_.is_open() && writing_.flush();
}

void Journal::read(AVPacket& packet) {
    constexpr int most_side_data = 64;
    const std::uint64_t most_bytes = options_.earlier->bytes;
    RecordReader record(reading_);
    const std::array numbers{record.number(), record.number(), record.number(), record.number()};
    const int side_data = record.count(most_side_data);
    av_packet_unref(&packet);
    check(av_new_packet(&packet, record.count(most_bytes)), options_.failure);
    record.bytes({packet.data, static_cast<std::size_t>(packet.size)});
    packet.pts = numbers[0];
    packet.dts = numbers[1];
    packet.duration = numbers[2];
    packet.flags = static_cast<int>(numbers[3]);
    for (int entry = 0; entry < side_data; ++entry) {
        const auto type = static_cast<AVPacketSideDataType>(record.count(AV_PKT_DATA_NB - 1));
        const std::size_t size = record.count(most_bytes);
        record.bytes({allocated(av_packet_new_side_data(&packet, type, size)), size});
    }
    if (!record.is_whole()) fail_damaged();
    bytes_ = reading_.tellg();
}

void Journal::fail_damaged() const {
    throw Error(ErrorCode::io, fmt::format("{}: '{}' is damaged; leave out --resume to start again", options_.failure,
                                           options_.file.string()));
}

void Journal::give_way() {
    options_.on_checkpoint(std::nullopt);
    writing_.close();
    std::error_code ignored;
    std::filesystem::remove(options_.file, ignored);
}

}  // namespace frameloom::app
