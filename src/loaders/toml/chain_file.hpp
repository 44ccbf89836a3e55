#pragma once

#include <filesystem>
#include <string_view>

#include "frameloom/loaders/load.hpp"

namespace frameloom {

// As `load_chain_file`, given the file's bytes.
Recipe parse_chain_file(std::string_view bytes, const std::filesystem::path& file, const LoadOptions& options);

}  // namespace frameloom
