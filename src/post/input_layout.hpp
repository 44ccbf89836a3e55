#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/post/post_stack.hpp"

#include "steps/image_table.hpp"

namespace frameloom::post {

// Calls `visit(name, handle)` for each image that the host supplies, "@input" first.
template <class Visit>
void for_each_supplied(const PostInputs& inputs, const Visit& visit) {
    visit(chain_input, inputs.input);
    if (inputs.motion) visit("@motion", inputs.motion);
    if (inputs.depth) visit("@depth", inputs.depth);
    for (const auto& [name, handle] : inputs.externals) visit(name, handle);
}

// The part of a supplied image that has to be copied out for the chain, if any.
std::optional<TexelRect> crop_of(const vulkan::Graph& graph, const PostInputs& inputs, std::string_view name);

// All that a plan and its pipelines depend on in a frame's inputs.
struct InputLayout {
    struct Image {
        std::string name;
        vulkan::ImageDescriptor descriptor;
    };

    // The host's image for the result, as far as it decides whether the last pass can write it.
    struct Target {
        vulkan::ImageDescriptor descriptor;
        bool can_draw = true;
        bool can_store = true;

        bool operator==(const Target&) const = default;
    };

    // Throws `invalid_argument` for an image that a chain cannot sample, for motion of another size than the input, and
    // for a rectangle that does not fit.
    InputLayout(const vulkan::Graph& graph, const PostInputs& inputs);

    [[nodiscard]] bool matches(const vulkan::Graph& graph, const PostInputs& inputs) const;
    [[nodiscard]] ChainInputs chain_inputs() const;
    [[nodiscard]] std::vector<steps::SuppliedImage> supplied(const vulkan::Backend& backend) const;

    std::vector<Image> images;  // In the order of `for_each_supplied`, as the chain sees them.
    std::optional<Target> target;
    bool size_varies;
    std::optional<Extent> output_size;
    std::optional<PlaneEncoding> planes;
    std::optional<Encoding> encoding;
    std::optional<Encoding> output_encoding;
    std::vector<std::string> taps;
};

}  // namespace frameloom::post
