#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

namespace frameloom::app {

// Notices that files were saved, however an editor goes about it.
class FileWatch {
public:
    using Time = std::filesystem::file_time_type;

    // Watches these files from now on. They were read no earlier than `read_at`.
    void watch(const std::vector<std::filesystem::path>& files, Time read_at);

    // True once a change is followed by a call that sees no further one, so that a half-written file is not read.
    [[nodiscard]] bool poll();

private:
    struct Stamp {
        Time written;
        std::uintmax_t bytes = 0;

        bool operator==(const Stamp&) const = default;
    };
    static Stamp stamp_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, Stamp> stamps_;
    bool is_changing_ = false;
};

}  // namespace frameloom::app
