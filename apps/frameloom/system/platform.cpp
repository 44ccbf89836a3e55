#include "system/platform.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <string>
#include <thread>

#include <fcntl.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <share.h>
#include <windows.h>
#else
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace frameloom::app::platform {
namespace {

std::atomic<void (*)()> stop_handler = nullptr;
static_assert(decltype(stop_handler)::is_always_lock_free, "a signal handler reads it");
std::atomic<void (*)()> last_handler = nullptr;

// One request may arrive twice: `timeout` signals its child, and then the whole group.
bool is_second_request() {
    using Clock = std::chrono::steady_clock;
    static const Clock::time_point first = Clock::now();
    return Clock::now() - first > std::chrono::milliseconds(50);
}

}  // namespace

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

void catch_stop_signals(void (*first)(), void (*last)()) {
    struct Console {
        // An event that is not handled ends the process.
        static BOOL WINAPI on_event(DWORD /*event*/) {
            stop_handler.load()();
            if (!is_second_request()) return TRUE;
            last_handler.load()();
            return FALSE;
        }
    };
    stop_handler = first;
    last_handler = last;
    SetConsoleCtrlHandler(Console::on_event, TRUE);
}

std::string machine_name() {
    const char* name = std::getenv("COMPUTERNAME");
    return name != nullptr ? name : "";
}

bool may_write(const std::filesystem::path& path) {
    constexpr int write_permission = 2;
    return _waccess(path.c_str(), write_permission) == 0;
}

std::optional<int> descriptor_named(const std::filesystem::path& /*path*/) {
    return std::nullopt;
}

bool write_all(int descriptor, std::span<const std::byte> bytes) {
    return _write(descriptor, bytes.data(), static_cast<unsigned>(bytes.size())) == static_cast<int>(bytes.size());
}

std::unique_ptr<FileLock> FileLock::open(const std::filesystem::path& file, bool creates) {
    int descriptor = -1;
    const int flags = _O_RDWR | _O_NOINHERIT | (creates ? _O_CREAT : 0);
    if (_wsopen_s(&descriptor, file.c_str(), flags, _SH_DENYRW, _S_IREAD | _S_IWRITE) != 0) return nullptr;
    return std::make_unique<FileLock>(descriptor);
}

FileLock::~FileLock() {
    _close(descriptor_);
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

namespace {

std::array<int, 2> signal_pipe{-1, -1};

void on_stop_signal(int signal) {
    const int reason = errno;
    stop_handler.load()();
    const auto number = static_cast<char>(signal);
    if (write(signal_pipe[1], &number, 1) != 1) _exit(EXIT_FAILURE);
    errno = reason;
}

void await_second_signal() {
    char signal = 0;
    while (read(signal_pipe[0], &signal, 1) != 1 || !is_second_request()) {
    }
    last_handler.load()();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    _exit(EXIT_FAILURE);  // The first process of a container outlives that.
}

}  // namespace

void catch_stop_signals(void (*first)(), void (*last)()) {
    stop_handler = first;
    if (last_handler.exchange(last) != nullptr || pipe(signal_pipe.data()) != 0) return;
    std::thread(await_second_signal).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        const auto before = std::signal(signal, on_stop_signal);
        // Under nohup a hangup is to stay ignored.
        if (before == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
    }
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

std::string machine_name() {
    std::array<char, 256> name{};
    return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

bool may_write(const std::filesystem::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

std::optional<int> descriptor_named(const std::filesystem::path& path) {
    const std::string name = path.filename().string();
    int descriptor = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), descriptor);
    if (error != std::errc{} || end != name.data() + name.size()) return std::nullopt;
    std::error_code unknown;
    const std::filesystem::path folder = std::filesystem::canonical(path.parent_path(), unknown);
    if (unknown || folder != std::filesystem::canonical("/dev/fd", unknown)) return std::nullopt;
    return descriptor;
}

bool write_all(int descriptor, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count < 0) return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

std::unique_ptr<FileLock> FileLock::open(const std::filesystem::path& file, bool creates) {
    const int descriptor = ::open(file.c_str(), O_RDWR | O_CLOEXEC | (creates ? O_CREAT : 0), S_IRUSR | S_IWUSR);
    if (descriptor < 0) return nullptr;
    auto lock = std::make_unique<FileLock>(descriptor);
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : nullptr;
}

FileLock::~FileLock() {
    close(descriptor_);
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
