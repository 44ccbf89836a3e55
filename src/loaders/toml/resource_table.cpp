#include "loaders/toml/resource_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "frameloom/chain/plan.hpp"

#include "chain/refusals.hpp"
#include "loaders/reserved_names.hpp"
#include "loaders/toml/common_keys.hpp"

namespace frameloom {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::size_t faces_of_a_cube = 6;

enum class WordType : std::uint8_t { real, signed_integer, unsigned_integer };

std::vector<double> read_numbers(const Field& data) {
    Value value = data.value();
    if (value.type == ValueType::boolean) data.refuse("'data' must be numbers");
    return std::move(value.numbers);
}

void check_range(const Field& data, const std::vector<double>& numbers, double least, double most,
                 std::string_view holder) {
    const auto bad = std::ranges::find_if(numbers, [&](double number) { return !(number >= least && number <= most); });
    if (bad == numbers.end()) return;
    data.refuse("'data' has ", to_string(Value(*bad)), ", but ", holder, " holds ", to_string(Value(least)), " to ",
                to_string(Value(most)));
}

template <class Word>
Bytes words_of(const Field& data, std::string_view type) {
    const std::vector<double> numbers = read_numbers(data);
    check_range(data, numbers, std::numeric_limits<Word>::lowest(), std::numeric_limits<Word>::max(), type);
    Bytes bytes;
    for (const double number : numbers) {
        if (std::integral<Word> && number != std::floor(number)) {
            data.refuse("'data' has ", to_string(Value(number)), ", but ", type, " holds only whole numbers");
        }
        const auto word = std::bit_cast<std::array<std::byte, 4>>(static_cast<Word>(number));
        bytes.insert(bytes.end(), word.begin(), word.end());
    }
    return bytes;
}

Bytes read_words(const Field& data, WordType type) {
    if (type == WordType::real) return words_of<float>(data, "a float");
    return type == WordType::signed_integer ? words_of<std::int32_t>(data, "an int")
                                            : words_of<std::uint32_t>(data, "a uint");
}

void read_buffer(const Field& table, ResourceSpec& spec) {
    table.allow_keys({"bytes", "data", "type", "persistent"});
    const std::optional<Field> data = table.find("data");
    const std::optional<Field> type = table.find("type");
    if (data.has_value() == table.find("bytes").has_value()) table.refuse("give it either 'bytes' or 'data'");
    if (!data) {
        if (type) type->refuse("'type' is that of the numbers in 'data', and there are none");
        spec.bytes = table.require("bytes").positive();
        return;
    }
    spec.data = std::make_shared<const Bytes>(
        read_words(*data, type ? type->choice_of<WordType>({"float", "int", "uint"}) : WordType::real));
    spec.bytes = spec.data->size();
}

std::uint32_t layers_of(const ResourceSpec& spec) {
    return spec.form == ResourceForm::cube ? faces_of_a_cube : spec.depth;
}

Extent read_fixed_size(const Field& size) {
    const Extent extent = read_pair(size, "[16, 16], since its data is fixed");
    size.at_place([&] { check_extent(extent, "its size"); });
    return extent;
}

// What a format holds without clamping.
void check_fits_format(const Field& data, const std::vector<double>& numbers, const FormatInfo& format) {
    constexpr double largest_half = 65504;
    const double largest = format.name.ends_with("32f") ? std::numeric_limits<float>::max() : largest_half;
    const bool is_signed = format.is_float && format.format != Format::r11g11b10f;
    check_range(data, numbers, is_signed ? -largest : 0, format.is_float ? largest : 1, format.name);
}

void fill_from_numbers(const Field& table, const Field& data, ResourceSpec& spec) {
    const Extent extent = read_fixed_size(table.require("size"));
    const FormatInfo& format = format_info(spec.format);
    const std::vector<double> numbers = read_numbers(data);
    const std::uint64_t count = std::uint64_t{extent.width} * extent.height * layers_of(spec);
    if (numbers.size() != count * format.channels) {
        data.refuse("'data' has ", numbers.size(), " numbers, but ", count, " texels of ", format.name, " take ",
                    count * format.channels);
    }
    check_fits_format(data, numbers, format);
    std::vector<Texel> texels(count);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        texels[index / format.channels][index % format.channels] = static_cast<float>(numbers[index]);
    }
    spec.data =
        std::make_shared<const Bytes>(encode_texels(texels, {static_cast<std::uint32_t>(count), 1}, spec.format).bytes);
}

// An sRGB format takes the file's values as they are, so that a shader reads them decoded.
Pixels in_format(const Pixels& picture, Format format) {
    if (format == Format::rgba8_srgb) format = Format::rgba8;
    if (format == Format::bgra8_srgb) format = Format::bgra8;
    return picture.format == format ? picture : encode_texels(decode_texels(picture), picture.extent, format);
}

// Row by row, and from the left.
void append_tiles(const Pixels& picture, Extent tile, Bytes& bytes) {
    const std::size_t texel_bytes = format_info(picture.format).bytes;
    for (std::size_t top = 0; top < picture.extent.height; top += tile.height) {
        for (std::size_t left = 0; left < picture.extent.width; left += tile.width) {
            for (std::size_t row = top; row < top + tile.height; ++row) {
                const std::byte* start = picture.bytes.data() + (row * picture.extent.width + left) * texel_bytes;
                bytes.insert(bytes.end(), start, start + tile.width * texel_bytes);
            }
        }
    }
}

// A volume or a cube in one file is a strip of squares, unless it says otherwise.
Extent tile_of(const Field& table, const Field& file, ResourceForm form, Extent picture) {
    if (const auto size = table.find("size")) return read_fixed_size(*size);
    const std::uint32_t side = std::min(picture.width, picture.height);
    return file.is_list() || form == ResourceForm::image ? picture : Extent{side, side};
}

void check_holds_tiles(const Field& path, Extent picture, Extent tile, bool is_one_tile) {
    if (is_one_tile && picture != tile) {
        path.refuse("'", path.text(), "' is ", to_string(picture), ", but the first file is ", to_string(tile));
    }
    if (picture.width % tile.width == 0 && picture.height % tile.height == 0) return;
    path.refuse("'", path.text(), "' is ", to_string(picture), ", which cannot be cut into parts of ", to_string(tile),
                "; set 'size' to that of one part");
}

void fill_from_files(const Field& table, const Field& file, NamedFiles& files, ResourceSpec& spec) {
    const std::vector<Field> paths = file.is_list() ? file.items() : std::vector{file};
    if (paths.empty()) file.refuse("'file' is an empty list");
    Extent tile;
    Bytes bytes;
    for (const Field& path : paths) {
        const std::shared_ptr<const Pixels> picture = files.texture(path);
        path.at_place([&] { check_extent(picture->extent, "the image"); });
        if (picture->bytes.size() != Shape{picture->extent, picture->format}.bytes()) {
            path.refuse("the image does not have the bytes that its size and format call for");
        }
        if (&path == paths.data()) {
            tile = tile_of(table, file, spec.form, picture->extent);
            if (!table.find("format")) spec.format = picture->format;
        }
        check_holds_tiles(path, picture->extent, tile, file.is_list() && !table.find("size"));
        const std::uint64_t converted = Shape{picture->extent, spec.format}.bytes();
        files.count_texture_bytes(path, converted - std::min<std::uint64_t>(converted, picture->bytes.size()));
        append_tiles(in_format(*picture, spec.format), tile, bytes);
    }
    const std::uint64_t tiles = bytes.size() / Shape{tile, spec.format}.bytes();
    if (spec.form == ResourceForm::volume && !table.find("depth")) spec.depth = static_cast<std::uint32_t>(tiles);
    if (tiles != layers_of(spec)) {
        file.refuse("'file' gives ", tiles, tiles == 1 ? " part of " : " parts of ", to_string(tile), ", but it takes ",
                    layers_of(spec));
    }
    spec.size = Size::absolute(tile);
    spec.data = std::make_shared<const Bytes>(std::move(bytes));
}

void read_depth(const Field& table, ResourceSpec& spec) {
    const std::optional<Field> depth = table.find("depth");
    if (spec.form != ResourceForm::volume) {
        if (depth) depth->refuse("only a volume has a 'depth'");
    } else if (depth || !table.find("file")) {
        spec.depth = table.require("depth").positive();
        if (spec.depth > max_image_side) {
            depth->fail(ErrorCode::limit_exceeded, concat("'depth' is past the limit of ", max_image_side));
        }
    }
}

void read_image_of_any_form(const Field& table, NamedFiles& files, ColorMode color, ResourceSpec& spec) {
    table.allow_keys({"size", "depth", "format", "file", "data", "persistent", "encoding"});
    if (const auto field = table.find("size")) spec.size = read_size(*field);
    if (const auto field = table.find("format")) spec.format = read_format(*field);
    if (const auto field = table.find("encoding")) spec.encoding = read_encoding(*field, color);
    read_depth(table, spec);
    const std::optional<Field> file = table.find("file");
    const std::optional<Field> data = table.find("data");
    if (file && data) data->refuse("it has both 'file' and 'data'; keep one");
    if (file) fill_from_files(table, *file, files, spec);
    if (data) fill_from_numbers(table, *data, spec);
}

}  // namespace

std::string outside_name_of(const Field& entry) {
    if (entry.key().empty() || is_reserved_name(entry.key()))
        entry.refuse("'", entry.key(), "' is a reserved name; give it another");
    return "@" + entry.key();
}

ResourceSpec read_resource_table(const Field& entry, ResourceForm form, NamedFiles& files, ColorMode color) {
    ResourceSpec spec{.name = outside_name_of(entry), .form = form, .location = entry.location()};
    const Field table = entry.within(concat(to_string(form), " '", spec.name, "'"));
    if (form == ResourceForm::buffer) {
        read_buffer(table, spec);
    } else {
        read_image_of_any_form(table, files, color, spec);
    }
    spec.persistent = read_flag(table, "persistent");
    return spec;
}

}  // namespace frameloom
