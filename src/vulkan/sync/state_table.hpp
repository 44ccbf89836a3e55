#pragma once

#include "vulkan/resources/bound_graph.hpp"
#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// Some cells of one resource. A buffer's stretches stand in the place of layers.
struct Box {
    Range planes{0, 1};
    Range mips{0, 1};
    Range layers{0, 1};
};

// Where the cells of one resource lie in the table.
struct Grid {
    std::uint32_t first = no_index;
    std::uint32_t planes = 1;
    std::uint32_t mips = 1;
    std::uint32_t layers = 1;
    std::uint32_t first_cut = 0;

    [[nodiscard]] std::size_t size() const { return std::size_t{planes} * mips * layers; }
    [[nodiscard]] Box whole() const { return {{0, planes}, {0, mips}, {0, layers}}; }
    [[nodiscard]] std::size_t at(std::uint32_t plane, std::uint32_t mip, std::uint32_t layer) const {
        return first + (std::size_t{plane} * mips + mip) * layers + layer;
    }

    // Calls `visit(plane, mip, layer)`.
    template <class Visit>
    static void walk(const Box& box, const Visit& visit) {
        for (std::uint32_t plane = box.planes.first; plane < box.planes.first + box.planes.count; ++plane) {
            for (std::uint32_t mip = box.mips.first; mip < box.mips.first + box.mips.count; ++mip) {
                for (std::uint32_t layer = 0; layer < box.layers.count; ++layer)
                    visit(plane, mip, box.layers.first + layer);
            }
        }
    }
    // Calls `visit(cell)`.
    template <class Visit>
    void for_each(const Box& box, const Visit& visit) const {
        if (size() == 1) return visit(std::size_t{first});
        walk(box, [&](auto... place) { visit(at(place...)); });
    }
};

// The state of every cell of a frame's resources, as a copy that planning may change.
class StateTable {
public:
    explicit StateTable(const BoundGraph& bound) : bound_(bound) {}

    // Imports start as the frames so far left them, and transients as new. Buffers are cut wherever a range ends.
    void load();
    // Writes an import's states back. Work up to `completed` may be forgotten.
    void store(ResourceId id, const TimelineShift& shift, const PerQueue<std::uint64_t>& completed) const;

    [[nodiscard]] const Grid& grid(ResourceId id) const { return grids_[index_of(id)]; }
    [[nodiscard]] Box box_of(ResourceId id, const Access& access) const {
        return grid(id).size() == 1 ? Box{} : box_among_many(id, access);
    }
    [[nodiscard]] Part part_of(ResourceId id, const Box& box) const;

    [[nodiscard]] std::size_t size() const { return states_.size(); }
    TrackedState& operator[](std::size_t cell) { return states_[cell]; }
    [[nodiscard]] std::span<TrackedState> of(ResourceId id) { return {&states_[grid(id).first], grid(id).size()}; }

private:
    [[nodiscard]] Box box_among_many(ResourceId id, const Access& access) const;
    void load_buffer(const ResourceInfo& info, Grid& grid);
    [[nodiscard]] std::span<const VkDeviceSize> cuts_of(const Grid& grid) const {
        return std::span(cuts_).subspan(grid.first_cut, grid.layers - 1);
    }

    const BoundGraph& bound_;
    std::vector<Grid> grids_;  // By resource.
    std::vector<TrackedState> states_;
    std::vector<VkDeviceSize> cuts_;
};

}  // namespace frameloom::vulkan
