#pragma once

#include <span>
#include <vector>

#include "vulkan/resources/bound_graph.hpp"
#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// A VkRenderingInfo with what it points to. Its storage is reused from pass to pass.
class Rendering {
public:
    // Throws `invalid_argument` if the attachments do not fit together.
    void describe(const BoundGraph& bound, const PassInfo& pass, std::span<const Attachment> attachments);
    [[nodiscard]] const VkRenderingInfo& info() const { return info_; }

private:
    // These return what is wrong, or null.
    const char* add(const Attachment& attachment, Resource& resource);
    const char* add_resolve(const Attachment& attachment, Resource& resource);
    const char* fit_area(const Attachment& attachment, const ImageDescriptor& image);

    VkRenderingInfo info_{};
    std::vector<VkRenderingAttachmentInfo> colors_;
    VkRenderingAttachmentInfo depth_stencil_{};
    std::uint32_t samples_ = 0;
};

}  // namespace frameloom::vulkan
