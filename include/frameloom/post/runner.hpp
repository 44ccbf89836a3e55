#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frameloom/core/pixels.hpp"
#include "frameloom/post/post_stack.hpp"

namespace frameloom {

/// One frame's pictures in host memory. `submit` copies them.
struct HostInputs {
    PixelView input;                                          ///< With no bytes, it is all zeros.
    std::map<std::string, PixelView, std::less<>> externals;  ///< By "@" name: "@motion", "@depth", planes.
    FrameInfo frame;
    /// Passes whose output is read back too, and resources, which come as `PlannedResource::as_picture` says.
    std::vector<std::string> taps;
    bool read_output = true;  ///< False for a frame that only advances the state.
};

/// One frame's results. They point into the runner's memory, and last until its next `submit` or `receive`.
struct HostResults {
    PixelView output;  ///< In the last pass's size and format.
    std::map<std::string, PixelView, std::less<>> taps;
};

/// Runs a post stack from host memory to host memory. Upload, rendering and readback of successive frames overlap.
/// It borrows the backend and the stack, which must outlive it, and begins and submits the backend's frames itself.
class Runner {
public:
    Runner(vulkan::Backend& backend, PostStack& stack);
    ~Runner();
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    /// Starts a frame and does not wait for it; one with new shapes is planned and compiled first.
    /// Throws `wrong_state` if `full()`, and whatever `PostStack::add_to` throws.
    void submit(const HostInputs& inputs);

    /// Waits for the oldest frame that was submitted and not yet received. Throws `wrong_state` if there is none.
    HostResults receive();

    /// Submits a frame, waits for it and returns a copy of its output. Throws `wrong_state` if frames are pending.
    Pixels run(const HostInputs& inputs);

    /// Frames submitted and not yet received.
    [[nodiscard]] std::size_t pending() const;

    /// Whether as many frames are pending as the backend keeps in flight.
    [[nodiscard]] bool full() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace frameloom
