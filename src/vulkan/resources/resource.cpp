#include "vulkan/resources/resource.hpp"

#include <atomic>

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {
namespace {

std::atomic<std::uint64_t> last_serial{0};

}  // namespace

Resource::Resource(const DeviceContext& context, std::string_view name, const Blueprint& blueprint)
    : serial(++last_serial), context_(context), name_(name), blueprint_(blueprint) {}

Resource::~Resource() {
    for (const auto& notify : notifications_) notify();
}

void Resource::on_destroy(std::function<void()> notify) {
    const std::scoped_lock lock(mutex_);
    notifications_.push_back(std::move(notify));
}

VkImageView Resource::view(const ViewOptions& options) {
    const std::scoped_lock lock(mutex_);
    return views_.of_image(*this, options);
}

VkBufferView Resource::view(ImageFormat format, ByteRange range) {
    const std::scoped_lock lock(mutex_);
    return views_.of_buffer(*this, format, range);
}

std::uint32_t Resource::plane_count() const {
    constexpr VkImageAspectFlags both = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return context_.has_separate_depth_stencil && aspects_of(blueprint_.image.format.vk) == both ? 2 : 1;
}

void Resource::keep_states() {
    states.resize(std::size_t{plane_count()} * blueprint_.image.mips * blueprint_.image.layers);
}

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
        .device_address = blueprint_.has_address(),
    };
    create_in(memory_.emplace(context_, request, concat("'", name_, "'")), 0);
    keep_states();
    states.front().is_written = host != HostAccess::none;
}

void Resource::borrow(VkImage image, VkBuffer buffer) {
    if (!image && !buffer) throw Error(ErrorCode::invalid_argument, concat("cannot borrow '", name_, "': it is null"));
    // What the device could not make for us, the host may have made with an extension.
    const auto objection = find_objection(context_, blueprint_, name_);
    if (objection && objection->code() != ErrorCode::unsupported) throw Error(*objection);
    image_ = image;
    buffer_ = buffer;
    keep_states();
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

void Resource::set_state(const ResourceState& state) {
    if (index_of(state.queue) >= all_queues.size()) {
        throw Error(ErrorCode::invalid_argument, concat("the state of '", name_, "' names an unknown queue"));
    }
    if (state.external_family != VK_QUEUE_FAMILY_IGNORED && !is_external(state.external_family)) {
        throw Error(ErrorCode::invalid_argument,
                    concat("the external family of '", name_,
                           "' must be VK_QUEUE_FAMILY_EXTERNAL or VK_QUEUE_FAMILY_FOREIGN_EXT"));
    }
    const QueueId queue = context_.queues.fold[state.queue];
    TrackedState tracked{
        .layout = blueprint_.is_image ? state.layout : VK_IMAGE_LAYOUT_UNDEFINED,
        .has_content = !blueprint_.is_image || state.layout != VK_IMAGE_LAYOUT_UNDEFINED,
        .last_queue = queue,
        .write_queue = queue,
        .external_family = state.external_family,
    };
    tracked.is_written = tracked.has_content;
    // Even after reads, the host's last write is known to be visible only to those reads.
    const Scope scope{state.stages, state.access};
    if (scope.stages) tracked.write = {Work::by_host, scope.as_source()};
    if (scope.stages && !(scope.access & write_accesses)) tracked.reads[queue] = {Work::by_host, scope};
    states.resize(states.size() - cuts.size());
    cuts.clear();
    std::fill(states.begin(), states.end(), tracked);
}

ResourceState Resource::state(std::uint32_t mip, std::uint32_t layer) const {
    const ImageDescriptor& image = blueprint_.image;
    if (states.empty() || mip >= image.mips || layer >= image.layers) {
        throw Error(ErrorCode::invalid_argument,
                    concat("'", name_, "' keeps no state for mip ", mip, ", layer ", layer));
    }
    // The stretches of a buffer are of one family, and are told as one.
    const auto told = std::span(states).subspan(std::size_t{mip} * image.layers + layer, cuts.size() + 1);
    const TrackedState& first = *std::ranges::max_element(told, {}, &TrackedState::has_content);
    Scope scope;
    for (const TrackedState& tracked : told) scope |= tracked.unfinished()[first.last_queue].scope;
    return {first.layout, scope.stages, scope.access, first.last_queue, first.external_family};
}

}  // namespace frameloom::vulkan
