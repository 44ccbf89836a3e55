#pragma once

#include <vector>

#include "cli/options.hpp"

namespace frameloom::app {

// Whether the command may stand for several runs: it has a folder, -i twice, "{name}" or --skip-existing.
[[nodiscard]] bool is_for_many_files(const RunOptions& options);

// One input of such a command, and what "{name}" means for it.
struct FileJob {
    std::string input;
    std::string name;

    // The options of a run of this input alone.
    [[nodiscard]] RunOptions apply_to(RunOptions options) const;
};

// In the order of the options, and a folder's files by name. It prints what it passes over.
// Throws `invalid_argument` if two would write one file, or one would write another's input.
[[nodiscard]] std::vector<FileJob> list_jobs(const RunOptions& options);

}  // namespace frameloom::app
