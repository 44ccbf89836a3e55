#include "core/files.hpp"

#include <fstream>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom {

std::string read_file(const std::filesystem::path& path) {
    const Location location{.file = path.string()};
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw Error(ErrorCode::io, concat("cannot read '", path.string(), "': ", error.message()), location);
    if (size > max_file_bytes) {
        throw Error(ErrorCode::limit_exceeded,
                    concat("'", path.string(), "' has ", size, " bytes; the limit is ", max_file_bytes >> 20, " MiB"),
                    location);
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        throw Error(ErrorCode::io, concat("cannot read '", path.string(), "'; check its permissions"), location);
    }
    return bytes;
}

std::string clean_text(std::string_view text, std::string_view file_name) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Error(ErrorCode::io, concat(file_name, ": the file is UTF-16; save it as UTF-8"),
                    {.file = std::string(file_name)});
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::string cleaned;
    cleaned.reserve(text.size());
    char before = 0;
    for (const char letter : text) {
        if (letter != '\n' || before != '\r') cleaned += letter == '\r' ? '\n' : letter;
        before = letter;
    }
    return cleaned;
}

std::string read_text(const std::filesystem::path& file) {
    return clean_text(read_file(file), file.string());
}

}  // namespace frameloom
