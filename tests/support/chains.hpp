#pragma once

#include <functional>
#include <string>
#include <vector>

#include "frameloom/post/runner.hpp"

#include "support/gpu.hpp"

namespace frameloom::test {

// A picture as floats, for plain CPU versions of passes.
struct Picture {
    Extent extent;
    std::vector<Texel> texels;

    Picture(PixelView pixels);
    Picture(const Pixels& pixels) : Picture(PixelView(pixels)) {}
    Picture(Extent size, const std::function<Texel(int x, int y)>& texel_at);

    // Both clamp to the edge; `sample` is bilinear.
    [[nodiscard]] Texel at(int x, int y) const;
    [[nodiscard]] Texel sample(double u, double v) const;

    [[nodiscard]] Pixels encoded(Format format) const;
};

// Every channel random in 0..1.
Picture noise(Extent extent, unsigned seed = 1);

// The largest difference in any channel; infinite for different sizes or a NaN.
double max_difference(const Picture& a, const Picture& b);

// Over red, green and blue, with a peak of 1.
double psnr(const Picture& a, const Picture& b);

// A pass whose main() is `body`. It has `uv`, `color` and `sourceTex`, and whatever `declarations` adds.
PassSpec glsl_pass(std::string name, const std::string& body, const std::string& declarations = "");

// A chain, by default on the shared, validated device. Use it in a `GpuTest`, which fails on any finding.
struct Rig {
    explicit Rig(Recipe recipe, PostOptions options = {.stage = Stage::fragment},
                 const vulkan::BackendOptions& backend_options = {}, const vulkan::Device& device = shared_device());

    Pixels run(PixelView input) { return runner.run({.input = input}); }

    vulkan::Backend backend;
    PostStack stack;
    Runner runner;
};

}  // namespace frameloom::test
