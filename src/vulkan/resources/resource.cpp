#include "vulkan/resources/resource.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {
namespace {

VkImageViewType natural_view_type(const ImageDescriptor& image, Range layers) {
    if (image.depth > 1) return VK_IMAGE_VIEW_TYPE_3D;
    if (image.cube && layers.count == 6) return VK_IMAGE_VIEW_TYPE_CUBE;
    if (image.cube && layers.count % 6 == 0) return VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    return layers.count > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

}  // namespace

Resource::Resource(const DeviceContext& context, std::string_view name, const Blueprint& blueprint)
    : context_(context), name_(name), blueprint_(blueprint) {}

void Resource::create_in(const DeviceMemory& memory, VkDeviceSize offset) {
    const Allocation& place = memory.allocation();
    if (blueprint_.is_image) {
        own_image_ = make_image(context_, blueprint_, name_);
        check(context_.vk.vkBindImageMemory(context_.device, own_image_.get(), place.memory, place.offset + offset),
              "bind an image's memory");
    } else {
        own_buffer_ = make_buffer(context_, blueprint_, name_);
        check(context_.vk.vkBindBufferMemory(context_.device, own_buffer_.get(), place.memory, place.offset + offset),
              "bind a buffer's memory");
    }
    image_ = own_image_.get();
    buffer_ = own_buffer_.get();
    label();
}

void Resource::create_with_own_memory(HostAccess host) {
    const VkMemoryRequirements needs = requirements_of(context_, blueprint_, name_);
    const MemoryRequest request{
        .size = needs.size,
        .alignment = needs.alignment,
        .memory_type = context_.memory_type(needs, host),
        .mapped = host != HostAccess::none,
    };
    create_in(memory_.emplace(context_, request, concat("'", name_, "'")), 0);
    states.resize(std::size_t{blueprint_.image.mips} * blueprint_.image.layers);
}

void Resource::borrow(VkImage image, VkBuffer buffer) {
    if (!image && !buffer) throw Error(ErrorCode::invalid_argument, concat("cannot borrow '", name_, "': it is null"));
    // What the device could not make for us, the host may have made with an extension.
    const auto objection = find_objection(context_, blueprint_, name_);
    if (objection && objection->code() != ErrorCode::unsupported) throw Error(*objection);
    image_ = image;
    buffer_ = buffer;
    states.resize(std::size_t{blueprint_.image.mips} * blueprint_.image.layers);
}

void Resource::rename(std::string_view name) {
    if (name == name_) return;
    name_ = name;
    label();
}

void Resource::label() const {
    if (image_) context_.set_name(VK_OBJECT_TYPE_IMAGE, image_, name_);
    if (buffer_) context_.set_name(VK_OBJECT_TYPE_BUFFER, buffer_, name_);
}

VkImageView Resource::view(const ViewOptions& options) {
    const ViewOptions wanted = completed(options);
    for (const View& known : views_) {
        if (known.options == wanted) return known.view.get();
    }
    return views_.emplace_back(View{wanted, make_view(wanted)}).view.get();
}

ViewOptions Resource::completed(ViewOptions options) const {
    const ImageDescriptor& image = blueprint_.image;
    const auto mips = within(options.mips, image.mips);
    const auto layers = within(options.layers, image.layers);
    if (!mips || !layers) {
        throw Error(ErrorCode::invalid_argument, concat("a view of '", name_, "' (", Image::describe(image),
                                                        ") names mips or layers that it lacks"));
    }
    return {
        .mips = *mips,
        .layers = *layers,
        .format = options.format == ImageFormat{} ? image.format : options.format,
        .type = options.type.value_or(natural_view_type(image, *layers)),
        .aspects = options.aspects ? options.aspects : main_aspect(image.format.vk),
    };
}

Unique<VkImageView> Resource::make_view(const ViewOptions& options) const {
    // An image with extended usage has some that this view's format lacks, and the view must disown those.
    const VkImageViewUsageCreateInfo usage{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
        .usage = allowed_usage(blueprint_.usage, context_.format_features(options.format.vk)),
    };
    constexpr VkImageUsageFlags copying = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if ((usage.usage & ~copying) == 0) {
        throw Error(ErrorCode::invalid_argument, concat("'", name_, "' has no use that needs a view in ",
                                                        to_string(options.format), "; declare such an access"));
    }
    const VkImageViewCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = &usage,
        .image = image_,
        .viewType = *options.type,
        .format = options.format.vk,
        .subresourceRange = {options.aspects, options.mips.first, options.mips.count, options.layers.first,
                             options.layers.count},
    };
    auto made =
        Unique<VkImageView>::make(context_.device, context_.vk.vkCreateImageView, context_.vk.vkDestroyImageView, info,
                                  concat("create a view of '", name_, "'"));
    context_.set_name(VK_OBJECT_TYPE_IMAGE_VIEW, made.get(), name_);
    return made;
}

void Resource::set_state(const ResourceState& state) {
    if (index_of(state.queue) >= all_queues.size()) {
        throw Error(ErrorCode::invalid_argument, concat("the state of '", name_, "' names an unknown queue"));
    }
    const QueueId queue = context_.queues.fold[state.queue];
    TrackedState tracked{
        .layout = blueprint_.is_image ? state.layout : VK_IMAGE_LAYOUT_UNDEFINED,
        .has_content = !blueprint_.is_image || state.layout != VK_IMAGE_LAYOUT_UNDEFINED,
        .last_queue = queue,
        .write_queue = queue,
    };
    // Even after reads, the host's last write is known to be visible only to those reads.
    const Scope scope{state.stages, state.access};
    if (scope.stages) tracked.write = {Work::by_host, scope.as_source()};
    if (scope.stages && !(scope.access & write_accesses)) tracked.reads[queue] = {Work::by_host, scope};
    std::fill(states.begin(), states.end(), tracked);
}

ResourceState Resource::state(std::uint32_t mip, std::uint32_t layer) const {
    const ImageDescriptor& image = blueprint_.image;
    if (states.empty() || mip >= image.mips || layer >= image.layers) {
        throw Error(ErrorCode::invalid_argument,
                    concat("'", name_, "' keeps no state for mip ", mip, ", layer ", layer));
    }
    const TrackedState& tracked = states[std::size_t{mip} * image.layers + layer];
    const Scope scope = tracked.unfinished()[tracked.last_queue].scope;
    return {tracked.layout, scope.stages, scope.access, tracked.last_queue};
}

}  // namespace frameloom::vulkan
