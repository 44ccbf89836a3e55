#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace frameloom::app {

class WorkFolder;

// The file that a write to `target` reaches, which need not exist yet.
[[nodiscard]] std::filesystem::path behind_links(const std::filesystem::path& target);

// Keeps output out of sight until it is whole, so that a failed run harms no earlier one.
// Files are written into a hidden folder beside their place. What is still there at destruction is deleted.
class Staging {
public:
    // For `target` and files beside it. Throws `io` if it or its folder cannot be written.
    explicit Staging(const std::filesystem::path& target);
    ~Staging();
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    // Where to write what is to become `target`. A pipe or a device cannot be replaced, and is written directly.
    // Throws `io` if `target` could not be replaced.
    [[nodiscard]] std::filesystem::path place_for(const std::filesystem::path& target) const;

    // Writes a whole file there. Throws `io`.
    void write(const std::filesystem::path& target, std::string_view bytes) const;

    // How often `write` has succeeded.
    [[nodiscard]] std::uint64_t files_written() const { return files_written_; }

    // Moves every file into place, or none. A symbolic link stays, and the file that it names is replaced. A name for
    // an open stream, such as /dev/stdout, gets the bytes written to that stream.
    void commit() const;

    // The same for the files of several. Null entries are passed over.
    static void commit_together(std::span<const Staging* const> stagings);

    // Gives the files an unused name instead, and returns it: a file's for one, a folder's for several, and an empty
    // path for none. They also stay where they are, if the file system has hard links or `must_stay` is set.
    [[nodiscard]] std::filesystem::path keep_as_partial(bool must_stay = false) const;

    // Null for a pipe or a device.
    [[nodiscard]] WorkFolder* folder() const { return folder_.get(); }

    // Goes on in the folder of an earlier run.
    void replace_folder(std::unique_ptr<WorkFolder> folder);

private:
    std::filesystem::path destination_;
    std::unique_ptr<WorkFolder> folder_;
    mutable std::atomic<std::uint64_t> files_written_ = 0;
};

}  // namespace frameloom::app
