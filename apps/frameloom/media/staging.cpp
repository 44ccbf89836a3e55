#include "media/staging.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <map>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/work_folder.hpp"

namespace frameloom::app {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& target, int reason) {
    throw Error(ErrorCode::io,
                fmt::format("cannot write '{}': {}", target.string(), std::generic_category().message(reason)));
}

void check_written(const fs::path& target, const std::error_code& error) {
    if (error) fail_to_write(target, error.default_error_condition().value());
}

// Listed first, since a folder that changes may be listed with gaps.
std::vector<fs::path> files_in(const WorkFolder* folder) {
    if (folder == nullptr) return {};
    std::vector<fs::path> files{fs::directory_iterator(folder->files()), fs::directory_iterator()};
    std::ranges::sort(files);
    return files;
}

fs::path unused_name(const fs::path& folder, const std::string& stem, const std::string& extension) {
    fs::path name = folder / (stem + extension);
    for (int number = 2; fs::exists(fs::symlink_status(name)); ++number) {
        name = folder / fmt::format("{}-{}{}", stem, number, extension);
    }
    return name;
}

// The links end at a file, or at a name for one of the process's open streams.
fs::path follow_links(const fs::path& target, bool stops_at_stream) {
    constexpr int most_links = 40;
    std::error_code unknown;
    fs::path name = target;
    for (int links = 0; fs::is_symlink(name, unknown); ++links) {
        if (stops_at_stream && platform::descriptor_named(name)) break;
        if (links == most_links) fail_to_write(target, ELOOP);
        name = name.parent_path() / fs::read_symlink(name);
    }
    return name;
}

// The shell has opened that file, perhaps to append to it, and others may be writing to it too.
std::optional<int> stream_behind(const fs::path& target) {
    return platform::descriptor_named(follow_links(target, true));
}

// A rename asks only the folder, and would replace a file that its owner has protected.
void check_replaceable(const fs::path& target) {
    std::error_code unknown;
    const fs::file_status status = fs::status(target, unknown);
    if (fs::is_directory(status)) fail_to_write(target, EISDIR);
    if (fs::is_other(status) || stream_behind(target)) return;
    if (fs::exists(status) && !platform::may_write(target)) fail_to_write(target, errno);
    if (fs::is_symlink(target, unknown) && !platform::may_write(behind_links(target).parent_path() / ".")) {
        fail_to_write(target, errno);
    }
}

void pour_into(int descriptor, const fs::path& file, const fs::path& target) {
    std::ifstream from(file, std::ios::binary);
    std::vector<char> bytes(std::size_t{1} << 16);
    while (from.read(bytes.data(), static_cast<std::streamsize>(bytes.size())).gcount() > 0) {
        if (!platform::write_all(descriptor, as_bytes(std::span(bytes).first(from.gcount())))) {
            fail_to_write(target, errno);
        }
    }
}

// Replaces files as one: whatever can fail is done before the first is touched, and the rest can be undone.
class Replacements {
public:
    void add(const fs::path& file, const fs::path& target) {
        check_replaceable(target);
        if (const std::optional<int> stream = stream_behind(target))
            return pourings_.push_back({file, target, *stream});
        Move move{.file = file, .target = target, .place = behind_links(target)};
        std::error_code error;
        if (fs::is_symlink(target, error) || !fs::equivalent(file.parent_path() / "../..", folder_of(move), error)) {
            move.file = spare_name(move);
            fs::create_hard_link(file, move.file, error);
            if (error) fs::copy_file(file, move.file, error);
            check_written(target, error);
        }
        if (fs::exists(move.place)) {
            fs::permissions(move.file, fs::status(move.place).permissions(), error);
            move.earlier = spare_name(move);
        }
        moves_.push_back(std::move(move));
    }

    void make() const {
        for (const Pouring& pouring : pourings_) pour_into(pouring.stream, pouring.file, pouring.target);
        for (std::size_t done = 0; done < moves_.size(); ++done) {
            const std::error_code error = make(moves_[done]);
            if (!error) continue;
            for (std::size_t left = done; left > 0; --left) undo(moves_[left - 1]);
            check_written(moves_[done].target, error);
        }
    }

private:
    struct Move {
        fs::path file;
        fs::path target;
        fs::path place;
        fs::path earlier;  // Where the file that is replaced waits until all are.
    };

    struct Pouring {
        fs::path file;
        fs::path target;
        int stream = 0;
    };

    static fs::path folder_of(const Move& move) { return move.place.parent_path() / "."; }

    fs::path spare_name(const Move& move) {
        std::unique_ptr<WorkFolder>& folder = spare_folders_[move.place.parent_path()];
        if (!folder) folder = WorkFolder::make(move.place.parent_path());
        if (!folder) fail_to_write(move.target, errno);
        return folder->files() / std::to_string(spare_names_++);
    }

    // A second link leaves no moment without a file. Where there are none, the last move needs no way back anyway.
    [[nodiscard]] std::error_code make(const Move& move) const {
        std::error_code error;
        bool is_moved_aside = false;
        if (!move.earlier.empty() && &move != &moves_.back()) {
            fs::create_hard_link(move.place, move.earlier, error);
            is_moved_aside = static_cast<bool>(error);
            if (is_moved_aside) fs::rename(move.place, move.earlier, error);
            if (error) return error;
        }
        fs::rename(move.file, move.place, error);
        std::error_code ignored;
        if (error && is_moved_aside) fs::rename(move.earlier, move.place, ignored);
        return error;
    }

    static void undo(const Move& move) {
        std::error_code ignored;
        fs::rename(move.place, move.file, ignored);
        if (!move.earlier.empty()) fs::rename(move.earlier, move.place, ignored);
    }

    std::vector<Move> moves_;
    std::vector<Pouring> pourings_;
    std::map<fs::path, std::unique_ptr<WorkFolder>> spare_folders_;
    std::size_t spare_names_ = 0;
};

void give_second_name(const fs::path& file, const fs::path& name, bool must_stay) {
    std::error_code error;
    fs::create_hard_link(file, name, error);
    if (error && !must_stay) fs::rename(file, name, error);
    if (error) fs::copy_file(file, name, error);
    check_written(name, error);
}

}  // namespace

fs::path behind_links(const fs::path& target) {
    return follow_links(target, false);
}

Staging::Staging(const fs::path& target) : destination_(target.parent_path()) {
    check_replaceable(target);
    std::error_code unknown;
    if (fs::is_other(target, unknown)) return;
    folder_ = WorkFolder::make(stream_behind(target) ? fs::temp_directory_path() : behind_links(target).parent_path());
    if (!folder_) fail_to_write(target, errno);
}

Staging::~Staging() = default;

fs::path Staging::place_for(const fs::path& target) const {
    check_replaceable(target);
    std::error_code unknown;
    if (!folder_ || fs::is_other(target, unknown)) return target;
    fs::path place = folder_->files() / target.filename();
    // What an earlier run left there may have a second name, as a partial file.
    if (fs::exists(place, unknown) && fs::hard_link_count(place, unknown) > 1) fs::remove(place, unknown);
    return place;
}

void Staging::write(const fs::path& target, std::string_view bytes) const {
    std::ofstream file(place_for(target), std::ios::binary);
    file << bytes;
    file.close();
    if (!file) fail_to_write(target, errno);
    ++files_written_;
}

void Staging::commit() const {
    commit_together(std::array{this});
}

void Staging::commit_together(std::span<const Staging* const> stagings) {
    Replacements replacements;
    for (const Staging* staging : stagings) {
        if (staging == nullptr) continue;
        for (const fs::path& file : files_in(staging->folder())) {
            replacements.add(file, staging->destination_ / file.filename());
        }
    }
    replacements.make();
}

fs::path Staging::keep_as_partial(bool must_stay) const {
    const std::vector<fs::path> files = files_in(folder());
    if (files.empty()) return {};
    const fs::path& first = files.front();
    if (files.size() == 1) {
        fs::path name = unused_name(destination_, first.stem().string() + ".partial", first.extension().string());
        give_second_name(first, name, must_stay);
        return name;
    }
    fs::path name = unused_name(destination_, "partial-frames", "");
    fs::create_directory(name);
    for (const fs::path& file : files) give_second_name(file, name / file.filename(), must_stay);
    return name;
}

void Staging::replace_folder(std::unique_ptr<WorkFolder> folder) {
    folder_ = std::move(folder);
}

}  // namespace frameloom::app
