#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include <gtest/gtest.h>
#include <sys/types.h>

namespace frameloom::test {

using Rgb = std::array<int, 3>;

// A shell command that runs in the background until it ends or this object goes.
class Background {
public:
    Background(const std::filesystem::path& folder, const std::string& command);
    ~Background();
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    // Its exit status, once it has ended. A signal gives 128 and its number.
    std::optional<int> status();

private:
    pid_t process_;
    std::optional<int> status_;
};

// A scratch folder, the built programs on the path, and on request a virtual screen with one program on it.
// Nothing here sleeps for a fixed time: every wait is for a condition, under a deadline that suits a busy machine.
class DesktopTest : public ::testing::Test {
protected:
    DesktopTest();
    ~DesktopTest() override;

    // Runs in the folder, with no display but the virtual one. Returns the status, and leaves all output in `printed`.
    int run(const std::string& command);

    // Starts the screen and the program, and waits for its window. Its output goes to the file "log".
    ::testing::AssertionResult open(const std::string& command);
    ::testing::AssertionResult exits_with(int status);

    // In `commands`, $W is the window.
    void xdotool(const std::string& commands);
    void resize(int width, int height);

    // These fail at the deadline, or as soon as the program has ended.
    ::testing::AssertionResult eventually(const std::function<bool()>& holds);
    ::testing::AssertionResult shows(int x, int y, Rgb color);
    ::testing::AssertionResult has_title(const std::string& part);
    ::testing::AssertionResult logs(const std::string& part);

    // The window has no frame and stays in the screen's corner, so these are its own coordinates.
    [[nodiscard]] Rgb pixel(int x, int y) const;

    void save(const std::string& name, const std::string& text) const;
    [[nodiscard]] std::string contents(const std::string& name) const;

    std::filesystem::path folder;
    std::string printed;

private:
    std::string environment_;
    std::optional<Background> screen_;
    std::optional<Background> program_;
};

}  // namespace frameloom::test
