#include "scene.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace gpu_driven {

std::vector<Box> make_boxes() {
    std::vector<Box> boxes{{{0, -0.5F, 0}, 0, {30, 0.5F, 30}}};
    constexpr std::uint32_t side = 14;
    static_assert(box_count == 1 + side * side);
    for (std::uint32_t row = 0; row < side; ++row) {
        for (std::uint32_t column = 0; column < side; ++column) {
            const std::uint32_t lot = (row * 73 + column * 151 + row * column * 29) % 17;
            const float height = 0.25F + 0.006F * static_cast<float>(lot * lot);
            const glm::vec2 place = 3.5F * (glm::vec2(column, row) - 6.5F);
            boxes.push_back({{place.x, height, place.y}, 1 + lot % 3, {0.7F, height, 0.7F}});
        }
    }
    return boxes;
}

glm::mat4 camera_at(std::uint64_t frame, frameloom::Extent size) {
    const float angle = 2.0F + 0.002F * static_cast<float>(frame);
    const glm::vec3 eye(13 * std::cos(angle), 8, 13 * std::sin(angle));
    const float shape = static_cast<float>(size.width) / static_cast<float>(size.height);
    glm::mat4 projection = glm::perspectiveRH_ZO(0.75F, shape, 0.5F, 100.0F);
    projection[1][1] *= -1;
    return projection * glm::lookAt(eye, glm::vec3(0), glm::vec3(0, 1, 0));
}

}  // namespace gpu_driven
