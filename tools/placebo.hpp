#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "frameloom/chain/recipe.hpp"

namespace frameloom::tools {

struct PlaceboOptions {
    std::string device;  // Its whole name. By default libplacebo picks one.
    // Forces libplacebo's own upgrade of its passes to compute, which it takes only where compute queues outnumber
    // graphics queues. User shaders stay draws unless they say COMPUTE.
    bool prefer_compute = false;
    Format output_format = Format::rgba16;
};

// libplacebo's renderer on a device of its own: the reference for pixels and the peer for speed. It does nothing but
// run the shaders, with Frameloom's choice of scalers. Where libplacebo would log an error and go on, this throws.
class Placebo {
public:
    explicit Placebo(const PlaceboOptions& options = {});
    ~Placebo();
    Placebo(const Placebo&) = delete;
    Placebo& operator=(const Placebo&) = delete;

    // Starts afresh with these mpv user shaders, or with none.
    void load(std::span<const std::filesystem::path> files);
    void load_texts(std::span<const std::string> texts);
    // Whether they hook or bind a plane that RGB input lacks.
    [[nodiscard]] bool wants_planes() const;

    // Sets every PARAM of that name, after `load`. It is mpv that fills in PTS, and not libplacebo itself.
    void set_parameter(std::string_view name, double value);

    // Says what the pictures that are uploaded from now on are in, and so the output too. The default is sRGB.
    void set_encoding(const Encoding& encoding);

    // Set the picture that `render` draws, after `load`. Alpha is ignored.
    void upload(PixelView rgb);
    void upload(PixelView luma, PixelView chroma, const PlaneEncoding& encoding);

    // Submits a frame, and does not wait.
    void render(Extent output_size);
    void finish();
    [[nodiscard]] Pixels download();

    // Texel bytes of the targets that the shaders asked for in the last frame.
    [[nodiscard]] std::uint64_t target_bytes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace frameloom::tools
