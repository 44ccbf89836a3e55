#include "cli/messages.hpp"

#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "system/platform.hpp"

namespace frameloom::app {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

// A message may come from any thread while that line is there, and takes its place.
std::atomic<bool> is_progress_shown = false;

// A closed standard error is no reason to fail.
void print_to_terminal(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_message(std::string_view kind, std::string_view text) {
    print_to_terminal(fmt::format("{}frameloom: {}: {}{}", is_progress_shown ? erase_line : "", kind, text,
                                  text.ends_with('\n') ? "" : "\n"));
}

}  // namespace

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Error(ErrorCode::io, "cannot write to standard output: " + std::generic_category().message(errno));
    }
}

void print_note(std::string_view text) {
    print_message("note", text);
}

void print_warning(std::string_view text) {
    print_message("warning", text);
}

void print_error(std::string_view text) {
    print_message("error", text);
}

Progress::Progress(std::uint64_t total, std::string_view unit, std::string_view rate_unit)
    : total_(total), unit_(unit), rate_unit_(rate_unit), is_terminal_(platform::is_terminal(stderr)) {}

Progress::~Progress() {
    if (is_terminal_ && done_ > 1) print_to_terminal(erase_line);
    is_progress_shown = false;
}

void Progress::count_frame() {
    const Clock::time_point now = Clock::now();
    // The rate is counted from the first frame on, since that one includes compiling the shaders.
    if (++done_ == 1) first_frame_ = now;
    if (!is_terminal_ || done_ == 1 || (done_ > 2 && now - last_shown_ < std::chrono::milliseconds(200))) return;
    last_shown_ = now;
    is_progress_shown = true;
    const double rate = static_cast<double>(done_ - 1) / std::chrono::duration<double>(now - first_frame_).count();
    if (done_ > total_) {
        print_to_terminal(fmt::format("{}{} {}, {:.1f} {}", erase_line, unit_, done_, rate, rate_unit_));
        return;
    }
    const long long seconds = std::llround(static_cast<double>(total_ - done_) / rate);
    print_to_terminal(fmt::format("{}{} {} of {} ({}%), {:.1f} {}, {}:{:02}:{:02} left", erase_line, unit_, done_,
                                  total_, 100 * done_ / total_, rate, rate_unit_, seconds / 3600, seconds / 60 % 60,
                                  seconds % 60));
}

}  // namespace frameloom::app
