#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frameloom/post/post_stack.hpp"
#include "frameloom/video/picture.hpp"

namespace frameloom::video {

/// All that one frame of a chain is given.
struct FrameInputs {
    Picture picture;
    std::map<std::string, PixelView, std::less<>> externals;  ///< By "@" name, such as "@motion" and "@depth".
    FrameInfo frame;                                          ///< Its `planes` and `encoding` follow from the picture.
};

/// The format in which samples of this type enter a chain of that input mode. A device that lacks `rgba16` uses
/// `rgba32f` instead.
[[nodiscard]] Format chain_format(SampleType type, ColorMode color);

/// The plan of `recipe` for such a frame, before any scaling. It needs no device, and reads no pixel.
/// Throws as `plan_chain` does, and `invalid_argument` for a format that breaks its rules.
[[nodiscard]] Plan plan_frame(const Recipe& recipe, const FrameInputs& inputs, const Values& settings = {});

/// `recipe` for a post stack that an `Uploader` feeds: it takes YUV too, and its result is scaled to `size`, or
/// without one to the frame's output size if that has any. It is then converted to the frame's output encoding, if any.
[[nodiscard]] Recipe for_pictures(const Recipe& recipe, std::optional<Extent> size = {});

/// Brings pictures from host memory into a frame's graph, and unpacks them on the device. It is for a host that keeps
/// the result there, to show it; `Processor` brings it back too. It borrows the backend, which must outlive it.
class Uploader {
public:
    /// `options` are for the passes that unpack. Its settings are not read. Throws as the constructor of `PostStack`
    /// does.
    Uploader(vulkan::Backend& backend, const PostOptions& options = {});
    ~Uploader();
    Uploader(const Uploader&) = delete;
    Uploader& operator=(const Uploader&) = delete;

    /// Declares the passes, once in a frame of the backend, and returns what a stack made with `for_pictures` takes.
    /// `color` is its recipe's input mode. Pixels are copied now, unless the picture has an owner and either lies in
    /// memory from `lend` or is already on the device; its owner is kept until the frame's slot comes round again.
    /// Throws `invalid_argument` for a picture that breaks its rules, and as `PostStack::add_to` does.
    [[nodiscard]] PostInputs add_to(vulkan::Graph& graph, const FrameInputs& inputs, ColorMode color);

    /// Memory for a decoder to write a picture into, which the device then reads where it lies. It is aligned to 64
    /// bytes and as quick to read as any. Null if none is free: more is then made in the next `add_to`, so use other
    /// memory this once. Any thread may call this, and release the result, which must go before the backend does.
    [[nodiscard]] std::shared_ptr<std::byte> lend(std::size_t bytes);

    /// The passes that unpacked the latest picture.
    [[nodiscard]] std::vector<PassStatus> status() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace frameloom::video
