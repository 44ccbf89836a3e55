#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "system/platform.hpp"

namespace frameloom::app {

// A hidden folder for a run's unfinished files, which is deleted with this object. It is locked meanwhile, so a later
// run can tell that one whose process was killed has no owner.
class WorkFolder {
public:
    // Null if it cannot be made, with the reason in `errno`. The first call for a `parent` clears it of folders that
    // have no owner and nothing to resume from.
    [[nodiscard]] static std::unique_ptr<WorkFolder> make(const std::filesystem::path& parent);

    // Takes over the folder of a run that has ended. Null if it is still running.
    [[nodiscard]] static std::unique_ptr<WorkFolder> take_over(const std::filesystem::path& folder);

    // The work folders in `parent`, whoever owns them.
    [[nodiscard]] static std::vector<std::filesystem::path> list(const std::filesystem::path& parent);

    // A folder that holds this file can be resumed from.
    [[nodiscard]] static std::filesystem::path state_file(const std::filesystem::path& folder);

    // For a process that is about to end at once: deletes those of its folders that cannot be resumed from.
    static void clear_own();

    WorkFolder(std::filesystem::path folder, std::unique_ptr<platform::FileLock> lock);
    ~WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    // Holds what is to become output, and nothing else.
    [[nodiscard]] std::filesystem::path files() const { return path_ / "files"; }

    // Whether it stays on disk after this object.
    void set_kept(bool kept) { is_kept_ = kept; }

    // Where machines share a file system but not its locks, another's folder looks as if it had no owner.
    [[nodiscard]] bool is_from_this_machine() const;

    // Marks it as this machine's. False if that cannot be written.
    bool sign();

private:
    std::filesystem::path path_;
    std::unique_ptr<platform::FileLock> lock_;
    bool is_kept_ = false;
};

}  // namespace frameloom::app
