#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "frameloom/loaders/load.hpp"

#include "core/files.hpp"
#include "loaders/toml/toml_field.hpp"

namespace frameloom {

// Each pass holds a copy of its shader, so these count a file once for each time that it is named.
inline constexpr std::size_t max_shader_bytes = 256U << 20;
inline constexpr std::size_t max_texture_bytes = 2048U << 20;

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

// Reads the files that a chain file names, relative to it.
class NamedFiles {
public:
    NamedFiles(const std::filesystem::path& chain_file, const LoadOptions& options)
        : paths_{chain_file}, options_(options), reader_(share_reader(options.read_file)) {}

    ShaderCode shader(const Field& path);
    [[nodiscard]] ShaderCode inline_shader(const Field& glsl) const;
    std::shared_ptr<const Pixels> texture(const Field& path);
    ResourceSpec lut(const Field& path);  // A `.cube` file, with no name yet.
    // Counts data that is about to be made toward the limit for textures.
    void count_texture_bytes(const Field& field, std::uint64_t bytes);

    // The chain file, then each file that was read.
    [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }

private:
    [[nodiscard]] std::filesystem::path locate(const Field& path) const;

    std::vector<std::filesystem::path> paths_;
    const LoadOptions& options_;
    std::shared_ptr<const FileReader> reader_;
    std::map<std::filesystem::path, ShaderCode> shaders_;
    std::size_t shader_bytes_ = 0;
    std::uint64_t texture_bytes_ = 0;
};

}  // namespace frameloom
