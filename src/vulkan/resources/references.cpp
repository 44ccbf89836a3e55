#include "frameloom/vulkan/resources.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/resources/resource.hpp"
#include "vulkan/submit/recorder.hpp"
#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {
namespace {

std::string range_text(std::string_view what, Range range) {
    if (range == Range{}) return {};
    if (range.count == Range::remaining) return concat(", ", what, "s from ", range.first);
    if (range.count == 1) return concat(", ", what, " ", range.first);
    return concat(", ", what, "s ", range.first, " to ", std::uint64_t{range.first} + range.count - 1);
}

std::string bytes_text(ByteRange range) {
    if (range == ByteRange{}) return {};
    if (range.size == VK_WHOLE_SIZE) return concat(", bytes from ", range.offset);
    return concat(", ", range.size, " bytes from ", range.offset);
}

void require_long_lived(const Resource& resource) {
    if (!resource.states.empty()) return;
    throw Error(ErrorCode::invalid_argument,
                concat("'", resource.name(), "' is transient and cannot be imported; create it through the backend"));
}

}  // namespace

namespace detail {

Resource& ResourceReference::resource() const {
    if (!resource_) throw Error(ErrorCode::wrong_state, "this image or buffer is empty; get one from a backend");
    return *resource_;
}

std::uint64_t ResourceReference::written_in() const {
    return resource().written_in;
}

VkDeviceSize ResourceReference::allocated_bytes() const {
    const DeviceMemory* memory = resource().own_memory();
    return memory ? memory->size() : 0;
}

bool ResourceReference::is_shared() const {
    return resource().blueprint().shared;
}

void ResourceReference::set_state(const ResourceState& state) const {
    resource().set_state(state);
}

void ResourceReference::on_destroy(std::function<void()> notify) const {
    if (notify) resource().on_destroy(std::move(notify));
}

std::string ResourceReference::describe_access(const Access& access) {
    const char* aspect = access.aspects == VK_IMAGE_ASPECT_DEPTH_BIT ? ", depth" : ", stencil";
    return concat(rule_of(access.kind).name, range_text("mip", access.mips), range_text("layer", access.layers),
                  access.aspects ? aspect : "", bytes_text(access.byte_range),
                  access.format == ImageFormat{} ? "" : concat(", as ", to_string(access.format)));
}

}  // namespace detail

Handle<Image> Image::import_into(Graph& graph, const ImportIntoOptions& options) const {
    require_long_lived(resource());
    Image imported = *this;
    imported.import_ = options;
    return graph.import_resource(resource().name(), descriptor(), std::move(imported), {.scratch = options.scratch});
}

VkImage Image::handle() const {
    return resource().image();
}
const ImageDescriptor& Image::descriptor() const {
    return resource().blueprint().image;
}
VkImageUsageFlags Image::usage() const {
    return resource().blueprint().usage;
}
VkImageView Image::view(const ViewOptions& options) const {
    return resource().view(options);
}
ResourceState Image::state(std::uint32_t mip, std::uint32_t layer) const {
    return resource().state(mip, layer);
}

VkDescriptorImageInfo Image::as_sampled(VkSampler sampler, const ViewOptions& options) const {
    return {sampler, view(options), layout_for(access::sampled, resource().blueprint())};
}

VkDescriptorImageInfo Image::as_storage(std::uint32_t mip) const {
    const ViewOptions options{.mips = {mip, 1}, .format = without_srgb(descriptor().format.vk)};
    return {VK_NULL_HANDLE, view(options), VK_IMAGE_LAYOUT_GENERAL};
}

Image Image::create(const Descriptor&, const ResourceInfo& info, PassContext& context) {
    return Resource::refer_to_transient<Image>(detail::Recorder::resource_of(context.recorder_, info));
}

bool Image::reads_conflict(const Access& a, const Access& b) {
    static constexpr Blueprint color{.is_image = true};
    static constexpr Blueprint depth{
        true, false, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, 0, {.format = VK_FORMAT_D32_SFLOAT}};
    // Only a depth image has ready-made accesses of two kinds in one layout, so asking about one answers for those.
    const bool is_custom = a.kind == AccessKind::custom || b.kind == AccessKind::custom;
    return layout_for(a, depth) != layout_for(b, depth) || (is_custom && layout_for(a, color) != layout_for(b, color));
}

std::string Image::describe(const Descriptor& descriptor) {
    const auto many = [](std::uint32_t count, std::string_view what) {
        return count == 1 ? std::string() : concat(", ", count, " ", what);
    };
    return concat(frameloom::to_string(descriptor.extent), descriptor.depth == 1 ? "" : concat("x", descriptor.depth),
                  " ", to_string(descriptor.format), descriptor.cube ? " cube" : "", many(descriptor.mips, "mips"),
                  many(descriptor.layers, "layers"), many(descriptor.samples, "samples"));
}

Handle<Buffer> Buffer::import_into(Graph& graph, const ImportIntoOptions& options) const {
    require_long_lived(resource());
    Buffer imported = *this;
    imported.import_ = options;
    return graph.import_resource(resource().name(), {size()}, std::move(imported), {.scratch = options.scratch});
}

VkBuffer Buffer::handle() const {
    return resource().buffer();
}
VkDeviceSize Buffer::size() const {
    return resource().blueprint().buffer_size;
}
VkDescriptorBufferInfo Buffer::as_descriptor() const {
    return {handle(), 0, size()};
}
VkBufferView Buffer::view(ImageFormat format, ByteRange range) const {
    return resource().view(format, range);
}

VkDeviceAddress Buffer::address() const {
    if (!resource().blueprint().has_address()) {
        throw Error(ErrorCode::invalid_argument,
                    concat("'", resource().name(),
                           "' has no address; put VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT in its usage"));
    }
    const DeviceContext& context = resource().context();
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle()};
    return context.vk.vkGetBufferDeviceAddress(context.device, &info);
}

ResourceState Buffer::state() const {
    return resource().state(0, 0);
}

std::span<std::byte> Buffer::bytes() const {
    const DeviceMemory* memory = resource().own_memory();
    if (!memory || !memory->allocation().mapped) return {};
    return {memory->allocation().mapped, static_cast<std::size_t>(size())};
}

Buffer Buffer::create(const Descriptor&, const ResourceInfo& info, PassContext& context) {
    return Resource::refer_to_transient<Buffer>(detail::Recorder::resource_of(context.recorder_, info));
}

std::string Buffer::describe(const Descriptor& descriptor) {
    return concat(descriptor.size, " bytes");
}

}  // namespace frameloom::vulkan
