#include "media/seeking/entry_point.hpp"

#include <algorithm>

#include "frameloom/core/error.hpp"

#include "media/interrupt.hpp"
#include "media/seeking/trial_decoder.hpp"

namespace frameloom::app {
namespace {

// A stream in which this many fail is unlikely to have any that works.
constexpr int most_trials = 3;

// A container's own seek lands near the packet, and may land past it.
bool seek_to_packet(const FramePacket& wanted, int stream, InputFile& file, AVPacket& packet) {
    if ((file.format().iformat->flags & AVFMT_TS_DISCONT) != 0) return false;
    const std::int64_t time = wanted.dts != AV_NOPTS_VALUE ? wanted.dts : wanted.pts;
    if (av_seek_frame(&file.format(), stream, time, AVSEEK_FLAG_BACKWARD) < 0) return false;
    while (read_packet_of(stream, file, packet)) {
        if (packet.pts == wanted.pts) return true;
        if (packet.pts > wanted.pts && (packet.flags & AV_PKT_FLAG_KEY) != 0) break;
    }
    return false;
}

bool count_to_packet(const FramePacket& wanted, int stream, InputFile& file, AVPacket& packet) {
    for (std::uint64_t ordinal = 0; !interrupted() && read_packet_of(stream, file, packet); ++ordinal) {
        if (ordinal == wanted.ordinal) return true;
    }
    return false;
}

std::optional<EntryPoint> open_at(const KeyFrame& key, bool can_seek, int stream,
                                  const std::function<InputFile()>& open) {
    for (const auto go_to : {seek_to_packet, count_to_packet}) {
        if (go_to == seek_to_packet && !can_seek) continue;
        EntryPoint entry{.file = open()};
        if (go_to(key.packet, stream, entry.file, *entry.packets.emplace_back(make_packet()))) return entry;
    }
    return std::nullopt;
}

// In an open GOP, packets that follow the key frame's are shown before it. They count towards its index.
bool try_decoding(EntryPoint& entry, const KeyFrame& key, int stream_index) {
    const AVStream& stream = *entry.file.format().streams[stream_index];
    TrialDecoder trial(stream);
    trial.add(*entry.packets.front());
    while (entry.packets.size() < trial_length(stream)) {
        AvPacket packet = make_packet();
        if (!read_packet_of(stream_index, entry.file, *packet)) break;
        trial.add(*entry.packets.emplace_back(std::move(packet)));
    }
    const std::vector<std::size_t> shown = trial.finish();
    if (trial.has_failed() || !trial.began_with_key_frame()) return false;

    const auto key_shown = std::ranges::find(shown, 0U);
    const std::size_t later_frames = shown.end() - key_shown - 1;
    const bool can_lead = trial_length(stream) > most_reordering;
    const std::size_t leading = can_lead ? entry.packets.size() - 1 - later_frames : 0;
    entry.broken_frames = key_shown - shown.begin();
    entry.index = key.frames_before + leading;
    // A packet that gives no frame for any other reason would be counted as one of them.
    return std::all_of(key_shown + 1, shown.end(), [&](std::size_t packet) { return packet > leading; });
}

bool agrees_with(Timeline& timeline, const EntryPoint& entry) {
    if (!timeline.reach(entry.index)) return false;
    return !timeline.has_frame_times() || timeline.frames()[entry.index].timestamp == entry.packets.front()->pts;
}

}  // namespace

std::optional<EntryPoint> find_entry_point(Timeline& timeline, std::uint64_t earliest, std::uint64_t latest, int stream,
                                           const std::function<InputFile()>& open) {
    timeline.reach(latest);
    if (timeline.frames().empty()) return std::nullopt;
    latest = std::min<std::uint64_t>(latest, timeline.frames().size() - 1);
    std::size_t keys = std::ranges::upper_bound(timeline.key_frames(), latest, {}, &KeyFrame::frames_before) -
                       timeline.key_frames().begin();
    for (int trials = 0; keys > 0 && trials < most_trials; ++trials) {
        const KeyFrame key = timeline.key_frames()[--keys];
        if (key.frames_before < earliest) break;
        try {
            std::optional<EntryPoint> entry = open_at(key, timeline.has_unique_times(), stream, open);
            const bool works = entry && try_decoding(*entry, key, stream) && agrees_with(timeline, *entry);
            if (works && entry->index <= latest) return entry;
        } catch (const Error&) {
            // The damage is met again from an earlier key frame, and is then reported at its own frame.
        }
    }
    return std::nullopt;
}

}  // namespace frameloom::app
