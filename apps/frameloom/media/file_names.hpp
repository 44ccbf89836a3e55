#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace frameloom::app {

// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

// A path whose file name may hold one "%d" or "%04d". "%%" is a percent sign, and so is any other "%".
class FilePattern {
public:
    // Throws `invalid_argument` for a second number, or one in a folder's name.
    explicit FilePattern(std::string_view text);

    [[nodiscard]] bool is_numbered() const { return digits_.has_value(); }

    [[nodiscard]] std::filesystem::path path(std::uint64_t number = 0) const;

    // The stem without the number and what sets that off: "shot" for "shot.%04d.exr". If nothing is left, the folder's.
    [[nodiscard]] std::string name() const;

    struct Range {
        std::uint64_t first = 0;
        std::uint64_t count = 0;
    };

    // The numbers of the files that exist. Throws `io` if there are none, or if one between them is missing.
    [[nodiscard]] Range find_files() const;

private:
    std::string text_;
    std::string before_;
    std::optional<int> digits_;
    std::string after_;
};

}  // namespace frameloom::app
