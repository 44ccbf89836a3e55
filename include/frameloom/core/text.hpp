#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// What every reader of users' text needs, so that a host's own loader behaves as Frameloom's do.

namespace frameloom {

/// Stands in for the disk: gives the bytes of a file, or throws a `std::exception` if it has none. A path has no "."
/// or inner "..". Includes are read when a shader is compiled, which is after loading and on several threads at once.
using FileReader = std::function<std::string(const std::filesystem::path& file)>;

/// A text file as an editor saved it, without its byte order mark and with LF line ends.
/// Throws `io`, also for UTF-16, or `limit_exceeded` past 32 MiB, naming the file.
[[nodiscard]] std::string read_text(const std::filesystem::path& file);

/// The finite number that all of `text` spells, as in "-1.5e3", in any locale.
[[nodiscard]] std::optional<double> parse_decimal(std::string_view text);

/// "; did you mean 'x'?" for the known name nearest to `name`, or nothing if none is near.
[[nodiscard]] std::string did_you_mean(std::string_view name, std::span<const std::string_view> known);

}  // namespace frameloom
