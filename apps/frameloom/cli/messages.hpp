#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace frameloom::app {

// To standard output. Throws `io` if it cannot be written.
void print_result(std::string_view text);

// Each is one line on standard error.
void print_note(std::string_view text);
void print_warning(std::string_view text);
void print_error(std::string_view text);

// A line with the frames done, their rate and the time left. It shows only on a terminal, and is erased at the end.
class Progress {
public:
    // `total` is 0 if it is unknown. It borrows the words.
    explicit Progress(std::uint64_t total, std::string_view unit = "frame", std::string_view rate_unit = "fps");
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void count_frame();

private:
    using Clock = std::chrono::steady_clock;

    std::uint64_t total_;
    std::string_view unit_;
    std::string_view rate_unit_;
    std::uint64_t done_ = 0;
    bool is_terminal_;
    Clock::time_point first_frame_;
    Clock::time_point last_shown_;
};

}  // namespace frameloom::app
