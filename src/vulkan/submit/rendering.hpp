#pragma once

#include <memory>
#include <span>
#include <vector>

#include "vulkan/resources/bound_graph.hpp"
#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// A VkRenderingInfo with what it points to. It stays where it is.
class Rendering {
public:
    // Does nothing if it has described that step of that plan, with the same objects. Throws `invalid_argument` if the
    // attachments do not fit together, or not the device.
    void update(const BoundGraph& bound, const FramePlan& plan, const FrameStep& step);
    [[nodiscard]] const VkRenderingInfo& info() const { return info_; }

private:
    void describe(const BoundGraph& bound, const PassInfo& pass, std::span<const Attachment> attachments);
    // These return what is wrong, or null.
    const char* add(const Attachment& attachment, Resource& resource);
    const char* add_resolve(const Access& access, Resource& resource);
    const char* add_depth_resolve(const Access& access, Resource& resource);
    const char* add_shading_rate(const Access& access, Resource& resource);
    const char* fit_area(const Access& access, const Resource& resource);

    std::uint64_t plan_ = 0;
    std::vector<std::uint64_t> objects_;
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

// By the first of a step's attachments.
using Renderings = std::vector<std::unique_ptr<Rendering>>;

}  // namespace frameloom::vulkan
