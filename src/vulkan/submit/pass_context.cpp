#include "core/text.hpp"
#include "vulkan/submit/recorder.hpp"

namespace frameloom::vulkan {
namespace {

template <class R>
const Access& declared_access(const PassContext& context, Handle<R> handle, std::uint32_t nth) {
    const ResourceInfo& info = context.info(handle);
    for (const Use& use : context.pass().uses) {
        const bool is_meant = use.consumes == handle.version() || use.produces == handle.version();
        if (is_meant && use.erased_access && nth-- == 0) return *use.access<R>();
    }
    throw Error(ErrorCode::undeclared_access,
                concat("pass '", context.pass().name, "' asks for the binding of an access to '", info.name,
                       "' that it did not declare"));
}

}  // namespace

const VkRenderingInfo& PassContext::rendering_info() const {
    return Recorder::rendering_of(recorder_);
}

VkDescriptorImageInfo PassContext::binding(Handle<Image> image, VkSampler sampler, std::uint32_t nth) const {
    const Access& access = declared_access(*this, image, nth);
    Resource& resource = Resource::of(get(image));
    return {sampler, resource.view(view_for(access, resource.blueprint().image)),
            layout_for(access, resource.blueprint())};
}

VkDescriptorBufferInfo PassContext::binding(Handle<Buffer> buffer, std::uint32_t nth) const {
    const ByteRange range = *within(declared_access(*this, buffer, nth).byte_range, get(buffer).size());
    return {get(buffer).handle(), range.offset, range.size};
}

VkBufferView PassContext::texel_binding(Handle<Buffer> buffer, std::uint32_t nth) const {
    const Access& access = declared_access(*this, buffer, nth);
    return get(buffer).view(access.format, access.byte_range);
}

}  // namespace frameloom::vulkan
