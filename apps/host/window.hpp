#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "frameloom/core/extent.hpp"
#include "frameloom/vulkan/device.hpp"

struct GLFWwindow;

namespace frameloom::host {

// A program's one resizable window. It is hidden until `show`, and its owner pumps GLFW's events.
class Window {
public:
    // `size` is cut down to the screen. Throws `unsupported` if there is no display, ending with `alternative`.
    Window(const std::string& title, Extent size, std::string_view alternative);

    void show() const;

    // `options` with the extensions that presenting to this window takes.
    [[nodiscard]] vulkan::DeviceOptions presentable(vulkan::DeviceOptions options) const;

    // In pixels, and 0x0 while it is minimized.
    [[nodiscard]] Extent size() const;
    [[nodiscard]] bool is_minimized() const { return size() == Extent{}; }
    [[nodiscard]] bool should_close() const;
    [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }

private:
    struct Close {
        void operator()(GLFWwindow* window) const;
    };
    std::unique_ptr<GLFWwindow, Close> window_;
};

}  // namespace frameloom::host
