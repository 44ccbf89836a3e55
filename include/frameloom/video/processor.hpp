#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frameloom/video/uploader.hpp"

namespace frameloom::video {

struct ProcessorOptions {
    PostOptions post;
    std::optional<Extent> size;  ///< As for `for_pictures`.
};

/// What to bring back of a frame.
struct FrameRequest {
    /// Without one the frame only advances the chain's state. If the input has no alpha, the output's is opaque.
    std::optional<PictureFormat> output;
    std::uint32_t row_alignment = 1;  ///< The output's strides are multiples of this power of two.
    /// Passes whose output is read back as it is, and resources, which come as `PlannedResource::as_picture` says.
    std::vector<std::string> taps;
    /// Rounds the colour of integer samples by an ordered pattern, so that an area keeps the mean of its values.
    bool dither = false;
};

/// How long the device worked on a frame. It is all zeros unless the backend times passes.
struct DeviceTimes {
    double upload_ms = 0;
    double render_ms = 0;  ///< The chain with its conversions.
    double readback_ms = 0;
    std::vector<PassStatus> conversions;  ///< The passes that unpack and pack.
};

/// One frame's results, in the memory that the device wrote. Keep them for as long as they are needed, on any thread:
/// later frames use other memory meanwhile. They must go before the backend does.
struct FrameResults {
    std::optional<Picture> output;  ///< It has an owner.
    std::map<std::string, PixelView, std::less<>> taps;
    std::shared_ptr<const void> taps_owner;
    DeviceTimes times;
};

/// Runs a chain from pictures in host memory to pictures in host memory. The device unpacks, converts, scales and
/// packs, and the upload, rendering and readback of successive frames overlap.
///
/// It borrows the backend, which must outlive it, and begins and submits the backend's frames itself.
class Processor {
public:
    /// Compiles nothing yet. Throws as the constructor of `PostStack` does.
    Processor(vulkan::Backend& backend, const Recipe& recipe, ProcessorOptions options = {});
    ~Processor();
    Processor(const Processor&) = delete;
    Processor& operator=(const Processor&) = delete;

    /// Starts a frame and does not wait for it; one with new shapes is planned and compiled first.
    /// Throws `wrong_state` if `full()`, `invalid_argument` for a bad request, and as `Uploader::add_to` does.
    void submit(const FrameInputs& inputs, const FrameRequest& request);

    /// Waits for the oldest frame that was submitted and not yet received. Throws `wrong_state` if there is none.
    [[nodiscard]] FrameResults receive();

    /// Frames submitted and not yet received.
    [[nodiscard]] std::size_t pending() const;

    /// Whether as many frames are pending as the backend keeps in flight.
    [[nodiscard]] bool full() const;

    /// For settings, edits, the plan and the passes' times. A new recipe must go through `for_pictures`.
    [[nodiscard]] PostStack& stack();

    /// For `lend`.
    [[nodiscard]] Uploader& uploader();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace frameloom::video
