#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "run/run_times.hpp"

namespace frameloom::app {

// The file of `--camera`: a list of matrices, each 16 numbers or 4 columns of 4. Throws `io`.
[[nodiscard]] std::vector<Matrix> read_cameras(const std::filesystem::path& file);

// The file of `--stats`.
[[nodiscard]] std::string stats_json(std::uint64_t target_bytes, const RunTimes& times);

}  // namespace frameloom::app
