#include "run/frame_range.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "media/interrupt.hpp"

namespace frameloom::app {
namespace {

// The first timestamp at or after a time, counted from `origin`. A time that is rounded to a microsecond, as ffprobe
// prints it, still names its frame.
std::int64_t timestamp_at(std::chrono::microseconds time, std::int64_t origin, AVRational time_base) {
    if (time.count() == 0) return origin;
    return origin + av_rescale_q_rnd(2 * time.count() - 1, {1, 2 * AV_TIME_BASE}, time_base, AV_ROUND_UP);
}

// The count of frames, if the input ends earlier.
std::uint64_t frame_at(const Position& position, InputFiles& inputs) {
    const auto* time = std::get_if<std::chrono::microseconds>(&position);
    if (time == nullptr) return std::get<std::uint64_t>(position);
    const std::int64_t wanted =
        timestamp_at(*time, inputs.moment_at(0).value_or(Moment{}).timestamp, inputs.info().time_base);
    if (inputs.info().is_endless) return wanted;
    for (std::uint64_t index = 0;; ++index) {
        const std::optional<Moment> moment = inputs.moment_at(index);
        if (!moment || moment->timestamp >= wanted) return index;
    }
}

std::string spelled(const Position& position) {
    const auto* time = std::get_if<std::chrono::microseconds>(&position);
    if (time == nullptr) return fmt::format("frame {}", std::get<std::uint64_t>(position));
    return fmt::format("{} s", std::chrono::duration<double>(*time).count());
}

void fail_if_interrupted_early() {
    if (interrupted()) throw Error(ErrorCode::io, "interrupted before the first frame; nothing was written");
}

// Reads up to the range's first written frame, and keeps the warm-up before it.
void find_start_in_pipe(const RangeOptions& options, InputFiles& inputs, Opening& opening) {
    const std::int64_t origin = opening.frames.front().moment.timestamp;
    const std::int64_t start =
        timestamp_at(std::get<std::chrono::microseconds>(options.start), origin, inputs.info().time_base);
    while (opening.frames.back().moment.timestamp < start) {
        std::optional<InputFrame> frame = inputs.read();
        if (!frame) return opening.frames.clear();
        opening.frames.push_back(std::move(*frame));
        if (opening.frames.size() > options.warmup + 1) opening.frames.pop_front();
    }
    opening.range.first = opening.frames.front().moment.index;
    opening.range.start = opening.frames.back().moment.index;
}

void find_end(const RangeOptions& options, InputFiles& inputs, std::int64_t origin, FrameRange& range) {
    if (!options.end) {
        if (options.count || inputs.info().is_endless) range.end = range.start + options.count.value_or(1);
    } else if (const auto* time = std::get_if<std::chrono::microseconds>(&*options.end);
               time && inputs.info().is_pipe()) {
        range.end_timestamp = timestamp_at(*time, origin, inputs.info().time_base);
    } else {
        range.end = frame_at(*options.end, inputs);
        // The sound that outlasts the last frame belongs to a range that does too.
        if (time != nullptr && !inputs.moment_at(*range.end)) range.end.reset();
    }
}

}  // namespace

std::optional<std::uint64_t> stated_end(const RangeOptions& options) {
    const auto* start = std::get_if<std::uint64_t>(&options.start);
    if (start != nullptr && options.count) return *start + *options.count;
    const auto* end = options.end ? std::get_if<std::uint64_t>(&*options.end) : nullptr;
    return end != nullptr ? std::optional(*end) : std::nullopt;
}

Opening open_range(const RangeOptions& options, InputFiles& inputs, const std::string& input_name) {
    Opening opening;
    if (std::optional<InputFrame> frame = inputs.read()) {
        const std::int64_t origin = frame->moment.timestamp;
        opening.frames.push_back(std::move(*frame));
        if (inputs.info().is_pipe() && std::holds_alternative<std::chrono::microseconds>(options.start)) {
            find_start_in_pipe(options, inputs, opening);
        } else {
            move_opening(opening, frame_at(options.start, inputs), options.warmup, inputs);
        }
        find_end(options, inputs, origin, opening.range);
    }
    fail_if_interrupted_early();
    if (opening.frames.empty()) fail_to_reach(input_name, options.start);
    const FrameRange& range = opening.range;
    if ((range.end && *range.end <= range.start) ||
        (range.end_timestamp && *range.end_timestamp <= opening.frames.back().moment.timestamp)) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("'{}' has no frame from --start ({}) to --end ({}), which is not included", input_name,
                                spelled(options.start), spelled(*options.end)));
    }
    return opening;
}

void move_opening(Opening& opening, std::uint64_t start, std::uint64_t warmup, InputFiles& inputs) {
    FrameRange& range = opening.range;
    range.start = start;
    range.first = std::max(range.first, start - std::min(warmup, start));
    const std::uint64_t next = opening.frames.back().moment.index + 1;
    std::erase_if(opening.frames, [&](const InputFrame& frame) { return frame.moment.index < range.first; });
    if (!opening.frames.empty()) return;
    inputs.skip(range.first - next);
    if (interrupted()) return;
    if (std::optional<InputFrame> frame = inputs.read()) opening.frames.push_back(std::move(*frame));
}

std::uint64_t count_frames(InputFiles& inputs, std::optional<std::uint64_t> limit) {
    if (limit && inputs.moment_at(*limit - 1)) return *limit;
    std::uint64_t count = 0;
    while (inputs.moment_at(count)) ++count;
    fail_if_interrupted_early();
    return count;
}

void fail_to_reach(const std::string& input_name, const Position& start) {
    fail_if_interrupted_early();
    throw Error(ErrorCode::invalid_argument,
                fmt::format("'{}' ends before {}, which --start asks for", input_name, spelled(start)));
}

}  // namespace frameloom::app
