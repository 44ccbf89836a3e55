#include "scene.hpp"

#include <cmath>
#include <numbers>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace deferred {
namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;
const glm::vec3 up{0, 1, 0};

// A ball of `rounding`, swept around a circle of `radius` and then through a box. Each mesh is a case of this.
struct Sweep {
    glm::vec3 half_box;
    float radius;
    float rounding;
    bool has_hole = false;
};

const std::array<Sweep, 6> sweeps{{
    {{150, 0.1F, 150}, 0, 0.01F},       // floor
    {{0, 0, 0}, 0, 1},                  // ball
    {{0.88F, 0.88F, 0.88F}, 0, 0.12F},  // block
    {{0, 0, 0}, 1, 0.055F, true},       // ring
    {{0, 2.1F, 0}, 0.3F, 0.04F},        // column
    {{0, 0.06F, 0}, 0.985F, 0.015F},    // disc
}};

// A circle's quarters each have both of their ends, so that the box can move them apart and leave flat faces between.
constexpr int quarter_around = 13;
constexpr int quarter_across = 7;
constexpr int points_around = 4 * quarter_around;
constexpr int points_across = 4 * quarter_across;

struct CirclePoint {
    CirclePoint(int index, int per_quarter) {
        const int quarter = index / per_quarter;
        const float angle = turn / 4 * (quarter + static_cast<float>(index % per_quarter) / (per_quarter - 1.0F));
        direction = {std::cos(angle), std::sin(angle)};
        side = {quarter == 0 || quarter == 3 ? 1 : -1, quarter < 2 ? 1 : -1};
    }

    glm::vec2 direction;
    glm::vec2 side;
};

Vertex point_of(const Sweep& sweep, const CirclePoint& around, const CirclePoint& across) {
    const glm::vec3 side{around.side.x, across.side.y, around.side.y};
    if (across.side.x < 0 && !sweep.has_hole) return {side.y * (sweep.half_box.y + sweep.rounding) * up, side.y * up};
    const glm::vec3 outward{around.direction.x, 0, around.direction.y};
    const glm::vec3 normal = across.direction.x * outward + across.direction.y * up;
    return {side * sweep.half_box + sweep.radius * outward + sweep.rounding * normal, normal};
}

glm::vec3 on_circle(float angle, float radius, float height) {
    return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

glm::mat4 place(glm::vec3 position, float scale, float angle = 0, glm::vec3 axis = up) {
    return glm::scale(glm::rotate(glm::translate(glm::mat4(1), position), angle, axis), glm::vec3(scale));
}

void add_lamps(std::vector<Object>& objects, float seconds) {
    const std::array<glm::vec3, lamp_count> colors{
        {{1, 0.3F, 0.05F}, {0.05F, 0.55F, 1}, {1, 0.08F, 0.35F}, {0.1F, 1, 0.5F}}};
    for (std::size_t lamp = 0; lamp < lamp_count; ++lamp) {
        const float angle = turn * lamp / lamp_count - 0.5F * seconds + 0.9F;
        const glm::vec3 position = on_circle(angle, 3.2F, 0.9F + 0.3F * std::sin(3 * angle));
        objects.push_back({Mesh::ball, place(position, 0.12F), {.color = colors[lamp], .glow = 1}});
    }
}

void add_court(std::vector<Object>& objects) {
    const Material stone{.color = {0.62F, 0.57F, 0.5F}, .roughness = 0.7F};
    objects.push_back({Mesh::floor, place({0, -0.11F, 0}, 1), {{0.3F, 0.3F, 0.32F}, 0.45F, 0, 0, 1}});
    objects.push_back({Mesh::disc, place({0, 0.05F, 0}, 2.3F), stone});
    objects.push_back({Mesh::disc, place({0, 0.3F, 0}, 1.7F), stone});
    constexpr int columns = 12;
    for (int column = 0; column < columns; ++column) {
        const float angle = turn * column / columns;
        objects.push_back({Mesh::column, place(on_circle(angle, 10, 2.1F), 1), stone});
        objects.push_back({Mesh::block, place(on_circle(angle, 10, 0), 0.5F, -angle), stone});
        objects.push_back({Mesh::ball, place(on_circle(angle, 10, 4.55F), 0.34F), stone});
    }
}

void add_gyroscope(std::vector<Object>& objects, float seconds) {
    const Material gold{.color = {1, 0.71F, 0.29F}, .roughness = 0.3F, .metal = 1};
    glm::mat4 gimbal = place({0, 2.2F, 0}, 1.95F, 0.3F * seconds + 0.5F);
    for (const glm::vec3 axis : {glm::vec3(1, 0, 0), glm::vec3(0, 0, 1), glm::vec3(1, 0, 0)}) {
        gimbal *= place({}, 0.82F, 0.6F * seconds + 0.7F, axis);
        objects.push_back({Mesh::ring, gimbal, gold});
    }
    objects.push_back({Mesh::ball, place({0, 2.2F, 0}, 0.62F), {{0.9F, 0.92F, 0.95F}, 0.12F, 1}});
}

void add_toys(std::vector<Object>& objects, float seconds) {
    const std::array<glm::vec3, 5> paints{
        {{0.7F, 0.05F, 0.04F}, {0.03F, 0.3F, 0.6F}, {0.85F, 0.5F, 0.04F}, {0.03F, 0.42F, 0.3F}, {0.8F, 0.8F, 0.78F}}};
    constexpr int toys = 10;
    for (int toy = 0; toy < toys; ++toy) {
        const float angle = turn * toy / toys + 0.15F * seconds;
        const Material paint{.color = paints[toy % paints.size()], .roughness = 0.28F};
        if (toy % 2 == 0) {
            const float bounce = 0.9F * std::abs(std::sin(2 * seconds + 1.3F * toy));
            objects.push_back({Mesh::ball, place(on_circle(angle, 4.5F, 0.45F + bounce), 0.45F), paint});
        } else {
            objects.push_back({Mesh::block, place(on_circle(angle, 4.5F, 0.42F), 0.42F, 0.5F * seconds + toy), paint});
        }
    }
}

}  // namespace

std::vector<Vertex> mesh_vertices() {
    std::vector<Vertex> vertices;
    for (const Sweep& sweep : sweeps) {
        for (int point = 0; point < points_around * points_across; ++point) {
            vertices.push_back(
                point_of(sweep, {point % points_around, quarter_around}, {point / points_around, quarter_across}));
        }
    }
    return vertices;
}

std::vector<std::uint16_t> mesh_indices() {
    std::vector<std::uint16_t> indices;
    for (int row = 0; row < points_across; ++row) {
        for (int column = 0; column < points_around; ++column) {
            for (const auto& [right, down] : {std::pair{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}}) {
                indices.push_back((row + down) % points_across * points_around + (column + right) % points_around);
            }
        }
    }
    return indices;
}

std::int32_t first_vertex(Mesh mesh) {
    return static_cast<std::int32_t>(mesh) * points_around * points_across;
}

Scene scene_at(float seconds, frameloom::Extent size) {
    Scene scene{.eye = on_circle(1.25F + 0.08F * seconds, 9, 2.9F + 0.4F * std::sin(0.3F * seconds))};
    const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
    const glm::mat4 y_down = glm::scale(glm::mat4(1), {1, -1, 1});
    scene.camera = y_down * glm::perspectiveRH_ZO(0.8F, aspect, 0.2F, 250.0F) * glm::lookAt(scene.eye, 1.25F * up, up);
    add_lamps(scene.objects, seconds);
    add_court(scene.objects);
    add_gyroscope(scene.objects, seconds);
    add_toys(scene.objects, seconds);
    return scene;
}

SceneUniforms uniforms_of(const Scene& scene, const Scene& last, glm::vec2 jitter, std::uint64_t frame) {
    const glm::vec3 to_sun = glm::normalize(glm::vec3(-0.9F, 0.36F, -0.1F));
    SceneUniforms uniforms{
        .camera = scene.camera,
        .last_camera = last.camera,
        .clip_to_world = glm::inverse(scene.camera),
        .sun_camera = glm::orthoRH_ZO(-11.0F, 11.0F, 9.0F, -5.0F, -15.0F, 30.0F) * glm::lookAt({}, -to_sun, up),
        .eye = {scene.eye, 1},
        .to_sun = {to_sun, 0},
        .jitter = jitter,
        .noise_shift = glm::vec2(5.588238F * static_cast<float>(frame % 64)),
    };
    for (std::size_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        uniforms.instances.at(index) = {object.placement, last.objects[index].placement, object.material};
    }
    return uniforms;
}

}  // namespace deferred
