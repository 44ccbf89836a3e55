#pragma once

#include <string_view>

#include "frameloom/chain/recipe.hpp"

#include "loaders/toml/toml_field.hpp"

// The values that both passes and resources take.
namespace frameloom {

// `example` ends the message for anything else.
Extent read_pair(const Field& field, std::string_view example);

Size read_size(const Field& field);
// From the table's `of`, `fraction` and `round`.
Size read_relative_size(const Field& table);

Format read_format(const Field& field);

// `color` is the file's, which gives the transfer function where the field does not.
Encoding read_encoding(const Field& field, ColorMode color);

// False if the table lacks the key.
bool read_flag(const Field& table, std::string_view key);

}  // namespace frameloom
