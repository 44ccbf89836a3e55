#include "loaders/toml/common_keys.hpp"

#include <array>

namespace frameloom {

Extent read_pair(const Field& field, std::string_view example) {
    const std::vector<Field> items = field.is_list() ? field.items() : std::vector<Field>{};
    if (items.size() != 2) field.refuse("'", field.key(), "' must be two whole numbers, as in ", example);
    return {items[0].positive(), items[1].positive()};
}

Size read_relative_size(const Field& table) {
    Length length;
    if (const auto anchor = table.find("of"); anchor && anchor->is_table()) {
        anchor->allow_keys({"pass"});
        length.anchor = Anchor::named;
        length.name = anchor->require("pass").name();
    } else if (anchor && anchor->name().starts_with('@')) {
        length.anchor = Anchor::named;
        length.name = anchor->name();
    } else if (anchor) {
        length.anchor = anchor->choice_of<Anchor>({"source", "input", "output"});
    }
    if (const auto field = table.find("fraction")) {
        const Extent fraction = read_pair(*field, "[1, 2]");
        length.numerator = fraction.width;
        length.denominator = fraction.height;
    }
    if (const auto field = table.find("round")) length.rounding = field->choice_of<Rounding>({"down", "nearest"});
    return {length, length};
}

Size read_size(const Field& field) {
    if (field.is_table()) {
        field.allow_keys({"of", "fraction", "round"});
        return read_relative_size(field);
    }
    if (!field.is_text()) return Size::absolute(read_pair(field, "[640, 360], or a name such as \"half\""));
    const std::array sizes{Size::of_source(), Size::of_input(), Size::of_output(), Size::half(), Size::quarter()};
    return sizes.at(field.choice_of<std::size_t>({"source", "input", "output", "half", "quarter"}));
}

Format read_format(const Field& field) {
    std::vector<std::string_view> names;
    for (const FormatInfo& info : all_formats()) names.push_back(info.name);
    return all_formats()[field.choice(names)].format;
}

bool read_flag(const Field& table, std::string_view key) {
    const std::optional<Field> field = table.find(key);
    return field && field->flag();
}

TransferFunction read_transfer(const Field& field) {
    using enum TransferFunction;
    return std::array{linear, srgb, bt709, bt1886, pq, hlg}.at(
        field.choice_of<std::size_t>({"linear", "srgb", "bt709", "bt1886", "pq", "hlg"}));
}

Encoding read_encoding(const Field& field, ColorMode color) {
    Encoding encoding{.transfer = color == ColorMode::linear ? TransferFunction::linear : TransferFunction::srgb};
    if (!field.is_table()) {
        const std::array usual{Encoding{}, Encoding{.transfer = TransferFunction::srgb},
                               Encoding{.kind = OutputKind::data}};
        return usual.at(field.choice_of<std::size_t>({"linear", "srgb", "data"}));
    }
    field.allow_keys({"primaries", "transfer", "alpha"});
    if (const auto key = field.find("primaries"))
        encoding.primaries = std::array{bt709_primaries, display_p3_primaries, bt2020_primaries}.at(
            key->choice_of<std::size_t>({"bt709", "display-p3", "bt2020"}));
    if (const auto key = field.find("transfer")) encoding.transfer = read_transfer(*key);
    if (const auto key = field.find("alpha")) encoding.alpha = key->choice_of<AlphaMode>({"straight", "premultiplied"});
    return encoding;
}

}  // namespace frameloom
