#include "media/staging.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "system/platform.hpp"

namespace frameloom::app {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& target, int reason) {
    throw Error(ErrorCode::io,
                fmt::format("cannot write '{}': {}", target.string(), std::generic_category().message(reason)));
}

// Listed first, since a folder that changes may be listed with gaps.
std::vector<fs::path> files_in(const fs::path& folder) {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
}

fs::path unused_name(const fs::path& folder, const std::string& stem, const std::string& extension) {
    fs::path name = folder / (stem + extension);
    for (int number = 2; fs::exists(fs::symlink_status(name)); ++number) {
        name = folder / fmt::format("{}-{}{}", stem, number, extension);
    }
    return name;
}

// The file that a write to `target` reaches, which need not exist yet.
fs::path behind_links(const fs::path& target) {
    constexpr int most_links = 40;
    std::error_code unknown;
    fs::path name = target;
    for (int links = 0; fs::is_symlink(name, unknown); ++links) {
        if (links == most_links) fail_to_write(target, ELOOP);
        name = name.parent_path() / fs::read_symlink(name);
    }
    return name;
}

void move_into_place(const fs::path& file, const fs::path& target) {
    const fs::path place = behind_links(target);
    std::error_code error;
    if (fs::exists(place)) fs::permissions(file, fs::status(place).permissions(), error);
    fs::rename(file, place, error);
    if (error == std::errc::cross_device_link) {
        const Staging beside(place);
        if (fs::copy_file(file, beside.place_for(place), error)) fs::rename(beside.place_for(place), place, error);
    }
    if (error) fail_to_write(target, error.default_error_condition().value());
}

}  // namespace

Staging::Staging(const fs::path& target) : destination_(target.parent_path()) {
    std::error_code unknown;
    if (fs::is_directory(target, unknown)) fail_to_write(target, EISDIR);
    if (fs::is_other(target, unknown)) return;
    folder_ = platform::make_unique_folder(behind_links(target).parent_path() / ".frameloom-");
    if (folder_.empty()) fail_to_write(target, errno);
}

Staging::~Staging() {
    std::error_code ignored;
    if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

fs::path Staging::place_for(const fs::path& target) const {
    std::error_code unknown;
    const fs::file_status status = fs::status(target, unknown);
    if (fs::is_directory(status)) fail_to_write(target, EISDIR);
    return folder_.empty() || fs::is_other(status) ? target : folder_ / target.filename();
}

void Staging::write(const fs::path& target, std::string_view bytes) const {
    std::ofstream file(place_for(target), std::ios::binary);
    file << bytes;
    file.close();
    if (!file) fail_to_write(target, errno);
}

void Staging::commit() const {
    if (folder_.empty()) return;
    for (const fs::path& file : files_in(folder_)) move_into_place(file, destination_ / file.filename());
}

fs::path Staging::keep_as_partial() const {
    const std::vector<fs::path> files = folder_.empty() ? std::vector<fs::path>{} : files_in(folder_);
    if (files.empty()) return {};
    const fs::path& first = files.front();
    if (files.size() == 1) {
        fs::path name = unused_name(destination_, first.stem().string() + ".partial", first.extension().string());
        move_into_place(first, name);
        return name;
    }
    fs::path name = unused_name(destination_, "partial-frames", "");
    fs::create_directory(name);
    for (const fs::path& file : files) move_into_place(file, name / file.filename());
    return name;
}

}  // namespace frameloom::app
