#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

// All that the program does differently on Linux, macOS and Windows. A call that fails leaves its reason in `errno`.

namespace frameloom::app::platform {

// Makes standard input and output carry bytes unchanged, and the console understand UTF-8 and escape sequences.
void prepare_standard_streams();

[[nodiscard]] bool is_terminal(std::FILE* stream);

// From now on Ctrl-C, a request to terminate and a hangup call `first`, which must be safe in a signal handler. A
// second one calls `last` on a thread of its own, and then ends the process, whatever it is waiting for. A closed pipe
// or a file size limit becomes a write error.
void catch_stop_signals(void (*first)(), void (*last)());

// Makes a folder for this user alone, whose name is `prefix` and six random characters. Empty if it fails.
[[nodiscard]] std::filesystem::path make_unique_folder(const std::filesystem::path& prefix);

[[nodiscard]] std::string machine_name();

// Whether this user may change that file or folder.
[[nodiscard]] bool may_write(const std::filesystem::path& path);

// The descriptor that a name such as /dev/fd/1 stands for. No link at the end of the path is followed.
[[nodiscard]] std::optional<int> descriptor_named(const std::filesystem::path& path);

[[nodiscard]] bool write_all(int descriptor, std::span<const std::byte> bytes);

// A file that one holder has at a time. The system frees it when the process ends, however it does.
class FileLock {
public:
    // Each is null if the lock cannot be had. `take` needs the file to exist.
    [[nodiscard]] static std::unique_ptr<FileLock> create(const std::filesystem::path& file) {
        return open(file, true);
    }
    [[nodiscard]] static std::unique_ptr<FileLock> take(const std::filesystem::path& file) { return open(file, false); }

    explicit FileLock(int descriptor) : descriptor_(descriptor) {}
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    static std::unique_ptr<FileLock> open(const std::filesystem::path& file, bool creates);

    int descriptor_;
};

// The rest reads files past the C library's buffer, which would hide from `wait_for_bytes` what has arrived.

[[nodiscard]] int descriptor_of(std::FILE* file);

// Whether `read_some` would return at once.
[[nodiscard]] bool wait_for_bytes(int descriptor, std::chrono::milliseconds limit);

// The number of bytes read: 0 at the end, and negative if it fails.
[[nodiscard]] std::int64_t read_some(int descriptor, std::span<std::byte> into);

// The same for the bytes at `position`. The file's own position stays.
[[nodiscard]] std::int64_t read_at(int descriptor, std::uint64_t position, std::span<std::byte> into);

// The new position, or negative if it fails. `origin` is SEEK_SET, SEEK_CUR or SEEK_END.
[[nodiscard]] std::int64_t seek(int descriptor, std::int64_t offset, int origin);

// Nothing for a pipe or a device.
[[nodiscard]] std::optional<std::uint64_t> regular_file_size(int descriptor);

}  // namespace frameloom::app::platform
