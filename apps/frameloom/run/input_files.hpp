#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "frameloom/video/uploader.hpp"

#include "cli/options.hpp"
#include "media/source.hpp"
#include "run/textures.hpp"

namespace frameloom::app {

// All that one frame of a chain is given.
struct InputFrame {
    Picture picture;
    Moment moment;
    std::optional<Pixels> motion;  // `rg32f`, in UV
    std::optional<Pixels> depth;   // `r32f`
    Textures textures;
    FrameInfo info;
    double seconds = 0;  // From the first frame, by their timestamps, as `--start` counts.

    // Views of this frame's pixels.
    [[nodiscard]] video::FrameInputs inputs() const;

    // The width of an upright pixel over its height.
    [[nodiscard]] double pixel_aspect(const SourceInfo& source) const;
};

// The input, with its motion, depth, camera and textures kept in step.
class InputFiles {
public:
    // Opens every file. `source` is for the input itself.
    InputFiles(const InputOptions& options, const ChainOptions& chain, SourceOptions source = {});

    // Nothing after the input's last frame. Throws `io` for a damaged file, or if another file ends before the input.
    std::optional<InputFrame> read();

    void skip(std::uint64_t count);

    // As `FrameSource::moment_at`.
    std::optional<Moment> moment_at(std::uint64_t index) { return input_->moment_at(index); }

    void borrow_memory(const MemoryLender& lender) { input_->borrow_memory(lender); }

    // Throws `invalid_argument`, naming the option, if the plan reads "@motion" or "@depth" and there is no file for
    // it, or does not read a texture.
    void check_supplies(const Plan& plan) const;

    [[nodiscard]] const SourceInfo& info() const { return input_->info(); }

private:
    [[nodiscard]] std::optional<Extent> output_size_of(const InputFrame& frame) const;
    [[nodiscard]] Encoding encoding_of(const InputFrame& frame);
    [[nodiscard]] Encoding stated_encoding(const InputFrame& frame);
    Pixels read_motion(const InputFrame& frame);
    [[nodiscard]] Matrix camera_at(std::uint64_t index) const;

    InputOptions options_;
    ChainOptions chain_;
    std::unique_ptr<FrameSource> input_;
    std::unique_ptr<FrameSource> motion_;
    std::unique_ptr<FrameSource> depth_;
    TextureFiles textures_;
    std::vector<Matrix> cameras_;
    std::optional<std::int64_t> first_timestamp_;
    bool has_warned_of_color_ = false;
};

}  // namespace frameloom::app
