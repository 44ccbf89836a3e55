#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "cli/options.hpp"

namespace frameloom::app {

// What decides a run's result, told by content alone: the same job on another machine, with its files at other paths,
// has the same fingerprints. Parts and state files store them, so the way in which they are made must not change.
struct Job {
    std::string input;
    std::string chain;
    std::string options;  // As they were typed, in a fixed order, and with fingerprints for files.

    bool operator==(const Job&) const = default;
};

// `chain_files` are those that the chains were loaded from.
[[nodiscard]] Job job_of(const RunOptions& options, std::span<const std::filesystem::path> chain_files);

[[nodiscard]] std::string fingerprint_of_text(std::string_view text);

// Of a file or a numbered sequence; "none" if there is no such thing. Of a large one it reads the size and samples, or
// each of N parts would read all of it.
[[nodiscard]] std::string fingerprint_of_input(const std::string& name);

// Changes whenever an input that is only sampled is written to, and is empty for any other.
[[nodiscard]] std::string stamp_of_input(const std::string& name);

// Of all their bytes, in any order and wherever they lie.
[[nodiscard]] std::string fingerprint_of_files(std::span<const std::filesystem::path> files);

}  // namespace frameloom::app
