#pragma once

#include <array>
#include <vector>

#include <glm/glm.hpp>

#include "frameloom/vulkan/backend.hpp"

// The scene, and the layouts of shaders/frame.glsl.
namespace gpu_driven {

inline constexpr std::uint32_t box_count = 197;
inline constexpr std::uint32_t batch_count = 4;
inline constexpr std::uint32_t material_count = 4;

struct alignas(16) Box {
    glm::vec3 centre;
    std::uint32_t material;
    glm::vec3 reach;
};

struct Batch {
    VkDrawIndirectCommand draw;
    VkDrawMeshTasksIndirectCommandEXT tasks;
    std::uint32_t unused;
    std::array<std::uint32_t, 64> visible;
};

struct FrameData {
    glm::mat4 camera;
    std::array<std::uint32_t, material_count> texture_slots;
    glm::vec2 jitter;
    VkDeviceAddress boxes;
    VkDeviceAddress batches;
    VkDeviceAddress structure;
};

struct Constants {
    VkDeviceAddress frame;
    std::uint32_t batch;
};

// The ground, and a town on it.
std::vector<Box> make_boxes();

// The view-projection, without jitter.
glm::mat4 camera_at(std::uint64_t frame, frameloom::Extent size);

}  // namespace gpu_driven
