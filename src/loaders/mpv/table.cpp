#include "frameloom/chain/plan.hpp"

#include "core/text.hpp"
#include "loaders/mpv/shader_file.hpp"

namespace frameloom::mpv {
namespace {

constexpr auto table_keys = std::to_array<std::string_view>({"SIZE", "FORMAT", "FILTER", "BORDER", "STORAGE"});
// In the order of `Filter` and `Wrap`.
constexpr auto table_filters = std::to_array<std::string_view>({"LINEAR", "NEAREST"});
constexpr auto table_borders = std::to_array<std::string_view>({"CLAMP", "REPEAT", "MIRROR"});

// How a FORMAT's texels are written in the file, and the format that holds them.
struct TableFormat {
    std::uint32_t channels = 0;
    Format written;  // Of one channel.
    Format stored;
};

TableFormat read_table_format(const Directive& directive) {
    constexpr auto layouts = std::to_array<std::string_view>({"r", "rg", "rgb", "rgba"});
    constexpr auto depths = std::to_array<std::string_view>({"8", "16", "16f", "16hf", "32f"});
    const std::string_view layout = directive.argument.substr(0, directive.argument.find_first_not_of("rgba"));
    const std::string_view depth = directive.argument.substr(layout.size());
    if (!contains(layouts, layout) || !contains(depths, depth)) {
        directive.place.fail(concat("FORMAT '", directive.argument,
                                    "' is not supported; use r, rg, rgb or rgba with 8, 16, 16f, 16hf or 32f"),
                             ErrorCode::unsupported);
    }
    const std::string_view stored_depth = depth == "16hf" ? "16f" : depth;
    return {.channels = static_cast<std::uint32_t>(layout.size()),
            // "16f" is written as 32-bit floats, and "16hf" as halves.
            .written = depth == "16f" ? Format::r32f : *find_format(concat("r", stored_depth)),
            .stored = *find_format(concat(layout == "rgb" ? "rgba" : layout, stored_depth))};
}

Pixels convert_texels(std::span<const std::byte> bytes, Extent extent, const TableFormat& format) {
    const auto values = decode_texels({{extent.width * format.channels, extent.height}, format.written, bytes});
    std::vector<Texel> texels(values.size() / format.channels, {0, 0, 0, 1});
    for (std::size_t i = 0; i < values.size(); ++i) texels[i / format.channels][i % format.channels] = values[i][0];
    return encode_texels(texels, extent, format.stored);
}

Pixels read_texels(const Block& block, Extent extent, TableFormat format) {
    std::vector<std::byte> bytes = decode_hexadecimal(block, "texture");
    const std::uint64_t count = std::uint64_t{extent.width} * extent.height;
    // mpv's older renderer takes halves for "16f", except on OpenGL. The length tells which the author wrote.
    const bool stores_halves = format_info(format.stored).name.ends_with("16f");
    if (stores_halves && bytes.size() == count * format.channels * 2) format.written = Format::r16f;

    const std::uint32_t texel_bytes = format.channels * format_info(format.written).bytes;
    if (bytes.size() != count * texel_bytes) {
        block.body_place.fail(concat("the texture's data has ", bytes.size(), " bytes, but its SIZE and FORMAT need ",
                                     count * texel_bytes));
    }
    if (texel_bytes != format_info(format.stored).bytes) return convert_texels(bytes, extent, format);
    return {extent, format.stored, std::move(bytes)};
}

Extent stacked_extent(const Table& table, const Place& place) {
    Extent extent{table.size.front(), 1};
    for (const std::uint32_t side : std::span(table.size).subspan(1)) extent.height *= side;
    if (extent.height > max_image_side) {
        place.fail(concat("a texture's height times its depth may be ", max_image_side), ErrorCode::limit_exceeded);
    }
    return extent;
}

ResourceSpec storage_of(const Table& table, Format format, const Place& place) {
    const std::uint32_t depth = table.size.size() == 3 ? table.size.back() : 1;
    ResourceSpec spec{.form = depth > 1 ? ResourceForm::volume : ResourceForm::image,
                      .size = Size::absolute(table.slice()),
                      .depth = depth,
                      .format = format,
                      .persistent = true,
                      .location = place.location()};
    if (table.pixels) spec.data = {table.pixels, &table.pixels->bytes};
    return spec;
}

}  // namespace

Table parse_table(const Block& block) {
    const Directive& first = block.directives.front();
    Table table{.name = first.name(), .size = {1, 1}};
    std::optional<TableFormat> format;
    bool is_storage = false;
    for (const Directive& directive : std::span(block.directives).subspan(1)) {
        if (directive.key == "SIZE") {
            table.size = directive.counts(1, 3, max_image_side);
        } else if (directive.key == "FORMAT") {
            format = read_table_format(directive);
        } else if (directive.key == "FILTER") {
            table.filter = static_cast<Filter>(directive.one_of(table_filters));
        } else if (directive.key == "BORDER") {
            table.wrap = static_cast<Wrap>(directive.one_of(table_borders));
        } else if (directive.key == "STORAGE") {
            is_storage = true;
        } else {
            directive.refuse(table_keys);
        }
    }
    if (!format) first.place.fail(concat("the texture '", table.name, "' has no FORMAT"));

    const bool starts_as_zeros = is_storage && split_words(block.body).empty();
    if (!starts_as_zeros)
        table.pixels = std::make_shared<Pixels>(read_texels(block, stacked_extent(table, first.place), *format));
    if (is_storage) table.storage = storage_of(table, format->stored, first.place);
    return table;
}

Extent Table::slice() const {
    return {size.front(), size.size() > 1 ? size[1] : 1};
}

}  // namespace frameloom::mpv
