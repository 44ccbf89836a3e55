#include <algorithm>

#include "frameloom/effects/effects.hpp"

#include "core/text.hpp"
#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

// As in "fluid/brush.glsl": a column for each brush, with its stroke above its ink.
constexpr Extent brush_table{4, 2};

// Square cells, `resolution` of them along the shorter side, and never more than the picture has texels.
Size grid_size(Extent picture, std::uint32_t resolution) {
    const auto shorter = std::min(picture.width, picture.height);
    return Size::of_input(std::min(resolution, shorter), shorter, Rounding::nearest);
}

PassSpec field_pass(std::string name, std::string_view shader, Format format, Size size,
                    std::vector<PassInput> inputs = {}) {
    auto pass = effect_pass(std::move(name), concat("fluid/", shader, ".frag"), format);
    pass.size = std::move(size);
    pass.inputs = std::move(inputs);
    return pass;
}

PassSpec from_last_frame(std::string source, PassSpec pass) {
    pass.source = std::move(source);
    pass.source_previous_frame = true;
    return pass;
}

PassSpec kept(PassSpec pass) {
    pass.persistent = true;
    return pass;
}

// The iterations start from the last frame's answer, so that a few of them are enough.
void add_pressure_solver(std::vector<PassSpec>& passes, const Size& grid, int iterations) {
    for (int iteration = 1; iteration <= iterations; ++iteration) {
        const bool is_last = iteration == iterations;
        auto pass = field_pass(is_last ? "pressure" : concat("jacobi", iteration), "jacobi", Format::r32f, grid,
                               {unfiltered("divergenceTex", "divergence")});
        pass.filter = Filter::nearest;
        pass.persistent = is_last;
        // Closed walls fix pressure only up to a constant, which would drift without a leak.
        pass.push = {{"guessShare", iteration == 1 ? 0.95 : 1.0}};
        passes.push_back(iteration == 1 ? from_last_frame("pressure", pass) : pass);
    }
}

Chain make_fluid(const ChainInputs& inputs, const Values& values) {
    const auto grid = grid_size(inputs.input.extent, setting<std::uint32_t>(values, "resolution"));
    const auto brushes = unfiltered("brushTex", "brushes");

    std::vector passes{
        kept(
            from_last_frame("brushes", field_pass("brushes", "brushes", Format::rgba32f, Size::absolute(brush_table)))),
        from_last_frame("velocity", field_pass("advect", "advect", Format::rg16f, grid)),
        field_pass("vorticity", "vorticity", Format::r16f, grid),
        field_pass("force", "force", Format::rg16f, grid, {{"velocityTex", "advect"}, brushes}),
        field_pass("divergence", "divergence", Format::r32f, grid),
    };
    add_pressure_solver(passes, grid, setting<int>(values, "iterations"));
    passes.push_back(kept(field_pass("velocity", "project", Format::rg16f, grid, {{"velocityTex", "force"}})));
    passes.push_back(
        kept(from_last_frame("dye", field_pass("dye", "dye", Format::rgba16f, Size::of_input(),
                                               {{"velocityTex", "velocity"}, {"pictureTex", "@input"}, brushes}))));
    passes.push_back(field_pass("shade", "shade", Format::rgba16f, Size::of_input(), {{"pictureTex", "@input"}}));
    return {.passes = std::move(passes)};
}

}  // namespace

Recipe fluid() {
    return {.name = "fluid",
            .parameters =
                {
                    live("stir", 1.0, 0, 4, "How hard it stirs itself; at 0 only the pointer does"),
                    live("swirl", 0.2, 0, 1, "How much small eddies are strengthened"),
                    live("drag", 0.01, 0, 1, "The share of its speed that the fluid loses each frame"),
                    live("fade", 0.015, 0, 1, "The share of the dye that returns to the input each frame"),
                    live("brush", 0.03, 0.005, 0.25, "The brushes' radius, as a share of the shorter side"),
                    live("relief", 0.5, 0, 2, "How strongly the ink is lit from the side"),
                    structural("resolution", 192, 8, 2048, "Cells of the simulation along the shorter side"),
                    structural("iterations", 24, 1, 200, "Jacobi iterations for the pressure"),
                },
            .make = make_fluid};
}

}  // namespace frameloom::effects
