#include "vulkan/sync/needs.hpp"

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

// A colour attachment that is not cleared is commonly drawn all over, so it does not count.
bool reads_content(const BoundUse& use) {
    const AccessKind kind = use.access.kind;
    return !use.access.discards && kind != AccessKind::color_attachment && kind != AccessKind::resolve_attachment &&
           (use.scope.access & ~write_accesses);
}

}  // namespace

void Needs::add(const Use& use, const Box& box, const Need& added) {
    states_.grid(use.resource).for_each(box, [&](std::size_t cell) {
        Need& need = needs_[cell];
        if (!need) return void(need = added);
        if (need.layout != added.layout) {
            const CompiledGraph& graph = bound_.graph();
            throw Error(
                ErrorCode::invalid_argument,
                concat("pass '", graph.pass(use.pass).name, "' needs '", graph.resource(use.resource).name,
                       "' in two layouts at once; give its accesses different mips or layers, or use two passes"));
        }
        need.discards &= added.discards;
        need.gives_meaning |= added.gives_meaning;
        need.scope |= added.scope;
    });
}

void Needs::widen(ResourceId id, const Scope& scope) {
    const Grid& grid = states_.grid(id);
    grid.for_each(grid.whole(), [&](std::size_t cell) {
        if (!needs_[cell] && states_[cell].has_content) needs_[cell].scope = scope;
    });
}

void Needs::require_written(const Use& use, const Box& box) {
    if (!reads_content(bound_.use(use))) return;
    const Grid& grid = states_.grid(use.resource);
    Grid::walk(box, [&](std::uint32_t plane, std::uint32_t mip, std::uint32_t layer) {
        const TrackedState& state = states_[grid.at(plane, mip, layer)];
        if (state.is_written || is_external(state.external_family)) return;
        const Part part = states_.part_of(use.resource, {{plane, 1}, {mip, 1}, {layer, 1}});
        const std::string place = part.aspects
                                      ? concat(plane == 1 ? "the stencil of " : "", "mip ", mip, ", layer ", layer)
                                      : concat("byte ", part.bytes.offset);
        const CompiledGraph& graph = bound_.graph();
        throw Error(
            ErrorCode::invalid_argument,
            concat("pass '", graph.pass(use.pass).name, "' reads ", place, " of '", graph.resource(use.resource).name,
                   "', which nothing has written; clear it first, or declare less of it"));
    });
}

void Needs::resolve(ResourceId id, const Box& box, bool follows_host_wait) {
    const Grid& grid = states_.grid(id);
    const bool is_shared = bound_.resource(id).blueprint().shared;
    const auto resolve_from = [&](std::uint32_t plane, std::uint32_t mip, std::uint32_t layer) {
        const std::size_t first = grid.at(plane, mip, layer);
        if (!needs_[first]) return;
        const Box run = grid.size() == 1 ? box : alike_from(grid, {{plane, 1}, {mip, 1}, {layer, 1}}, box);
        const Region region{id, states_.part_of(id, run), is_shared, follows_host_wait};
        hazards_.resolve(region, states_[first], needs_[first]);
        grid.for_each(run, [&](std::size_t cell) {
            if (cell != first) states_[cell] = states_[first];
            needs_[cell] = {};
        });
    };
    grid.size() == 1 ? resolve_from(0, 0, 0) : Grid::walk(box, resolve_from);
}

// Neighbours with one state and one need make one region: first along the layers, then, if that is all of the box's
// layers, along the mips, and then along the planes.
Box Needs::alike_from(const Grid& grid, Box run, const Box& box) {
    const std::size_t first = grid.at(run.planes.first, run.mips.first, run.layers.first);
    const auto grow = [&](Range Box::*side) {
        Box next = run;
        for (next.*side = {(run.*side).first + 1, 1}; (next.*side).first < (box.*side).first + (box.*side).count;
             ++(next.*side).first) {
            bool is_alike = true;
            grid.for_each(next, [&](std::size_t cell) {
                is_alike = is_alike && needs_[cell] == needs_[first] && states_[cell] == states_[first];
            });
            if (!is_alike) return;
            ++(run.*side).count;
        }
    };
    grow(&Box::layers);
    if (run.layers == box.layers) grow(&Box::mips);
    grow(&Box::planes);
    return run;
}

}  // namespace frameloom::vulkan
