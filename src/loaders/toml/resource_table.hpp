#pragma once

#include "loaders/named_files.hpp"
#include "loaders/toml/toml_field.hpp"

namespace frameloom {

// One entry of a chain file's [images], [volumes], [cubes] or [buffers].
ResourceSpec read_resource_table(const Field& entry, ResourceForm form, NamedFiles& files, ColorMode color);

// The "@" name that passes know the entry by, of [textures] too. Refuses those of the host's images.
std::string outside_name_of(const Field& entry);

}  // namespace frameloom
