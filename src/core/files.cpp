#include "core/files.hpp"

#include <fstream>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom {

std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes) {
    const Location location{.file = path.string()};
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw Error(ErrorCode::io, concat("cannot read '", path.string(), "': ", error.message()), location);
    check_file_size(size, path, max_bytes);
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        throw Error(ErrorCode::io, concat("cannot read '", path.string(), "'; check its permissions"), location);
    }
    return bytes;
}

std::string read_file(const std::filesystem::path& path, const FileReader* reader, std::uintmax_t max_bytes) {
    if (reader == nullptr) return read_file(path, max_bytes);
    std::string bytes;
    try {
        bytes = (*reader)(path.lexically_normal());
    } catch (const std::exception& error) {
        throw Error(ErrorCode::io, concat("cannot read '", path.string(), "': ", error.what()),
                    {.file = path.string()});
    }
    check_file_size(bytes.size(), path, max_bytes);
    return bytes;
}

std::shared_ptr<const FileReader> share_reader(const FileReader& reader) {
    return reader ? std::make_shared<const FileReader>(reader) : nullptr;
}

void check_file_size(std::uintmax_t size, const std::filesystem::path& path, std::uintmax_t max_bytes) {
    if (size <= max_bytes) return;
    throw Error(ErrorCode::limit_exceeded,
                concat("'", path.string(), "' has ", size, " bytes; the limit is ", max_bytes >> 20, " MiB"),
                {.file = path.string()});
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
