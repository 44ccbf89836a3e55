#include "media/file_names.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <vector>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

namespace frameloom::app {

std::string extension_of(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

FilePattern::FilePattern(std::string_view text) : text_(text) {
    while (!text.empty()) {
        const std::size_t end = text.find_first_not_of("0123456789", 1);
        if (text.starts_with('%') && end <= 3 && text[end] == 'd') {
            if (digits_ || text.find('/') != std::string_view::npos) {
                throw Error(ErrorCode::invalid_argument,
                            fmt::format("'{}' may hold one number, in its file name; write %% for a %", text_));
            }
            digits_ = 0;
            std::from_chars(&text[1], &text[end], *digits_);
            text.remove_prefix(end + 1);
        } else {
            (digits_ ? after_ : before_) += text.front();
            text.remove_prefix(text.starts_with("%%") ? 2 : 1);
        }
    }
}

std::filesystem::path FilePattern::path(std::uint64_t number) const {
    return digits_ ? fmt::format("{}{:0{}}{}", before_, number, std::max(*digits_, 1), after_) : before_;
}

std::string FilePattern::name() const {
    if (!is_numbered()) return path().stem().string();
    std::string name = std::filesystem::path(before_).filename().string();
    name.erase(name.find_last_not_of(" ._-") + 1);
    name += after_.substr(0, after_.rfind('.'));
    return name.empty() ? absolute(path()).lexically_normal().parent_path().filename().string() : name;
}

FilePattern::Range FilePattern::find_files() const {
    const std::size_t prefix = std::filesystem::path(before_).filename().string().size();
    std::vector<std::uint64_t> numbers;
    std::error_code no_folder;
    for (const auto& entry : std::filesystem::directory_iterator(absolute(path()).parent_path(), no_folder)) {
        const std::string name = entry.path().filename().string();
        if (name.size() <= prefix + after_.size()) continue;
        std::uint64_t number = 0;
        std::from_chars(&name[prefix], &name[name.size() - after_.size()], number);
        if (path(number).filename() == name) numbers.push_back(number);
    }
    if (numbers.empty()) throw Error(ErrorCode::io, fmt::format("cannot read '{}': no file matches it", text_));
    std::ranges::sort(numbers);
    const auto gap = std::ranges::adjacent_find(numbers, [](auto number, auto next) { return next != number + 1; });
    if (gap != numbers.end()) {
        throw Error(ErrorCode::io, fmt::format("the sequence '{}' has a gap: '{}' is missing, and it goes on at {}",
                                               text_, path(*gap + 1).string(), gap[1]));
    }
    return {numbers.front(), numbers.size()};
}

}  // namespace frameloom::app
