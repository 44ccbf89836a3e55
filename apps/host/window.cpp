#include "host/window.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>

#include "frameloom/core/error.hpp"

namespace frameloom::host {
namespace {

[[noreturn]] void fail_to_open(std::string problem, std::string_view alternative) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    if (reason != nullptr) problem.append(" (").append(reason).append(")");
    glfwTerminate();
    throw Error(ErrorCode::unsupported, problem.append("; ").append(alternative));
}

Extent fit_to_screen(Extent size) {
    int width = 0;
    int height = 0;
    if (GLFWmonitor* screen = glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(screen, nullptr, nullptr, &width, &height);
    if (width <= 0 || height <= 0) return size;
    return {std::min<std::uint32_t>(size.width, width), std::min<std::uint32_t>(size.height, height)};
}

}  // namespace

Window::Window(const std::string& title, Extent size, std::string_view alternative) {
    if (glfwInit() != GLFW_TRUE) fail_to_open("there is no display to open a window on", alternative);
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "frameloom");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "frameloom");
    const auto [width, height] = fit_to_screen(size);
    window_.reset(glfwCreateWindow(static_cast<int>(width), static_cast<int>(height), title.c_str(), nullptr, nullptr));
    if (!window_) fail_to_open("cannot open a window", alternative);
}

void Window::Close::operator()(GLFWwindow* window) const {
    glfwDestroyWindow(window);
    glfwTerminate();
}

void Window::show() const {
    glfwShowWindow(handle());
}

vulkan::DeviceOptions Window::presentable(vulkan::DeviceOptions options) const {
    // With no driver there are none, and creating the device then says what to install.
    std::uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    options.instance_extensions.insert(options.instance_extensions.end(), names, names + count);
    options.device_extensions.emplace_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    return options;
}

Extent Window::size() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(handle(), &width, &height);
    if (width <= 0 || height <= 0 || glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE) return {};
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

bool Window::should_close() const {
    return glfwWindowShouldClose(handle()) == GLFW_TRUE;
}

}  // namespace frameloom::host
