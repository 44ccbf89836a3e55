#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vulkan/resources/blueprint.hpp"
#include "vulkan/sync/tracked_state.hpp"

namespace frameloom::vulkan {

// A range with `remaining` worked out, or nothing if it is empty or not within `total`.
constexpr std::optional<Range> within(Range range, std::uint32_t total) {
    if (range.first >= total) return std::nullopt;
    if (range.count == Range::remaining) range.count = total - range.first;
    if (range.count == 0 || range.count > total - range.first) return std::nullopt;
    return range;
}

// A VkImage with its views, or a VkBuffer: what an `Image` or a `Buffer` refers to.
class detail::Resource {
public:
    // It has no Vulkan object until one of the next calls.
    Resource(const DeviceContext& context, std::string_view name, const Blueprint& blueprint);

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
    VkImageView view(const ViewOptions& options);

    void set_state(const ResourceState& state);
    [[nodiscard]] ResourceState state(std::uint32_t mip, std::uint32_t layer) const;

    // By mip, then by layer. Empty for a transient, whose state does not outlast a frame.
    std::vector<TrackedState> states;
    // Which of the backend's compilations last met it as an import.
    std::uint64_t imported_in = 0;
    // The latest ended frame that wrote it.
    std::uint64_t written_in = 0;

    // The doors into the public references.
    static Resource& of(const ResourceReference& reference) { return reference.resource(); }
    static const ImportIntoOptions& import_of(const ResourceReference& reference) { return reference.import_; }
    template <class Reference>
    static Reference refer(const std::shared_ptr<Resource>& resource) {
        Reference reference;
        reference.resource_ = resource;
        return reference;
    }

private:
    struct View {
        ViewOptions options;
        Unique<VkImageView> view;
    };

    void label() const;
    [[nodiscard]] ViewOptions completed(ViewOptions options) const;
    [[nodiscard]] Unique<VkImageView> make_view(const ViewOptions& options) const;

    const DeviceContext& context_;
    std::string name_;
    Blueprint blueprint_;
    VkImage image_ = VK_NULL_HANDLE;
    VkBuffer buffer_ = VK_NULL_HANDLE;
    std::optional<DeviceMemory> memory_;
    Unique<VkImage> own_image_;
    Unique<VkBuffer> own_buffer_;
    std::vector<View> views_;
};

using detail::Resource;

}  // namespace frameloom::vulkan
