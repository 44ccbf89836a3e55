#include "support/desktop.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include <arpa/inet.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/files.hpp"
#include "core/text.hpp"

namespace frameloom::test {
namespace {

using namespace std::chrono_literals;
using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

bool poll_until(const std::function<bool()>& holds, std::chrono::seconds patience = 120s) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(20ms);
    }
    return true;
}

}  // namespace

Background::Background(const std::filesystem::path& folder, const std::string& command) : process_(fork()) {
    if (process_ < 0) throw std::runtime_error("cannot start " + command);
    if (process_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // A test that crashes must not leave it behind.
    if (chdir(folder.c_str()) == 0) execlp("bash", "bash", "-c", command.c_str(), nullptr);
    _exit(127);
}

Background::~Background() {
    for (const int signal : {SIGTERM, SIGKILL}) {
        if (!status()) kill(process_, signal);
        poll_until([this] { return status().has_value(); }, 10s);
    }
}

std::optional<int> Background::status() {
    if (int how = 0; !status_ && waitpid(process_, &how, WNOHANG) == process_) {
        status_ = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
    }
    return status_;
}

DesktopTest::DesktopTest()
    : folder(std::filesystem::temp_directory_path() / concat("frameloom-desktop-", getpid())),
      environment_(concat("unset DISPLAY WAYLAND_DISPLAY; export XDG_CACHE_HOME=\"" BUILD_FOLDER "/tests/cache\" ",
                          "PATH=\"" BUILD_FOLDER "/bin:$PATH\"; ")) {
    std::filesystem::remove_all(folder);
    std::filesystem::create_directory(folder);
}

DesktopTest::~DesktopTest() {
    program_.reset();
    screen_.reset();
    std::filesystem::remove_all(folder);
}

int DesktopTest::run(const std::string& command) {
    Background shell(folder, concat(environment_, "exec >printed 2>&1; ", command));
    poll_until([&] { return shell.status().has_value(); }, 250s);
    printed = contents("printed");
    return shell.status().value_or(-1);
}

AssertionResult DesktopTest::open(const std::string& command) {
    // Xvfb picks a free display, says which once it is ready, and keeps its pixels in a file.
    screen_.emplace(folder,
                    "exec Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 900x600x24 -fbdir . 3>display 2>log");
    poll_until([&] { return contents("display").ends_with('\n') || screen_->status(); });
    if (screen_->status()) return AssertionFailure() << "Xvfb did not start: " << contents("log");
    environment_ += concat("export DISPLAY=:", contents("display"));

    program_.emplace(folder, concat(environment_, "exec >log 2>&1; exec ", command));
    const AssertionResult opened =
        eventually([&] { return run("xdotool search --onlyvisible --class frameloom") == 0; });
    environment_ += concat("W=", printed);
    // With no window manager, keys go to the window under the pointer.
    if (opened) xdotool("mousemove 2 2");
    return opened;
}

AssertionResult DesktopTest::exits_with(int status) {
    poll_until([&] { return program_->status().has_value(); });
    if (program_->status() == status) return AssertionSuccess();
    return AssertionFailure() << "the status is " << program_->status().value_or(-1) << "\n" << contents("log");
}

void DesktopTest::xdotool(const std::string& commands) {
    EXPECT_EQ(run("xdotool " + commands), 0) << commands << "\n" << printed;
}

void DesktopTest::resize(int width, int height) {
    xdotool(concat("windowsize $W ", width, " ", height));
}

AssertionResult DesktopTest::eventually(const std::function<bool()>& holds) {
    bool held = false;
    poll_until([&] { return (held = holds()) || program_->status(); });
    if (held) return AssertionSuccess();
    return AssertionFailure() << (program_->status() ? "the program ended" : "timed out") << "\n" << contents("log");
}

AssertionResult DesktopTest::shows(int x, int y, Rgb color) {
    const auto is_near = [](int a, int b) { return std::abs(a - b) <= 1; };
    return eventually([&] { return std::ranges::equal(pixel(x, y), color, is_near); })
           << "the pixel is " << ::testing::PrintToString(pixel(x, y));
}

AssertionResult DesktopTest::has_title(const std::string& part) {
    return eventually([&] { return run("xdotool getwindowname $W") == 0 && printed.find(part) != std::string::npos; })
           << "the title is " << printed;
}

AssertionResult DesktopTest::logs(const std::string& part) {
    return eventually([&] { return contents("log").find(part) != std::string::npos; });
}

Rgb DesktopTest::pixel(int x, int y) const {
    // An XWD file: a header of big-endian words, a colour table of 12-byte entries, and rows of BGRX.
    std::ifstream file(folder / "Xvfb_screen0", std::ios::binary);
    std::array<std::uint32_t, 20> header{};
    file.read(reinterpret_cast<char*>(header.data()), sizeof(header));
    file.seekg(ntohl(header[0]) + 12 * ntohl(header[19]) + y * ntohl(header[12]) + 4 * x);
    const Rgb bgr{file.get(), file.get(), file.get()};
    return {bgr[2], bgr[1], bgr[0]};
}

void DesktopTest::save(const std::string& name, const std::string& text) const {
    std::ofstream(folder / name) << text;
}

std::string DesktopTest::contents(const std::string& name) const {
    return std::filesystem::exists(folder / name) ? read_file(folder / name) : "";
}

}  // namespace frameloom::test
