#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string_view>

#include <imgui.h>

#include "host/window.hpp"

namespace frameloom::app {

// Dear ImGui on a window: its context, look and input. Positions are in the window's pixels.
class Gui {
public:
    // Borrows the window, and takes its callbacks.
    explicit Gui(const host::Window& window);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    // Whether anything has happened to the window that no frame has seen.
    [[nodiscard]] bool has_events() const { return !events_.empty(); }

    // Returns the GLFW key that was pressed or repeated outside a text field, or 0.
    int begin_frame(Extent size);

private:
    // It returns whether it is a press or a release. A frame takes at most one of those, or it would miss a quick
    // click.
    using Event = std::function<bool(ImGuiIO&)>;

    void listen();
    static void queue(GLFWwindow* window, Event event);

    GLFWwindow* window_;
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
    std::deque<Event> events_;
    int key_ = 0;
    double time_ = 0;
};

// These take any text as it is, where ImGui would read % and ## in it.
void show_text(std::string_view text);
void show_dim_text(std::string_view text);
void show_right_aligned(std::string_view text);
// With its middle left out where the room is too small, since long names mostly differ at their ends.
void show_shortened(std::string_view text);
// Of the last item.
void show_tooltip(std::string_view text);

// A button that is lit while `is_on`.
bool toggle_button(const char* label, bool is_on, float width = 0);

// The font's height, which every length is given in.
[[nodiscard]] inline float em() {
    return ImGui::GetFontSize();
}

}  // namespace frameloom::app
