#pragma once

#include <filesystem>
#include <span>

#include "cli/options.hpp"

namespace frameloom::app {

// Throws `invalid_argument` if `--stats` or a dump would be written over a file that the run reads, over its output,
// or over another of them. The output itself may replace the input, since that is how a file is changed in place.
void refuse_overwrites(const RunOptions& options, std::span<const std::filesystem::path> chain_files,
                       std::span<const std::filesystem::path> dump_all_files);

}  // namespace frameloom::app
