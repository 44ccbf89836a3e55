#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "frameloom/post/runner.hpp"

#include "cli/options.hpp"
#include "media/source.hpp"

namespace frameloom::app {

// All that one frame of a chain is given.
struct FedFrame {
    std::shared_ptr<const Picture> picture;
    Moment moment;
    std::optional<Pixels> motion;  // `rg32f`, in UV
    std::optional<Pixels> depth;   // `r32f`
    FrameInfo info;

    // Views of this frame's pixels.
    [[nodiscard]] HostInputs host_inputs() const;

    // What a post stack plans with when it is given this frame.
    [[nodiscard]] ChainInputs chain_inputs() const;
};

// The input, with its motion, depth and camera kept in step.
class Feed {
public:
    // Opens every file. `color` is the chain's input mode.
    Feed(const InputOptions& options, ColorMode color, std::optional<Extent> output_size);

    // Nothing after the input's last frame. Throws `io` for a damaged file, or if another file ends before the input.
    std::optional<FedFrame> read();

    void skip(std::uint64_t count);

    // Throws `invalid_argument`, naming the option, if the plan reads "@motion" or "@depth" and there is no file for
    // it.
    void check_supplies(const Plan& plan) const;

    [[nodiscard]] const SourceInfo& info() const { return input_->info(); }

private:
    Pixels read_motion(const FedFrame& frame);
    [[nodiscard]] Matrix camera_at(std::uint64_t index) const;

    InputOptions options_;
    std::optional<Extent> output_size_;
    std::unique_ptr<FrameSource> input_;
    std::unique_ptr<FrameSource> motion_;
    std::unique_ptr<FrameSource> depth_;
    std::vector<Matrix> cameras_;
};

}  // namespace frameloom::app
