#include "media/work_folder.hpp"

#include <cerrno>
#include <fstream>
#include <mutex>
#include <set>
#include <string>

namespace frameloom::app {
namespace {

constexpr std::string_view work_folder_prefix = ".frameloom-";

struct KnownFolders {
    std::mutex mutex;
    std::set<std::filesystem::path> cleared_parents;
    std::set<std::filesystem::path> own;
};

KnownFolders& known_folders() {
    static KnownFolders known;
    return known;
}

bool has_state(const std::filesystem::path& folder) {
    std::error_code unknown;
    return std::filesystem::exists(WorkFolder::state_file(folder), unknown);
}

// Once only, or a thousand outputs would list their folder a thousand times.
void clear_abandoned(const std::filesystem::path& parent) {
    {
        const std::scoped_lock lock(known_folders().mutex);
        if (!known_folders().cleared_parents.insert(parent).second) return;
    }
    for (const std::filesystem::path& folder : WorkFolder::list(parent)) {
        if (has_state(folder)) continue;
        const std::unique_ptr<WorkFolder> abandoned = WorkFolder::take_over(folder);
        if (abandoned) abandoned->set_kept(!abandoned->is_from_this_machine() || has_state(folder));
    }
}

}  // namespace

std::unique_ptr<WorkFolder> WorkFolder::make(const std::filesystem::path& parent) {
    clear_abandoned(parent);
    const std::filesystem::path path = platform::make_unique_folder(parent / work_folder_prefix);
    if (path.empty()) return nullptr;
    // A file system without locks gives none, here and to whoever asks later. It is signed only once it is locked.
    auto folder = std::make_unique<WorkFolder>(path, platform::FileLock::create(path / "lock"));
    std::error_code error;
    if (std::filesystem::create_directory(folder->files(), error) && folder->sign()) return folder;
    const int reason = error ? error.default_error_condition().value() : errno;
    folder.reset();
    errno = reason;
    return nullptr;
}

std::unique_ptr<WorkFolder> WorkFolder::take_over(const std::filesystem::path& folder) {
    std::error_code unknown;
    if (!std::filesystem::exists(folder / "machine", unknown)) return nullptr;
    std::unique_ptr<platform::FileLock> lock = platform::FileLock::take(folder / "lock");
    if (!lock) return nullptr;
    auto taken = std::make_unique<WorkFolder>(folder, std::move(lock));
    taken->set_kept(true);
    return taken;
}

std::vector<std::filesystem::path> WorkFolder::list(const std::filesystem::path& parent) {
    std::vector<std::filesystem::path> folders;
    std::error_code unknown;
    for (const auto& entry : std::filesystem::directory_iterator(parent.empty() ? "." : parent, unknown)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with(work_folder_prefix) && is_directory(entry.symlink_status(unknown))) {
            folders.push_back(parent / name);
        }
    }
    return folders;
}

std::filesystem::path WorkFolder::state_file(const std::filesystem::path& folder) {
    return folder / "state.json";
}

void WorkFolder::clear_own() {
    const std::scoped_lock lock(known_folders().mutex);
    std::error_code ignored;
    for (const std::filesystem::path& folder : known_folders().own) {
        if (!has_state(folder)) std::filesystem::remove_all(folder, ignored);
    }
}

WorkFolder::WorkFolder(std::filesystem::path folder, std::unique_ptr<platform::FileLock> lock)
    : path_(std::move(folder)), lock_(std::move(lock)) {}

WorkFolder::~WorkFolder() {
    if (!is_kept_) {
        std::error_code ignored;
        // First, so that nobody resumes from half of it. Windows and NFS keep a file that is open.
        std::filesystem::remove(state_file(path_), ignored);
        std::filesystem::remove_all(files(), ignored);
        lock_.reset();
        std::filesystem::remove_all(path_, ignored);
    }
    const std::scoped_lock lock(known_folders().mutex);
    known_folders().own.erase(path_);
}

bool WorkFolder::is_from_this_machine() const {
    std::string machine;
    return std::getline(std::ifstream(path_ / "machine"), machine) && machine == platform::machine_name();
}

bool WorkFolder::sign() {
    {
        const std::scoped_lock lock(known_folders().mutex);
        known_folders().own.insert(path_);
    }
    std::ofstream file(path_ / "machine", std::ios::binary);
    file << platform::machine_name() << '\n';
    file.close();
    return !file.fail();
}

}  // namespace frameloom::app
