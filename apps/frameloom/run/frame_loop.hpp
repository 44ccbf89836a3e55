#pragma once

#include <cstdint>
#include <deque>

#include "cli/messages.hpp"
#include "jobs/long_job.hpp"
#include "media/interrupt.hpp"
#include "media/ordered_work.hpp"
#include "media/sink.hpp"
#include "run/chain_setup.hpp"
#include "run/frame_range.hpp"
#include "run/output_color.hpp"
#include "run/probes.hpp"
#include "run/run_times.hpp"

namespace frameloom::app {

// The two ends of a run. They hold frames that lie in the device's memory, so they must go before it does.
struct RunEnds {
    InputFiles inputs;
    std::unique_ptr<FrameSink> sink;
    OutputColor color;
};

// Takes frames from the input through the device to the sink. One thread decodes and another encodes, each a few
// frames away from the device, so a run goes as fast as its slowest stage and its memory does not grow.
class FrameLoop {
public:
    // It borrows the options, the chain and the probes.
    FrameLoop(const RunOptions& options, const LoadedChain& chain, RunEnds ends, const Probes& probes);

    // Runs from the opening, for whose first frame the chain has that plan, to the end of the range or the input, or
    // until Ctrl-C. Then it completes the sink's file.
    void run(Opening opening, Plan plan, LongJob& job);

    // After Ctrl-C: whether the range is known to have another frame.
    [[nodiscard]] bool has_frames_left() const { return has_frames_left_; }

    // Why the input ended early, if damage did that.
    [[nodiscard]] const std::optional<std::string>& damage() const { return damage_; }

    // With the includes, once a frame has been submitted.
    [[nodiscard]] std::vector<std::filesystem::path> chain_files() { return processor_.stack().files(); }

    [[nodiscard]] std::uint64_t frames_done() const { return frames_done_; }
    [[nodiscard]] const RunTimes& times() const { return times_; }
    [[nodiscard]] std::uint64_t target_bytes();
    [[nodiscard]] const std::string& device_name() const { return device_.summary().name; }

private:
    void run_frames(LongJob& job);
    std::optional<InputFrame> next_frame();
    std::optional<InputFrame> read_in_range();
    void submit(const InputFrame& frame, bool is_last);
    void receive(Progress& progress);
    void drain(Progress& progress);
    void write(Picture result, const Moment& moment);

    const RunOptions& options_;
    const LoadedChain& chain_;
    const Probes& probes_;
    FrameRange range_;
    std::deque<InputFrame> read_already_;

    vulkan::Device device_;
    vulkan::Backend backend_;
    video::Processor processor_;
    RunEnds ends_;

    Picture planned_for_;  // Without its pixels.
    std::shared_ptr<const Plan> plan_;
    std::deque<FrameTicket> in_flight_;
    std::uint64_t next_to_read_ = 0;
    std::uint64_t frames_done_ = 0;
    bool has_frames_left_ = false;
    std::optional<std::string> damage_;
    RunTimes times_;

    std::optional<Interruption> giving_up_;  // It outlasts the threads.

    // Each belongs to its thread, which then leaves the file alone.
    bool is_reading_over_ = false;
    bool has_passed_end_time_ = false;
    bool has_writing_failed_ = false;
    OrderedWork<std::optional<InputFrame>> reading_{1};
    OrderedWork<void> writing_{1};
};

}  // namespace frameloom::app
