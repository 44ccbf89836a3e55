#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "frameloom/loaders/load.hpp"

#include "core/files.hpp"
#include "loaders/sources.hpp"
#include "loaders/toml/toml_field.hpp"

namespace frameloom {

inline constexpr std::size_t max_includes = 256;
inline constexpr std::size_t max_include_depth = 16;

// Reads the files that a chain file names, relative to it.
class NamedFiles {
public:
    // The chain file is among the nesting's open files while this lasts.
    NamedFiles(const std::filesystem::path& chain_file, const LoadOptions& options, Nesting& nesting);
    ~NamedFiles() { nesting_.open_files.pop_back(); }
    NamedFiles(const NamedFiles&) = delete;
    NamedFiles& operator=(const NamedFiles&) = delete;

    ShaderCode shader(const Field& path);
    [[nodiscard]] ShaderCode inline_shader(const Field& glsl) const;
    std::shared_ptr<const Pixels> texture(const Field& path);
    ResourceSpec lut(const Field& path);  // A `.cube` file, with no name yet.
    // One file of any kind of chain, or a list that runs as on the command line.
    Recipe chain(const Field& paths);
    // Counts data that is about to be made toward the limit for textures.
    void count_texture_bytes(const Field& field, std::uint64_t bytes);

    // The chain file, then each file that was read.
    [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return sources_.paths(); }
    Sources& sources() { return sources_; }

private:
    [[nodiscard]] std::filesystem::path locate(const Field& path) const;
    [[nodiscard]] std::filesystem::path one_spelling(const std::filesystem::path& file) const;
    void check_include(const Field& path, const std::filesystem::path& file);

    const LoadOptions& options_;
    Sources sources_;
    std::map<std::filesystem::path, ShaderCode> shaders_;
    Nesting& nesting_;
};

}  // namespace frameloom
