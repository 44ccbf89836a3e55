#pragma once

#include <optional>

#include "frameloom/chain/recipe.hpp"

#include "loaders/named_files.hpp"
#include "loaders/toml/toml_field.hpp"

namespace frameloom {

// One [[pass]] of a chain file. For an effect or an included chain, the spec has only a name, a source and an origin.
struct PassTable {
    PassSpec spec;
    std::optional<Recipe> effect;  // With the table's `params` as its defaults.
    bool is_included = false;      // `effect` is a chain from other files.
};

PassTable read_pass_table(const Field& table, NamedFiles& files, ColorMode color);

// Refuses the name of a parameter or push value that Frameloom fills in itself.
void check_value_name(const Field& field);

}  // namespace frameloom
