#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "frameloom/video/processor.hpp"

// What `--timings` and `--stats` report.

namespace frameloom::app {

// The mean GPU time of each pass, over the frames since the list of passes last changed.
class PassTimes {
public:
    void add_frame(std::vector<PassStatus> passes);

    [[nodiscard]] const std::vector<PassStatus>& means() const { return means_; }
    [[nodiscard]] std::uint64_t frames() const { return frames_; }

private:
    std::vector<PassStatus> means_;
    std::uint64_t frames_ = 0;
};

// What a frame passes through, in order. They work at the same time, but for `submit` and `probe`, which share a
// thread.
enum class RunStage : std::uint8_t { decode, submit, upload, render, readback, probe, encode };

// How long each stage worked, between `start` and `stop`.
class StageTimes {
public:
    void start() { start_ = Clock::now(); }
    void stop() { end_ = Clock::now(); }

    // Any thread may call this.
    template <class Work>
    void count(RunStage stage, const Work& work) {
        const Clock::time_point begin = Clock::now();
        work();
        add(stage, Clock::now() - std::max(begin, start_.load()));
    }

    void add_frame(const video::DeviceTimes& times);

    [[nodiscard]] std::string table() const;

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::array names{"decode", "submit", "upload", "render", "readback", "probe", "encode"};

    void add(RunStage stage, std::chrono::duration<double, std::milli> time);

    std::atomic<Clock::time_point> start_{Clock::time_point::max()};
    Clock::time_point end_;
    std::array<std::atomic<std::int64_t>, names.size()> busy_nanoseconds_{};
    std::uint64_t frames_ = 0;
};

struct RunTimes {
    PassTimes passes;
    PassTimes conversions;
    StageTimes stages;

    [[nodiscard]] std::string tables(std::string_view device) const;
};

}  // namespace frameloom::app
