#pragma once

#include <optional>
#include <string>

#include "jobs/job.hpp"
#include "media/input_file.hpp"

namespace frameloom::app {

// What a part of a video says of itself, so that `join` needs nothing but the parts and the input.
struct PartLabel {
    Part part;
    std::uint64_t job_start = 0;  // The frames of all parts together.
    std::uint64_t job_end = 0;
    bool reaches_input_end = false;
    bool needs_input = false;  // For its timestamps and its sound.
    bool conceals_damage = false;
    AVRational frame_rate{30, 1};
    Job job;  // With a fingerprint for the options.

    // The first frame of a part. That of the one after the last is the job's end.
    [[nodiscard]] std::uint64_t start_of(std::uint64_t number) const {
        return job_start + (job_end - job_start) * (number - 1) / part.count;
    }
    [[nodiscard]] std::uint64_t start() const { return start_of(part.number); }
    [[nodiscard]] std::uint64_t end() const { return start_of(part.number + 1); }
};

// One line, short enough for every container.
[[nodiscard]] std::string to_string(const PartLabel& label);

// y4m has no room for a tag, so its label is a file beside it.
[[nodiscard]] std::filesystem::path label_file_of(const std::filesystem::path& part);

// Throws `invalid_argument` if the file is no part, and `unsupported` if a later release wrote it.
[[nodiscard]] PartLabel read_label(const InputFile& file, const std::filesystem::path& path);

}  // namespace frameloom::app
