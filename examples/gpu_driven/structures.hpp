#pragma once

#include <map>
#include <memory>

#include "frameloom/vulkan/staging.hpp"

#include "scene.hpp"

namespace gpu_driven {

using BufferHandle = frameloom::Handle<frameloom::vulkan::Buffer>;

// The scene's acceleration structures: one cube that is built once, and a transient top level in every frame.
class Structures {
public:
    struct Handles {
        BufferHandle bottom;
        BufferHandle top;
    };

    explicit Structures(frameloom::vulkan::Backend& backend);

    // Adds the builds, on the compute queue.
    Handles add_to(frameloom::vulkan::Graph& graph, frameloom::vulkan::Staging& staging, std::span<const Box> boxes);
    // The top level's address. Call it after compiling, before the frame is recorded.
    VkDeviceAddress address_of(const frameloom::vulkan::Buffer& top);

private:
    struct Build {
        VkAccelerationStructureTypeKHR type;
        VkAccelerationStructureGeometryKHR geometry;
        std::uint32_t count;

        [[nodiscard]] VkAccelerationStructureBuildGeometryInfoKHR info() const;
    };

    static Build build_of(VkAccelerationStructureTypeKHR type, VkDeviceAddress input);
    [[nodiscard]] VkAccelerationStructureBuildSizesInfoKHR sizes_of(const Build& build) const;
    VkDeviceAddress place_in(const frameloom::vulkan::Buffer& buffer, VkAccelerationStructureTypeKHR type);
    BufferHandle add_build(frameloom::vulkan::Graph& graph, VkAccelerationStructureTypeKHR type, BufferHandle input,
                           BufferHandle target, BufferHandle source);

    VkDevice device_;
    using ByBuffer = std::map<VkBuffer, frameloom::vulkan::Unique<VkAccelerationStructureKHR>>;
    std::shared_ptr<ByBuffer> structures_ = std::make_shared<ByBuffer>();  // The buffers may outlive this.
    frameloom::vulkan::Buffer cube_;
    VkDeviceAddress cube_address_ = 0;
};

}  // namespace gpu_driven
