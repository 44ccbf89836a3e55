#include "post/input_layout.hpp"

#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom::post {
namespace {

void check_supplied(const InputLayout::Image& image, Extent input) {
    const vulkan::ImageDescriptor& descriptor = image.descriptor;
    if (descriptor.layers != 1 || descriptor.depth != 1 || descriptor.samples != 1) {
        throw Error(ErrorCode::invalid_argument,
                    concat("'", image.name,
                           "' has layers, depth or several samples; a chain reads plain 2D images, "
                           "so resolve or copy it first"));
    }
    if (image.name == "@motion" && descriptor.extent != input) {
        throw Error(ErrorCode::invalid_argument, concat("'@motion' is ", to_string(descriptor.extent),
                                                        " but must have the input's size, ", to_string(input)));
    }
}

Shape shape_of(const vulkan::ImageDescriptor& image) {
    return {image.extent, image.format.core().value_or(Format::rgba16f), image.mips};
}

}  // namespace

InputLayout::InputLayout(const vulkan::Graph& graph, const PostInputs& inputs)
    : output_size(inputs.frame.output_size),
      planes(inputs.frame.planes),
      encoding(inputs.frame.encoding),
      output_encoding(inputs.frame.output_encoding),
      taps(inputs.taps) {
    for_each_supplied(inputs, [&](std::string_view name, Handle<vulkan::Image> handle) {
        images.push_back({std::string(name), graph.descriptor(handle)});
    });
    for (const Image& image : images) check_supplied(image, images.front().descriptor.extent);
}

bool InputLayout::matches(const vulkan::Graph& graph, const PostInputs& inputs) const {
    bool same = output_size == inputs.frame.output_size && planes == inputs.frame.planes &&
                encoding == inputs.frame.encoding && output_encoding == inputs.frame.output_encoding &&
                taps == inputs.taps;
    auto image = images.begin();
    for_each_supplied(inputs, [&](std::string_view name, Handle<vulkan::Image> handle) {
        same = same && image != images.end() && image->name == name && image->descriptor == graph.descriptor(handle);
        if (same) ++image;
    });
    return same && image == images.end();
}

ChainInputs InputLayout::chain_inputs() const {
    ChainInputs inputs{.input = shape_of(images.front().descriptor),
                       .planes = planes,
                       .output_size = output_size,
                       .encoding = encoding,
                       .output_encoding = output_encoding};
    // "@motion" and "@depth" are listed already, and stay without a shape so that a plan is the same with no GPU.
    for (const Image& image : std::span(images).subspan(1)) {
        inputs.externals.try_emplace(image.name, shape_of(image.descriptor));
    }
    return inputs;
}

std::vector<steps::SuppliedImage> InputLayout::supplied(const vulkan::Backend& backend) const {
    std::vector<steps::SuppliedImage> found;
    found.reserve(images.size());
    for (const auto& [name, descriptor] : images) {
        const bool can_filter =
            (backend.format_features(descriptor.format) & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0;
        found.push_back({name, {descriptor.extent, descriptor.format.core(), descriptor.mips, can_filter}});
    }
    return found;
}

}  // namespace frameloom::post
