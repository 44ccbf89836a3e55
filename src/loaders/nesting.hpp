#pragma once

#include <filesystem>
#include <vector>

#include "frameloom/loaders/load.hpp"

namespace frameloom {

// What a chain file shares with all that it includes, so that limits hold for the whole.
struct Nesting {
    std::vector<std::filesystem::path> open_files;  // From the outermost, each in one spelling.
    std::size_t includes = 0;
    std::size_t shader_bytes = 0;
    std::uint64_t texture_bytes = 0;
};

// As `load_chains` and `load_chain_text`.
Recipe load_nested_chains(std::span<const std::string> chains, const LoadOptions& options, Nesting& nesting);
Recipe load_nested_text(std::string_view text, const std::filesystem::path& file, const LoadOptions& options,
                        Nesting& nesting);

}  // namespace frameloom
