#pragma once

#include <span>
#include <vector>

#include "vulkan/resources/bound_graph.hpp"
#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// A VkRenderingInfo with what it points to. Its storage is reused from pass to pass.
class Rendering {
public:
    // Throws `invalid_argument` if the attachments do not fit together, or not the device.
    void describe(const BoundGraph& bound, const PassInfo& pass, std::span<const Attachment> attachments,
                  PassPart part);
    [[nodiscard]] const VkRenderingInfo& info() const { return info_; }

private:
    // These return what is wrong, or null.
    const char* add(const Attachment& attachment, Resource& resource);
    const char* add_resolve(const Access& access, Resource& resource);
    const char* add_depth_resolve(const Access& access, Resource& resource);
    const char* add_shading_rate(const Access& access, Resource& resource);
    const char* fit_area(const Access& access, const Resource& resource);

    const PassTraits* traits_ = nullptr;
    VkRenderingInfo info_{};
    std::vector<VkRenderingAttachmentInfo> colors_;
    std::vector<ImageFormat> color_formats_;
    VkRenderingAttachmentInfo depth_{};
    VkRenderingAttachmentInfo stencil_{};
    ImageFormat depth_format_;
    VkRenderingFragmentShadingRateAttachmentInfoKHR shading_rate_{};
    std::uint32_t samples_ = 0;
};

}  // namespace frameloom::vulkan
