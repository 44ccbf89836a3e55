#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace frameloom {

// The most that a chain file, a shader or an include may hold.
inline constexpr std::uintmax_t max_file_bytes = 32U << 20;

// The file's bytes. Throws `io` or `limit_exceeded`, naming the file.
std::string read_file(const std::filesystem::path& path);

// Text as an editor saved it, without its byte order mark and with LF line ends. Throws `io` for UTF-16.
std::string clean_text(std::string_view text, std::string_view file_name);

}  // namespace frameloom
