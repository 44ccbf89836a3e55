#pragma once

#include "vulkan/sync/hazards.hpp"
#include "vulkan/sync/state_table.hpp"

namespace frameloom::vulkan {

// What the open step wants of each cell. It gathers that over the step's uses, then meets it region by region.
class Needs {
public:
    Needs(const BoundGraph& bound, StateTable& states, Hazards& hazards)
        : bound_(bound), states_(states), hazards_(hazards) {}

    // Once the states are loaded.
    void begin_frame() { needs_.assign(states_.size(), {}); }

    // Throws `invalid_argument` if a cell is already needed in another layout.
    void add(const Use& use, const Box& box, const Need& added);
    // Gives a need to every other cell that has content.
    void widen(ResourceId id, const Scope& scope);
    // For `strict`: throws `invalid_argument` if the use reads a cell that nothing has written.
    void require_written(const Use& use, const Box& box);
    // Leaves the box's cells without needs.
    void resolve(ResourceId id, const Box& box, bool follows_host_wait);

private:
    [[nodiscard]] Box alike_from(const Grid& grid, Box run, const Box& box);

    const BoundGraph& bound_;
    StateTable& states_;
    Hazards& hazards_;
    std::vector<Need> needs_;  // By cell.
};

}  // namespace frameloom::vulkan
