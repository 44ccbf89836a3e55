#pragma once

#include "frameloom/core/pixels.hpp"
#include "frameloom/post/post_stack.hpp"

#include "timing.hpp"

namespace frameloom::benchmarks {

// What every case shares.
struct Bench {
    const vulkan::Device& device;
    std::filesystem::path cache_folder;
    double round_ms = 100;
};

// RGB, and for video its 8-bit 4:2:0 planes too, which shaders that hook LUMA need.
struct ChainInput {
    Pixels rgb;
    std::optional<PlaneEncoding> planes;
    Pixels luma;
    Pixels chroma;
};

struct ChainSetup {
    Recipe recipe;
    std::optional<Extent> output_size;
    PostOptions post;
    vulkan::BackendOptions backend;
};

// A chain whose input and output stay on the device, as in a renderer or a video player.
class ResidentChain {
public:
    ResidentChain(const Bench& bench, const ChainSetup& setup, const ChainInput& input);

    // Declares, compiles and submits a frame, and does not wait for it.
    void render();
    void finish() { backend_.wait_idle(); }
    FrameTimes time();
    Pixels download();

    [[nodiscard]] const PostStack& stack() const { return stack_; }
    [[nodiscard]] std::uint64_t target_bytes() const {
        return backend_.memory().placed_bytes + stack_.persistent_bytes();
    }

private:
    vulkan::Image upload(PixelView pixels);
    Handle<vulkan::Image> begin();

    double round_ms_;
    vulkan::Backend backend_;
    PostStack stack_;
    vulkan::Graph graph_;
    vulkan::Image input_;
    std::map<std::string, vulkan::Image> planes_;
    PostInputs inputs_;
};

inline Extent chroma_size(Extent luma) {
    return {(luma.width + 1) / 2, (luma.height + 1) / 2};
}

// Seeded random colours in 0..1, opaque. Noise defeats the compression of targets.
Pixels noise_picture(Extent extent, Format format);

}  // namespace frameloom::benchmarks
