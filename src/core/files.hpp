#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "frameloom/core/text.hpp"

namespace frameloom {

// The most that a chain file, a shader or an include may hold.
inline constexpr std::uintmax_t max_file_bytes = 32U << 20;

// The file's bytes. Throws `io` or `limit_exceeded`, naming the file.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes = max_file_bytes);

// The same from `reader`, unless that is null.
std::string read_file(const std::filesystem::path& path, const FileReader* reader,
                      std::uintmax_t max_bytes = max_file_bytes);

// Null for an empty one.
std::shared_ptr<const FileReader> share_reader(const FileReader& reader);

// Throws `limit_exceeded` past `max_bytes`.
void check_file_size(std::uintmax_t size, const std::filesystem::path& path, std::uintmax_t max_bytes = max_file_bytes);

// Text as an editor saved it, without its byte order mark and with LF line ends. Throws `io` for UTF-16.
std::string clean_text(std::string_view text, std::string_view file_name);

}  // namespace frameloom
