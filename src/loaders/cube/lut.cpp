#include "loaders/cube/lut.hpp"

#include "core/files.hpp"
#include "core/text.hpp"
#include "effects/color_pass.hpp"
#include "effects/glue.hpp"
#include "effects/parts.hpp"

namespace frameloom::cube {
namespace {

// Resolve counts the video range in 10-bit codes.
constexpr std::string_view into_video_range = "(64.0 + 876.0 * rgb) / 1023.0";
constexpr std::string_view out_of_video_range = "(1023.0 * rgb - 64.0) / 876.0";

bool has_unit_domain(const Table& table) {
    return table.least == Table{}.least && table.most == Table{}.most;
}

// GLSL for the colour's place in the table, from 0 to 1.
std::string position_in(const Table& table) {
    const std::string least = concat("vec3(", effects::float_list(table.least), ")");
    const std::string most = concat("vec3(", effects::float_list(table.most), ")");
    return concat("clamp(", has_unit_domain(table) ? "rgb" : concat("(rgb - ", least, ") / (", most, " - ", least, ")"),
                  ", 0.0, 1.0)");
}

}  // namespace

Lut read_lut(const std::filesystem::path& file, const FileReader* reader) {
    return parse(read_file(file, reader, max_lut_bytes), file.string());
}

Recipe make_recipe(const Lut& lut, const std::filesystem::path& file) {
    effects::ColorPass pass("lut");
    if (lut.takes_video_range) pass.assign(std::string(into_video_range));
    if (const Table& curves = lut.curves; curves.size > 0) {
        const std::string sampler = pass.add_table(effects::curves_resource(curves.entries));
        pass.assign(concat("look_up_curves(", sampler, ", ", curves.size, ", ", position_in(curves), ")"));
    }
    if (const Table& cube = lut.cube; cube.size > 0) {
        const std::string sampler = pass.add_table(effects::cube_resource(cube.entries, cube.size));
        pass.assign(concat("look_up_cube(", sampler, ", ", position_in(cube), ")"));
    }
    if (lut.gives_video_range) pass.assign(std::string(out_of_video_range));

    const auto make = [pass, name = file.string()](const ChainInputs& inputs, const Values&) {
        Chain chain = effects::ColorPass(pass).finish(inputs.input.format, effects::result_format(inputs));
        chain.passes.back().location.file = name;
        for (ResourceSpec& table : chain.resources) table.location.file = name;
        return chain;
    };
    return {.name = file.stem().string(),
            .make = make,
            .input_color = ColorMode::stored,
            .output_color = ColorMode::stored,
            .files = {file}};
}

ResourceSpec make_texture(const Lut& lut) {
    const bool is_cube = lut.cube.size > 0;
    if ((is_cube && lut.curves.size > 0) || !has_unit_domain(lut.curves) || !has_unit_domain(lut.cube) ||
        lut.takes_video_range || lut.gives_video_range) {
        throw Error(ErrorCode::invalid_chain,
                    "a texture is one table from 0 to 1, but this LUT has two, or a range of its own; run it as a "
                    "chain instead");
    }
    if (is_cube) return effects::cube_resource(lut.cube.entries, lut.cube.size);
    ResourceSpec row = effects::curves_resource(lut.curves.entries);
    if (lut.curves.size == row.size.width.numerator) return row;
    throw Error(ErrorCode::limit_exceeded, concat("a 1D LUT may have ", row.size.width.numerator,
                                                  " entries as a texture; run it as a chain instead"));
}

}  // namespace frameloom::cube
