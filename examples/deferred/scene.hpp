#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <glm/mat4x4.hpp>

#include "frameloom/core/extent.hpp"

// What is drawn. Nothing here knows of Vulkan or of the graph.

namespace deferred {

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
};

// Every mesh has the same triangles, so one list of indices serves them all.
enum class Mesh : std::uint8_t { floor, ball, block, ring, column, disc };

[[nodiscard]] std::vector<Vertex> mesh_vertices();
[[nodiscard]] std::vector<std::uint16_t> mesh_indices();
[[nodiscard]] std::int32_t first_vertex(Mesh mesh);

struct Material {
    glm::vec3 color;
    float roughness = 0.5F;
    float metal = 0;
    float glow = 0;
    float tiled = 0;
    float padding = 0;
};

struct Object {
    Mesh mesh;
    glm::mat4 placement;
    Material material;
};

inline constexpr std::size_t max_objects = 64;
inline constexpr std::size_t lamp_count = 4;

// The world at one moment. Every moment has the same objects in the same order, and the lamps come first.
struct Scene {
    glm::vec3 eye;
    glm::mat4 camera;  // The view-projection, without jitter.
    std::vector<Object> objects;
};

[[nodiscard]] Scene scene_at(float seconds, frameloom::Extent size);

// As scene.glsl declares it.
struct SceneUniforms {
    struct Instance {
        glm::mat4 placement;
        glm::mat4 last_placement;
        Material material;
    };

    glm::mat4 camera;
    glm::mat4 last_camera;
    glm::mat4 clip_to_world;
    glm::mat4 sun_camera;
    glm::vec4 eye;
    glm::vec4 to_sun;
    glm::vec2 jitter;  // In clip space.
    glm::vec2 noise_shift;
    std::array<Instance, max_objects> instances;
};

[[nodiscard]] SceneUniforms uniforms_of(const Scene& scene, const Scene& last, glm::vec2 jitter, std::uint64_t frame);

}  // namespace deferred
