#include "post/input_layout.hpp"

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"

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
    if (vulkan::is_integer(descriptor.format.vk)) {
        throw Error(ErrorCode::invalid_argument,
                    concat("'", image.name, "' holds integers; a chain samples normalized and float formats"));
    }
    if (image.name == "@motion" && descriptor.extent != input) {
        throw Error(ErrorCode::invalid_argument, concat("'@motion' is ", to_string(descriptor.extent),
                                                        " but must have the input's size, ", to_string(input)));
    }
}

Shape shape_of(const vulkan::ImageDescriptor& image) {
    return {image.extent, image.format.core().value_or(Format::rgba16f), image.mips};
}

void check_rect(const vulkan::Graph& graph, const PostInputs& inputs, TexelRect rect) {
    const Extent whole = graph.descriptor(inputs.input).extent;
    if (!rect.fits(whole)) {
        throw Error(ErrorCode::invalid_argument,
                    concat("input_rect, ", to_string(rect.extent), " at ", rect.x, ", ", rect.y,
                           ", is empty or reaches beyond the input's ", to_string(whole)));
    }
    for (const Handle<vulkan::Image> other : {inputs.motion, inputs.depth}) {
        if (!other || graph.descriptor(other).extent == whole) continue;
        throw Error(ErrorCode::invalid_argument, concat("with input_rect, '", graph.info(other).name,
                                                        "' must have the input's size, ", to_string(whole)));
    }
    if (inputs.frame.planes) throw Error(ErrorCode::invalid_argument, "input_rect cannot be used with planes");
}

vulkan::ImageDescriptor seen_descriptor(const vulkan::Graph& graph, const PostInputs& inputs, std::string_view name,
                                        Handle<vulkan::Image> image) {
    vulkan::ImageDescriptor descriptor = graph.descriptor(image);
    if (const auto crop = crop_of(graph, inputs, name)) {
        descriptor.extent = crop->extent;
        descriptor.mips = 1;
    }
    return descriptor;
}

std::optional<Extent> output_size_of(const vulkan::Graph& graph, const PostInputs& inputs) {
    if (inputs.frame.output_size) return inputs.frame.output_size;
    if (!inputs.target && !inputs.input_rect) return std::nullopt;
    return graph.descriptor(inputs.target ? inputs.target : inputs.input).extent;
}

std::optional<InputLayout::Target> target_of(const vulkan::Graph& graph, const PostInputs& inputs) {
    if (!inputs.target) return std::nullopt;
    InputLayout::Target target{graph.descriptor(inputs.target)};
    const ResourceInfo& info = graph.info(inputs.target);
    if (info.kind != ResourceKind::transient) {
        const VkImageUsageFlags usage = info.object<vulkan::Image>()->usage();
        target.can_draw = usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        // A swapchain's image has no view in another format.
        target.can_store =
            (usage & VK_IMAGE_USAGE_STORAGE_BIT) && !vulkan::is_stored_through_another(target.descriptor.format.vk);
    }
    // The last pass may read it still.
    for_each_supplied(inputs, [&](std::string_view, Handle<vulkan::Image> read) {
        if (graph.info(read).id == info.id) target.can_draw = target.can_store = false;
    });
    return target;
}

}  // namespace

std::optional<TexelRect> crop_of(const vulkan::Graph& graph, const PostInputs& inputs, std::string_view name) {
    if (!inputs.input_rect || (name != chain_input && name != "@motion" && name != "@depth")) return std::nullopt;
    check_rect(graph, inputs, *inputs.input_rect);
    return inputs.input_rect->extent == graph.descriptor(inputs.input).extent ? std::nullopt : inputs.input_rect;
}

InputLayout::InputLayout(const vulkan::Graph& graph, const PostInputs& inputs)
    : target(target_of(graph, inputs)),
      size_varies(inputs.input_rect),
      output_size(output_size_of(graph, inputs)),
      planes(inputs.frame.planes),
      encoding(inputs.frame.encoding),
      output_encoding(inputs.frame.output_encoding),
      taps(inputs.taps) {
    for_each_supplied(inputs, [&](std::string_view name, Handle<vulkan::Image> handle) {
        images.push_back({std::string(name), seen_descriptor(graph, inputs, name, handle)});
    });
    for (const Image& image : images) check_supplied(image, images.front().descriptor.extent);
}

bool InputLayout::matches(const vulkan::Graph& graph, const PostInputs& inputs) const {
    bool same = target == target_of(graph, inputs) && size_varies == inputs.input_rect.has_value() &&
                output_size == output_size_of(graph, inputs) && planes == inputs.frame.planes &&
                encoding == inputs.frame.encoding && output_encoding == inputs.frame.output_encoding &&
                taps == inputs.taps;
    auto image = images.begin();
    for_each_supplied(inputs, [&](std::string_view name, Handle<vulkan::Image> handle) {
        same = same && image != images.end() && image->name == name &&
               image->descriptor == seen_descriptor(graph, inputs, name, handle);
        if (same) ++image;
    });
    return same && image == images.end();
}

ChainInputs InputLayout::chain_inputs() const {
    ChainInputs inputs{.input = shape_of(images.front().descriptor),
                       .planes = planes,
                       .output_size = output_size,
                       .encoding = encoding,
                       .output_encoding = output_encoding,
                       .input_size_varies = size_varies};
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
