#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "frameloom/chain/recipe.hpp"

namespace frameloom {

struct LoadOptions {
    /// Decodes an image file of a chain's `[textures]`, as stored. Without it, such a chain is refused.
    std::function<Pixels(const std::filesystem::path&)> read_image;
};

/// Reads a TOML chain file and the shaders that it names. Throws `io` or `invalid_chain` with the file and line.
[[nodiscard]] Recipe load_chain_file(const std::filesystem::path& file, const LoadOptions& options = {});

/// What the command line does with its CHAIN arguments: each is a chain file, an mpv user shader or an effect's
/// name, and they run in order with colour converted where their modes differ. Throws `io` or `invalid_chain`.
[[nodiscard]] Recipe load_chains(std::span<const std::string> chains, const LoadOptions& options = {});

}  // namespace frameloom
