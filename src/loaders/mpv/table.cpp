#include <charconv>

#include "frameloom/chain/plan.hpp"

#include "core/text.hpp"
#include "loaders/mpv/shader_file.hpp"

namespace frameloom::mpv {
namespace {

constexpr auto table_keys = std::to_array<std::string_view>({"SIZE", "FORMAT", "FILTER", "BORDER"});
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

std::vector<std::byte> decode_hexadecimal(const Block& block) {
    std::string digits;
    for (const std::string_view word : split_words(block.body)) digits += word;
    std::vector<std::byte> bytes;
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        const std::string_view pair = std::string_view(digits).substr(at, 2);
        std::uint8_t byte = 0;
        if (std::from_chars(pair.data(), pair.data() + pair.size(), byte, 16).ptr - pair.data() != 2) {
            block.body_place.fail(concat("the texture's data has '", pair, "' for a hexadecimal byte"));
        }
        bytes.push_back(std::byte{byte});
    }
    return bytes;
}

Pixels convert_texels(std::span<const std::byte> bytes, Extent extent, const TableFormat& format) {
    const auto values = decode_texels({{extent.width * format.channels, extent.height}, format.written, bytes});
    std::vector<Texel> texels(values.size() / format.channels, {0, 0, 0, 1});
    for (std::size_t i = 0; i < values.size(); ++i) texels[i / format.channels][i % format.channels] = values[i][0];
    return encode_texels(texels, extent, format.stored);
}

Pixels read_texels(const Block& block, Extent extent, TableFormat format) {
    std::vector<std::byte> bytes = decode_hexadecimal(block);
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

}  // namespace

Table parse_table(const Block& block) {
    const Directive& first = block.directives.front();
    Table table{.name = first.name(), .size = {1, 1}};
    std::optional<TableFormat> format;
    for (const Directive& directive : std::span(block.directives).subspan(1)) {
        if (directive.key == "SIZE") {
            table.size = directive.counts(1, 3, max_image_side);
        } else if (directive.key == "FORMAT") {
            format = read_table_format(directive);
        } else if (directive.key == "FILTER") {
            table.filter = static_cast<Filter>(directive.one_of(table_filters));
        } else if (directive.key == "BORDER") {
            table.wrap = static_cast<Wrap>(directive.one_of(table_borders));
        } else {
            directive.refuse(table_keys);
        }
    }
    if (!format) first.place.fail(concat("the texture '", table.name, "' has no FORMAT"));

    Extent extent{table.size.front(), 1};
    for (const std::uint32_t side : std::span(table.size).subspan(1)) extent.height *= side;
    if (extent.height > max_image_side) {
        first.place.fail(concat("a texture's height times its depth may be ", max_image_side),
                         ErrorCode::limit_exceeded);
    }
    table.pixels = std::make_shared<Pixels>(read_texels(block, extent, *format));
    return table;
}

}  // namespace frameloom::mpv
