#include "viewer/file_watch.hpp"

#include <utility>

namespace frameloom::app {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
    std::error_code missing;  // Such a file has a stamp too, and changes it by appearing.
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

void FileWatch::watch(const std::vector<std::filesystem::path>& files, Time read_at) {
    const auto known = std::exchange(stamps_, {});
    for (const std::filesystem::path& file : files) {
        const auto old = known.find(file);
        stamps_[file] = old != known.end() ? old->second : stamp_of(file);
        is_changing_ |= old == known.end() && stamps_[file].written >= read_at;
    }
}

bool FileWatch::poll() {
    bool changed = false;
    for (auto& [file, stamp] : stamps_) {
        const Stamp now = stamp_of(file);
        changed |= std::exchange(stamp, now) != now;
    }
    return std::exchange(is_changing_, changed) && !changed;
}

}  // namespace frameloom::app
