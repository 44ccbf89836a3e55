#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "frameloom/core/extent.hpp"
#include "frameloom/core/format.hpp"
#include "frameloom/vulkan/access.hpp"
#include "frameloom/vulkan/graph.hpp"
#include "frameloom/vulkan/image_format.hpp"

namespace frameloom::vulkan {

struct ImageDescriptor {
    Extent extent{};
    ImageFormat format{};
    std::uint32_t mips = 1;
    std::uint32_t layers = 1;
    std::uint32_t depth = 1;  ///< More than one makes a 3D image.
    std::uint32_t samples = 1;
    bool cube = false;            ///< Six layers for each cube.
    VkImageUsageFlags usage = 0;  ///< Beyond what its accesses or its `ImageOptions` ask for.
    VkImageCreateFlags flags = 0;

    bool operator==(const ImageDescriptor&) const = default;
};

struct BufferDescriptor {
    VkDeviceSize size = 0;
    VkBufferUsageFlags usage = 0;  ///< Beyond what its accesses or its `BufferOptions` ask for.
    VkBufferCreateFlags flags = 0;

    bool operator==(const BufferDescriptor&) const = default;
};

/// A part of an image, and how a shader sees it.
struct ViewOptions {
    Range mips{};
    Range layers{};
    /// By default the image's. An 8-bit sRGB or BGRA image with storage usage also has its UNORM and RGBA forms.
    /// Any other needs an access with `as`, or `VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT`.
    ImageFormat format{};
    std::optional<VkImageViewType> type{};  ///< By default 3D, cube or array where the layers make one, else 2D.
    VkImageAspectFlags aspects = 0;         ///< By default colour, or depth if it has any, or stencil.

    bool operator==(const ViewOptions&) const = default;
};

/// Where a resource stands between frames: what its next user has to wait for, and on which queue.
struct ResourceState {
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;  ///< Of an image. Undefined means that it has no content.
    VkPipelineStageFlags2 stages = 0;                  ///< Those of its latest uses; none if they have finished.
    VkAccessFlags2 access = 0;
    QueueId queue = queue::graphics;  ///< Where those uses were submitted. Its family owns the resource.
    /// `VK_QUEUE_FAMILY_EXTERNAL` or `VK_QUEUE_FAMILY_FOREIGN_EXT` if that owns it instead; the next use acquires it.
    std::uint32_t external_family = VK_QUEUE_FAMILY_IGNORED;

    bool operator==(const ResourceState&) const = default;
};

/// One of the host's semaphores. `value` is ignored for a binary one.
struct Semaphore {
    VkSemaphore semaphore = VK_NULL_HANDLE;
    std::uint64_t value = 0;
};

/// How a long-lived resource takes part in one frame. The semaphores are for `Backend::submit`, which waits and
/// signals even if no pass uses the resource.
struct ImportIntoOptions {
    bool scratch = false;  ///< Its content is not needed after the frame, so its writers can be culled.
    Semaphore ready{};     ///< Awaited by the passes that use it, and no earlier one: a swapchain's acquire.
    Semaphore done{};      ///< Signalled after its last pass: what a present waits for.
};

namespace detail {

class Resource;

/// What `Image` and `Buffer` have in common.
class ResourceReference {
public:
    using Access = vulkan::Access;

    /// Whether it refers to anything. Every other call throws `wrong_state` if not.
    explicit operator bool() const { return resource_ != nullptr; }
    /// Bytes of device memory that it was given; 0 if it is borrowed or transient.
    [[nodiscard]] VkDeviceSize allocated_bytes() const;
    /// Whether every queue family may use it with no transfer.
    [[nodiscard]] bool is_shared() const;
    /// The number of the latest frame that wrote it and was submitted or recorded; 0 if there is none.
    [[nodiscard]] std::uint64_t written_in() const;
    /// Tells it, between frames, what the host has done with all of it. That must be ordered after the backend's
    /// own uses. Throws `invalid_argument` for an unknown queue.
    void set_state(const ResourceState& state) const;
    /// Adds a function to call just before its Vulkan objects and views are destroyed, when no frame uses them.
    /// It must not throw or call the backend.
    void on_destroy(std::function<void()> notify) const;

    /// Parts of the graph's resource contract; not for users.
    static constexpr bool destroys_at_once = true;
    void destroy() { resource_.reset(); }
    static std::string describe_access(const Access& access);

protected:
    friend class Resource;
    [[nodiscard]] Resource& resource() const;

    std::shared_ptr<Resource> resource_;
    ImportIntoOptions import_;
};

}  // namespace detail

/// An image. Copies refer to the same one.
///
/// One from `Backend::create_image` or `borrow_image` remembers its state from frame to frame. When its last copy
/// goes, and a graph holds one until it is reset, it is destroyed as soon as the frames in flight have finished.
/// A transient one, from `PassContext::get`, is good only during that pass, and from `Backend::get` until its frame
/// ends.
class Image : public detail::ResourceReference {
public:
    using Descriptor = ImageDescriptor;
    static constexpr std::string_view shared_type_name = "frameloom::vulkan::Image";

    /// Adds it to this frame's graph. `Backend::compile` refuses a graph that has it twice.
    [[nodiscard]] Handle<Image> import_into(Graph& graph, const ImportIntoOptions& options = {}) const;

    [[nodiscard]] VkImage handle() const;
    [[nodiscard]] const ImageDescriptor& descriptor() const;
    [[nodiscard]] VkImageUsageFlags usage() const;

    /// A view that the image owns, made on first use. Throws `invalid_argument` for a part that it lacks.
    [[nodiscard]] VkImageView view(const ViewOptions& options = {}) const;
    /// What a descriptor needs for `access::sampled`.
    [[nodiscard]] VkDescriptorImageInfo as_sampled(VkSampler sampler, const ViewOptions& options = {}) const;
    /// What a descriptor needs for a storage access. An sRGB image is seen as UNORM, so the shader must encode.
    [[nodiscard]] VkDescriptorImageInfo as_storage(std::uint32_t mip = 0) const;

    /// The state that the frames so far leave one mip and layer in. Throws `invalid_argument` if it lacks them.
    [[nodiscard]] ResourceState state(std::uint32_t mip = 0, std::uint32_t layer = 0) const;

    /// Parts of the graph's resource contract; not for users.
    static Image create(const Descriptor& descriptor, const ResourceInfo& info, PassContext& context);
    static bool reads_conflict(const Access& a, const Access& b);
    static std::string describe(const Descriptor& descriptor);
};

/// A buffer, which lives as an `Image` does. Its state is kept for each range that accesses name.
class Buffer : public detail::ResourceReference {
public:
    using Descriptor = BufferDescriptor;
    static constexpr std::string_view shared_type_name = "frameloom::vulkan::Buffer";

    /// Adds it to this frame's graph. `Backend::compile` refuses a graph that has it twice.
    [[nodiscard]] Handle<Buffer> import_into(Graph& graph, const ImportIntoOptions& options = {}) const;

    [[nodiscard]] VkBuffer handle() const;
    [[nodiscard]] VkDeviceSize size() const;
    /// What a descriptor needs for a uniform or storage access.
    [[nodiscard]] VkDescriptorBufferInfo as_descriptor() const;
    /// Throws `invalid_argument` unless it has `VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT`.
    [[nodiscard]] VkDeviceAddress address() const;
    /// A view as texels that the buffer owns, made on first use. Throws `invalid_argument` for one that it cannot have.
    [[nodiscard]] VkBufferView view(ImageFormat format, ByteRange range = {}) const;

    /// Its bytes, if it was created with `HostAccess`; else none. They need no flushing. Touch them only while no
    /// unfinished frame uses the buffer, and read them only after a frame that finalized it to `access::host_read`.
    [[nodiscard]] std::span<std::byte> bytes() const;

    /// The state that the frames so far leave it in, over all of its ranges.
    [[nodiscard]] ResourceState state() const;

    /// Parts of the graph's resource contract; not for users.
    static Buffer create(const Descriptor& descriptor, const ResourceInfo& info, PassContext& context);
    static std::string describe(const Descriptor& descriptor);
};

}  // namespace frameloom::vulkan
