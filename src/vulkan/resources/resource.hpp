#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "vulkan/resources/blueprint.hpp"
#include "vulkan/resources/views.hpp"
#include "vulkan/sync/tracked_state.hpp"

namespace frameloom::vulkan {

// A range with `remaining` worked out, or nothing if it is empty or not within `total`.
constexpr std::optional<Range> within(Range range, std::uint32_t total) {
    if (range.first >= total) return std::nullopt;
    if (range.count == Range::remaining) range.count = total - range.first;
    if (range.count == 0 || range.count > total - range.first) return std::nullopt;
    return range;
}

constexpr std::optional<ByteRange> within(ByteRange range, VkDeviceSize total) {
    if (range.offset >= total) return std::nullopt;
    if (range.size == VK_WHOLE_SIZE) range.size = total - range.offset;
    if (range.size == 0 || range.size > total - range.offset) return std::nullopt;
    return range;
}

// A VkImage or a VkBuffer, with its views: what an `Image` or a `Buffer` refers to.
class detail::Resource {
public:
    // It has no Vulkan object until one of the next calls.
    Resource(const DeviceContext& context, std::string_view name, const Blueprint& blueprint);
    ~Resource();
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;

    void create_in(const DeviceMemory& memory, VkDeviceSize offset);
    void create_with_own_memory(HostAccess host);
    void borrow(VkImage image, VkBuffer buffer);
    void rename(std::string_view name);

    [[nodiscard]] const DeviceContext& context() const { return context_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Blueprint& blueprint() const { return blueprint_; }
    [[nodiscard]] VkImage image() const { return image_; }
    [[nodiscard]] VkBuffer buffer() const { return buffer_; }
    [[nodiscard]] const DeviceMemory* own_memory() const { return memory_ ? &*memory_ : nullptr; }
    [[nodiscard]] bool is_borrowed() const { return !own_image_ && !own_buffer_; }
    // Two if depth and stencil each have a state.
    [[nodiscard]] std::uint32_t plane_count() const;

    // These three are for any thread.
    VkImageView view(const ViewOptions& options);
    VkBufferView view(ImageFormat format, ByteRange range);
    void on_destroy(std::function<void()> notify);

    void set_state(const ResourceState& state);
    [[nodiscard]] ResourceState state(std::uint32_t mip, std::uint32_t layer) const;

    // By plane, mip and layer, or by stretch of a buffer. Empty for a transient, whose state does not outlast a frame.
    std::vector<TrackedState> states;
    // Where each stretch after the first begins.
    std::vector<VkDeviceSize> cuts;
    // Which of the backend's compilations last met it as an import.
    std::uint64_t imported_in = 0;
    // The latest ended frame that wrote it.
    std::uint64_t written_in = 0;

    // No other resource ever has it, as one may have its address.
    const std::uint64_t serial;

    // The doors into the public references.
    static Resource& of(const ResourceReference& reference) { return reference.resource(); }
    static const ImportIntoOptions& import_of(const ResourceReference& reference) { return reference.import_; }
    template <class Reference>
    static Reference refer(const std::shared_ptr<Resource>& resource) {
        Reference reference;
        reference.resource_ = resource;
        return reference;
    }
    // The pool owns a transient, so this reference does not.
    template <class Reference>
    static Reference refer_to_transient(Resource& resource) {
        return refer<Reference>({std::shared_ptr<Resource>(), &resource});
    }

private:
    void label() const;
    void keep_states();

    const DeviceContext& context_;
    std::string name_;
    Blueprint blueprint_;
    VkImage image_ = VK_NULL_HANDLE;
    VkBuffer buffer_ = VK_NULL_HANDLE;
    std::optional<DeviceMemory> memory_;
    Unique<VkImage> own_image_;
    Unique<VkBuffer> own_buffer_;
    std::mutex mutex_;
    Views views_;
    std::vector<std::function<void()>> notifications_;
};

using detail::Resource;

}  // namespace frameloom::vulkan
