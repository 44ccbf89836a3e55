#pragma once

#include <cstdint>
#include <deque>
#include <future>

#include "cli/messages.hpp"
#include "run/chain_setup.hpp"
#include "run/destination.hpp"
#include "run/feed.hpp"
#include "run/pass_times.hpp"
#include "run/probes.hpp"

namespace frameloom::app {

// Takes frames from the feed through the GPU to the destination. While the GPU has its frames in flight, one thread
// decodes the next and another encodes the last, so memory does not grow with a video's length.
class Pipeline {
public:
    // It borrows everything. `whole` is `chain` with the destination's passes.
    Pipeline(const RunOptions& options, const LoadedChain& chain, Recipe whole, Feed& feed, Destination& destination,
             const Probes& probes);

    // Runs from `first` to the end of the range or the input, or until Ctrl-C, and completes the destination's file.
    void run(FedFrame first);

    [[nodiscard]] std::uint64_t frames_done() const { return frames_done_; }
    [[nodiscard]] const PassTimes& times() const { return times_; }
    [[nodiscard]] std::uint64_t target_bytes() const;
    [[nodiscard]] const std::string& device_name() const { return device_.summary().name; }

private:
    void run_frames(FedFrame first);
    void read_frame_after(const FedFrame& frame);
    void submit(const FedFrame& frame, bool is_last);
    void receive(Progress& progress);
    [[nodiscard]] bool is_written(const FrameTicket& frame) const;

    const RunOptions& options_;
    const LoadedChain& chain_;
    Feed& feed_;
    Destination& destination_;
    const Probes& probes_;
    std::optional<std::uint64_t> end_;  // The index after the last frame that is asked for.

    vulkan::Device device_;
    vulkan::Backend backend_;
    PostStack stack_;
    Runner runner_;

    ChainInputs planned_for_;
    std::shared_ptr<const ProbedChain> planned_;
    std::deque<FrameTicket> in_flight_;
    std::future<std::optional<FedFrame>> reading_;
    std::future<void> writing_;
    std::uint64_t frames_done_ = 0;
    PassTimes times_;
};

}  // namespace frameloom::app
