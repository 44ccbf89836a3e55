#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "frameloom/chain/recipe.hpp"

namespace frameloom {

struct LoadOptions {
    /// Decodes an image file that a chain file names, as stored. Without it, such a chain is refused.
    std::function<Pixels(const std::filesystem::path&)> read_image;
    /// Supplies every other file: chains, shaders and includes. Without it they come from the disk. The recipe keeps
    /// it.
    FileReader read_file = nullptr;
    /// May be told which images `read_image` will be asked for next, in that order, so that a host can decode ahead.
    std::function<void(std::span<const std::filesystem::path>)> expect_images = nullptr;
};

/// Reads a TOML chain file and the shaders that it names. Throws `io` or `invalid_chain` with the file and line.
[[nodiscard]] Recipe load_chain_file(const std::filesystem::path& file, const LoadOptions& options = {});

/// The same from memory. `file` is not read: it names the chain and its errors, and paths are relative to it.
[[nodiscard]] Recipe load_chain_text(std::string_view text, const std::filesystem::path& file,
                                     const LoadOptions& options = {});

/// What the command line does with its CHAIN arguments: each is a chain file, an mpv user shader, a RetroArch preset or
/// shader, an ISF, Shadertoy or plain GLSL shader, a `.cube` LUT or an effect's name. They run in order, with colour
/// converted where their modes differ. Throws `io`, `invalid_chain` or `invalid_shader`.
[[nodiscard]] Recipe load_chains(std::span<const std::string> chains, const LoadOptions& options = {});

}  // namespace frameloom
