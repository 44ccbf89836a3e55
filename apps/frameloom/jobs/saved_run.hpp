#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "jobs/job.hpp"
#include "media/video/journal.hpp"

namespace frameloom::app {

// The state file of a run that can be resumed. Every later release must go on opening it.
struct SavedRun {
    static constexpr int current_version = 1;

    int version = current_version;  // Of a later one, only `output` is read.
    std::string output;             // Tells it from the runs that write beside it.
    Job job;
    std::string input_stamp;
    std::string includes;
    std::uint64_t first_frame = 0;  // With the warm-up.
    Checkpoint checkpoint;
};

// Nothing if there is no such file, or if it is damaged.
[[nodiscard]] std::optional<SavedRun> read_saved_run(const std::filesystem::path& file);

// Replaces the file in one step. False if it cannot, with the reason in `errno`.
bool write_saved_run(const SavedRun& run, const std::filesystem::path& file);

}  // namespace frameloom::app
