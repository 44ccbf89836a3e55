#pragma once

#include "frameloom/vulkan/passes.hpp"

#include "support/chains.hpp"

namespace frameloom::test {

inline constexpr PixelView blank{{5, 3}, Format::rgba32f};

// Adds `step` to its own previous frame.
inline PassSpec counter(const std::string& name = "counter", Size size = Size::absolute({3, 3})) {
    PassSpec pass =
        glsl_pass(name, "color = texture(sourceTex, uv) + step;", "layout(push_constant) uniform P { float step; };");
    pass.size = std::move(size);
    pass.format = Format::rgba32f;
    pass.source = name;
    pass.source_previous_frame = pass.persistent = true;
    pass.push = {{"step", 1.0}};
    return pass;
}

// Appends a decimal digit to what it reads, so that a result spells which passes ran and in what order.
inline PassSpec digit(int value) {
    const std::string text = std::to_string(value);
    return glsl_pass("p" + text, "color = texture(sourceTex, uv) * 10 + " + text + ";");
}

inline float next_value(Rig& rig, PixelView input = blank) {
    return Picture(rig.run(input)).texels.back()[0];
}

// One frame as an engine makes it: a graph of its own, with a black input.
struct HostFrame {
    explicit HostFrame(vulkan::Backend& host_backend) : backend(host_backend) {
        backend.begin_frame();
        const VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
        image = backend.create_image("input", {blank.extent, blank.format}, {.usage = usage});
        input = vulkan::clear(graph, image.import_into(graph));
    }

    Handle<vulkan::Image> add(PostStack& stack) { return stack.add_to(graph, {.input = input}); }
    void submit() { backend.submit(backend.compile(graph)); }

    vulkan::Backend& backend;
    vulkan::Image image;
    vulkan::Graph graph;
    Handle<vulkan::Image> input;
};

}  // namespace frameloom::test
