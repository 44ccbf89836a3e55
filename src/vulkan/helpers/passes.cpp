#include "frameloom/vulkan/passes.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/helpers/copy_regions.hpp"
#include "vulkan/helpers/pass_name.hpp"
#include "vulkan/submit/clears.hpp"
#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {
namespace {

VkOffset3D far_corner(const ImageDescriptor& image, std::uint32_t mip) {
    const auto [width, height, depth] = size_of_mip(image, mip);
    return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height), static_cast<std::int32_t>(depth)};
}

void record_blit(const PassContext& context, const Image& source, std::uint32_t source_mip, const Image& target,
                 std::uint32_t target_mip) {
    const ImageDescriptor& from = source.descriptor();
    const ImageDescriptor& to = target.descriptor();
    const DeviceContext& device = Resource::of(source).context();
    const VkFormatFeatureFlags features = device.format_features(from.format.vk);
    if (!(features & VK_FORMAT_FEATURE_BLIT_SRC_BIT) ||
        !(device.format_features(to.format.vk) & VK_FORMAT_FEATURE_BLIT_DST_BIT)) {
        throw Error(ErrorCode::unsupported, concat("pass '", context.pass().name, "': the device cannot blit from ",
                                                   to_string(from.format), " to ", to_string(to.format)));
    }
    const VkImageBlit region{
        .srcSubresource = layers_of_mip(from, source_mip),
        .srcOffsets = {{}, far_corner(from, source_mip)},
        .dstSubresource = layers_of_mip(to, target_mip),
        .dstOffsets = {{}, far_corner(to, target_mip)},
    };
    const bool scales = source_mip != target_mip || from.extent != to.extent || from.depth != to.depth;
    const bool filters = is_color(from.format.vk) && (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    context.functions().vkCmdBlitImage(context.commands(), source.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                       target.handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region,
                                       scales && filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
}

Handle<Image> add_clear(Graph& graph, Handle<Image> image, const Access& value, bool is_depth) {
    const VkFormat format = graph.descriptor(image).format.vk;
    const auto refusal = [](std::string_view name, std::string_view why) {
        return Error(ErrorCode::invalid_argument, concat("cannot clear '", name, "' so: ", why));
    };
    const std::string_view name = graph.info(image).name;
    if (is_depth == is_color(format))
        throw refusal(name, is_depth ? "it has a colour format" : "it has a depth format; use clear_depth()");
    if (texel_block(format).is_compressed()) throw refusal(name, "it is compressed");
    return graph.add_pass(
        PassName("clear ", name),
        [&](PassBuilder& pass) { return pass.write(image, access::transfer_write.discarding()); },
        [value, refusal](Handle<Image> written, PassContext& context) {
            const Resource& target = Resource::of(context.get(written));
            const char* why =
                target.context().options.strict ? misfit_of_clear(value, target.blueprint().image.format.vk) : nullptr;
            if (why) throw refusal(target.name(), why);
            record_clear(context.commands(), target, value.clear_bits);
        });
}

template <class Source, class Target, class Record>
Handle<Target> add_copy(Graph& graph, std::string_view name, QueueId queue, Handle<Source> source,
                        const Access& reading, Handle<Target> target, const Access& writing, const Record& record) {
    return graph.add_pass(
        name,
        [&](PassBuilder& pass) {
            pass.set_queue(queue);
            pass.read(source, reading);
            return pass.write(target, writing);
        },
        [source, record](Handle<Target> written, PassContext& context) {
            record(context, context.get(source).handle(), context.get(written).handle());
        });
}

}  // namespace

Handle<Image> blit(Graph& graph, Handle<Image> source, Handle<Image> target) {
    const ImageDescriptor& from = graph.descriptor(source);
    const ImageDescriptor& to = graph.descriptor(target);
    const auto refusal = [&](std::string_view why) {
        return Error(ErrorCode::invalid_argument,
                     concat("cannot blit '", graph.info(source).name, "' to '", graph.info(target).name, "': ", why));
    };
    if (from.layers != to.layers || from.samples != 1 || to.samples != 1)
        throw refusal("they need as many layers, and one sample each");
    if ((!is_color(from.format.vk) || !is_color(to.format.vk)) && from.format != to.format)
        throw refusal("depth goes only to its own format");
    if ((is_integer(from.format.vk) || is_integer(to.format.vk)) &&
        numbers_of(from.format.vk) != numbers_of(to.format.vk)) {
        throw refusal("integers go only to integers of the same sign");
    }
    return graph.add_pass(
        PassName("blit to ", graph.info(target).name),
        [&](PassBuilder& pass) {
            pass.read(source, access::transfer_read.mip(0));
            return pass.write(target, access::transfer_write.mip(0).discarding());
        },
        [source](Handle<Image> written, PassContext& context) {
            record_blit(context, context.get(source), 0, context.get(written), 0);
        });
}

Handle<Image> generate_mips(Graph& graph, Handle<Image> image) {
    const std::uint32_t mips = graph.descriptor(image).mips;
    for (std::uint32_t mip = 1; mip < mips; ++mip) {
        image = graph.add_pass(
            PassName("", graph.info(image).name, concat(" mip ", mip)),
            [&](PassBuilder& pass) {
                pass.read(image, access::transfer_read.mip(mip - 1));
                return pass.write(image, access::transfer_write.mip(mip).discarding());
            },
            [mip](Handle<Image> written, PassContext& context) {
                record_blit(context, context.get(written), mip - 1, context.get(written), mip);
            });
    }
    return image;
}

Handle<Image> clear(Graph& graph, Handle<Image> image, std::array<float, 4> color) {
    return add_clear(graph, image, Access().cleared(color), false);
}

Handle<Image> clear_to_integers(Graph& graph, Handle<Image> image, std::array<std::uint32_t, 4> color) {
    return add_clear(graph, image, Access().cleared_to_integers(color), false);
}

Handle<Image> clear_depth(Graph& graph, Handle<Image> image, float depth, std::uint32_t stencil) {
    return add_clear(graph, image, Access().cleared_to_depth(depth, stencil), true);
}

Handle<Buffer> fill(Graph& graph, Handle<Buffer> buffer, std::uint32_t word, ByteRange range, QueueId queue) {
    const auto bytes = within(range, graph.descriptor(buffer).size);
    if (!bytes || bytes->offset % 4 != 0 || bytes->size % 4 != 0) {
        throw Error(ErrorCode::invalid_argument,
                    concat("cannot fill '", graph.info(buffer).name, "': the range must be whole words within it"));
    }
    return graph.add_pass(
        PassName("fill ", graph.info(buffer).name),
        [&](PassBuilder& pass) {
            pass.set_queue(queue);
            return pass.write(buffer, access::transfer_write.bytes(range.offset, range.size).discarding());
        },
        [word](Handle<Buffer> written, PassContext& context) {
            const auto [handle, offset, size] = context.binding(written);
            context.functions().vkCmdFillBuffer(context.commands(), handle, offset, size, word);
        });
}

Handle<Image> copy(Graph& graph, Handle<Buffer> source, Handle<Image> target, const CopyOptions& options) {
    const MipCopy mip(graph, target, options.mip);
    const VkBufferImageCopy region = mip.region_at(options.buffer_offset);
    const Access reading = bytes_for(graph, target, mip.bytes, source, options.buffer_offset, access::transfer_read);
    const auto record = [region](const PassContext& context, VkBuffer from, VkImage to) {
        context.functions().vkCmdCopyBufferToImage(context.commands(), from, to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                                   1, &region);
    };
    return add_copy(graph, PassName("copy to ", graph.info(target).name), options.queue, source, reading, target,
                    mip.writing(), record);
}

Handle<Buffer> copy(Graph& graph, Handle<Image> source, Handle<Buffer> target, const CopyOptions& options) {
    const MipCopy mip(graph, source, options.mip);
    const VkBufferImageCopy region = mip.region_at(options.buffer_offset);
    const Access writing = bytes_for(graph, source, mip.bytes, target, options.buffer_offset, access::transfer_write);
    const auto record = [region](const PassContext& context, VkImage from, VkBuffer to) {
        context.functions().vkCmdCopyImageToBuffer(context.commands(), from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to,
                                                   1, &region);
    };
    return add_copy(graph, PassName("copy from ", graph.info(source).name), options.queue, source,
                    access::transfer_read.mip(options.mip), target, writing, record);
}

Handle<Buffer> copy(Graph& graph, Handle<Buffer> source, Handle<Buffer> target, const CopyOptions& options) {
    const VkBufferCopy region{.dstOffset = options.buffer_offset, .size = graph.descriptor(source).size};
    const Access writing =
        bytes_for(graph, source, region.size, target, region.dstOffset, access::transfer_write.discarding());
    const auto record = [region](const PassContext& context, VkBuffer from, VkBuffer to) {
        context.functions().vkCmdCopyBuffer(context.commands(), from, to, 1, &region);
    };
    return add_copy(graph, PassName("copy to ", graph.info(target).name), options.queue, source, access::transfer_read,
                    target, writing, record);
}

Handle<Image> copy(Graph& graph, Handle<Image> source, Handle<Image> target, const CopyOptions& options) {
    const ImageDescriptor& from = graph.descriptor(source);
    const ImageDescriptor& to = graph.descriptor(target);
    if (from.extent != to.extent || from.depth != to.depth || from.layers != to.layers || from.samples != to.samples ||
        !can_be_seen_as(from.format.vk, to.format.vk) ||
        texel_block(from.format.vk).extent != texel_block(to.format.vk).extent) {
        throw Error(ErrorCode::invalid_argument,
                    concat("cannot copy '", graph.info(source).name, "' (", Image::describe(from), ") to '",
                           graph.info(target).name, "' (", Image::describe(to), "); blit() scales and converts"));
    }
    const VkImageSubresourceLayers layers{aspects_of(from.format.vk), options.mip, 0, from.layers};
    const VkImageCopy region{
        .srcSubresource = layers, .dstSubresource = layers, .extent = size_of_mip(from, options.mip)};
    const auto record = [region](const PassContext& context, VkImage read, VkImage written) {
        context.functions().vkCmdCopyImage(context.commands(), read, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, written,
                                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    };
    return add_copy(graph, PassName("copy to ", graph.info(target).name), options.queue, source,
                    access::transfer_read.mip(options.mip), target,
                    access::transfer_write.mip(options.mip).discarding(), record);
}

}  // namespace frameloom::vulkan
