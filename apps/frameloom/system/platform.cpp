#include "system/platform.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>

#include <sys/stat.h>

#ifdef _WIN32
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <poll.h>
#include <unistd.h>
#endif

namespace frameloom::app::platform {
namespace {

std::atomic<void (*)()> stop_handler = nullptr;
static_assert(decltype(stop_handler)::is_always_lock_free, "a signal handler reads it");

// The XDG base directory rules ignore a relative path.
std::filesystem::path absolute_folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    const std::filesystem::path folder = value != nullptr ? value : "";
    return folder.is_absolute() ? folder : "";
}

}  // namespace

std::filesystem::path user_cache_folder() {
    if (auto chosen = absolute_folder_in("XDG_CACHE_HOME"); !chosen.empty()) return chosen;
#if defined(_WIN32)
    return absolute_folder_in("LOCALAPPDATA");
#else
    const std::filesystem::path home = absolute_folder_in("HOME");
#if defined(__APPLE__)
    return home.empty() ? home : home / "Library" / "Caches";
#else
    return home.empty() ? home : home / ".cache";
#endif
#endif
}

#ifdef _WIN32

// Arguments and file names are UTF-8 already: the program's manifest asks for that.
void prepare_standard_streams() {
    for (std::FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    if (GetConsoleMode(console, &mode) != 0) SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// `_isatty` takes NUL for a terminal too.
bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &mode) != 0;
}

void catch_stop_signals(void (*handler)()) {
    struct Console {
        static BOOL WINAPI on_event(DWORD /*event*/) {
            stop_handler.load()();
            return TRUE;
        }
    };
    stop_handler = handler;
    SetConsoleCtrlHandler(Console::on_event, TRUE);
}

std::filesystem::path make_unique_folder(const std::filesystem::path& prefix) {
    for (;;) {
        std::wstring name = prefix.native() + L"XXXXXX";
        if (_wmktemp_s(name.data(), name.size() + 1) != 0) return {};
        if (_wmkdir(name.c_str()) == 0) return name;
        if (errno != EEXIST) return {};
    }
}

int descriptor_of(std::FILE* file) {
    return _fileno(file);
}

// Only a pipe can be asked. One that is closed fails the question, and is ready too.
bool wait_for_bytes(int descriptor, std::chrono::milliseconds limit) {
    auto* const handle = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
    const auto deadline = std::chrono::steady_clock::now() + limit;
    for (DWORD waiting = 0; PeekNamedPipe(handle, nullptr, 0, nullptr, &waiting, nullptr) != 0 && waiting == 0;) {
        if (std::chrono::steady_clock::now() >= deadline) return false;
        Sleep(1);
    }
    return true;
}

std::int64_t read_some(int descriptor, std::span<std::byte> into) {
    return _read(descriptor, into.data(), static_cast<unsigned>(into.size()));
}

std::int64_t read_at(int descriptor, std::uint64_t position, std::span<std::byte> into) {
    const std::int64_t before = seek(descriptor, 0, SEEK_CUR);
    if (before < 0 || seek(descriptor, static_cast<std::int64_t>(position), SEEK_SET) < 0) return -1;
    const std::int64_t count = read_some(descriptor, into);
    return seek(descriptor, before, SEEK_SET) < 0 ? -1 : count;
}

std::int64_t seek(int descriptor, std::int64_t offset, int origin) {
    return _lseeki64(descriptor, offset, origin);
}

std::optional<std::uint64_t> regular_file_size(int descriptor) {
    struct _stat64 status {};
    if (_fstat64(descriptor, &status) != 0 || (status.st_mode & _S_IFMT) != _S_IFREG) return std::nullopt;
    return status.st_size;
}

#else

void prepare_standard_streams() {}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

void catch_stop_signals(void (*handler)()) {
    stop_handler = handler;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        const auto before = std::signal(signal, [](int) { stop_handler.load()(); });
        // Under nohup a hangup is to stay ignored.
        if (before == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
    }
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

std::filesystem::path make_unique_folder(const std::filesystem::path& prefix) {
    std::string name = prefix.native() + "XXXXXX";
    return mkdtemp(name.data()) != nullptr ? name : "";
}

int descriptor_of(std::FILE* file) {
    return fileno(file);
}

bool wait_for_bytes(int descriptor, std::chrono::milliseconds limit) {
    pollfd wanted{.fd = descriptor, .events = POLLIN};
    return poll(&wanted, 1, static_cast<int>(limit.count())) > 0;
}

std::int64_t read_some(int descriptor, std::span<std::byte> into) {
    return read(descriptor, into.data(), into.size());
}

std::int64_t read_at(int descriptor, std::uint64_t position, std::span<std::byte> into) {
    return pread(descriptor, into.data(), into.size(), static_cast<off_t>(position));
}

std::int64_t seek(int descriptor, std::int64_t offset, int origin) {
    return lseek(descriptor, offset, origin);
}

std::optional<std::uint64_t> regular_file_size(int descriptor) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
}

#endif

}  // namespace frameloom::app::platform
