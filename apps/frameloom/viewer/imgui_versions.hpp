#pragma once

#include <span>

#include <imgui.h>

// What Dear ImGui's interface has changed since 1.86. No other file asks for its version.

namespace frameloom::app {

// Gives ImGui the clipboard, and prepares it for the calls below.
void connect_to_glfw(ImGuiIO& io);

// Input for the next frame, by GLFW's numbers for buttons, keys and modifiers.
void move_pointer(ImGuiIO& io, ImVec2 position);
void turn_wheel(ImGuiIO& io, float notches);
void set_button(ImGuiIO& io, int button, bool is_down);
void set_key(ImGuiIO& io, int key, bool is_down);
void set_modifiers(ImGuiIO& io, int modifiers);

[[nodiscard]] std::span<ImDrawList* const> draw_lists(const ImDrawData& data);

}  // namespace frameloom::app
