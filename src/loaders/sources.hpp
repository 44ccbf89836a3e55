#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "frameloom/loaders/load.hpp"

#include "loaders/nesting.hpp"

namespace frameloom {

// Each pass holds a copy of its shader, so these count a file once for each time that it is named.
inline constexpr std::size_t max_shader_bytes = 256U << 20;
inline constexpr std::size_t max_texture_bytes = 2048U << 20;

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

// The files that one chain is loaded from. Its functions throw `io` or `limit_exceeded`.
class Sources {
public:
    Sources(const LoadOptions& options, Nesting& nesting);

    // The file that `name` means in `within`. A backslash separates folders, as on Windows, unless a file really has
    // one in its name.
    [[nodiscard]] std::filesystem::path locate(std::string_view name, const std::filesystem::path& within) const;

    [[nodiscard]] bool exists(const std::filesystem::path& file) const;

    // Without a byte order mark, and with LF line ends.
    std::string text(const std::filesystem::path& file);
    std::shared_ptr<const Pixels> image(const std::filesystem::path& file);
    void expect_images(std::span<const std::filesystem::path> files) const {
        if (options_.expect_images) options_.expect_images(files);
    }

    void count_shader_bytes(std::size_t bytes);
    void count_texture_bytes(std::uint64_t bytes);

    // For a file that was read in another way.
    void note(const std::filesystem::path& file) { paths_.push_back(file); }

    [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }
    [[nodiscard]] const std::shared_ptr<const FileReader>& reader() const { return reader_; }

private:
    const LoadOptions& options_;
    Nesting& nesting_;
    std::shared_ptr<const FileReader> reader_;
    std::vector<std::filesystem::path> paths_;
};

}  // namespace frameloom
