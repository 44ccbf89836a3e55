#include "viewer/imgui_versions.hpp"

#include <array>
#include <utility>

#include <GLFW/glfw3.h>

#define FRAMELOOM_IMGUI_HAS_EVENTS (IMGUI_VERSION_NUM >= 18900)

namespace frameloom::app {
namespace {

#if FRAMELOOM_IMGUI_HAS_EVENTS
constexpr ImGuiKey keypad_enter = ImGuiKey_KeypadEnter;
#else
constexpr ImGuiKey keypad_enter = ImGuiKey_KeyPadEnter;
#endif

// The keys that text fields need.
constexpr std::array<std::pair<ImGuiKey, int>, 15> editing_keys{{
    {ImGuiKey_Tab, GLFW_KEY_TAB},
    {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
    {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
    {ImGuiKey_Home, GLFW_KEY_HOME},
    {ImGuiKey_End, GLFW_KEY_END},
    {ImGuiKey_Delete, GLFW_KEY_DELETE},
    {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
    {ImGuiKey_Enter, GLFW_KEY_ENTER},
    {keypad_enter, GLFW_KEY_KP_ENTER},
    {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
    {ImGuiKey_A, GLFW_KEY_A},
    {ImGuiKey_C, GLFW_KEY_C},
    {ImGuiKey_V, GLFW_KEY_V},
    {ImGuiKey_X, GLFW_KEY_X},
    {ImGuiKey_Z, GLFW_KEY_Z},
}};

}  // namespace

void connect_to_glfw(ImGuiIO& io) {
    const auto copy = [](auto*, const char* text) { glfwSetClipboardString(nullptr, text); };
    const auto paste = [](auto*) { return glfwGetClipboardString(nullptr); };
#if IMGUI_VERSION_NUM >= 19110
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = copy;
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = paste;
#else
    io.SetClipboardTextFn = copy;
    io.GetClipboardTextFn = paste;
#endif
#if FRAMELOOM_IMGUI_HAS_EVENTS
    // The viewer spreads events over frames itself, and draws none for an event that ImGui would hold back.
    io.ConfigInputTrickleEventQueue = false;
#else
    for (const auto& [name, key] : editing_keys) io.KeyMap[name] = key;
#endif
}

#if FRAMELOOM_IMGUI_HAS_EVENTS

void move_pointer(ImGuiIO& io, ImVec2 position) {
    io.AddMousePosEvent(position.x, position.y);
}

void turn_wheel(ImGuiIO& io, float notches) {
    io.AddMouseWheelEvent(0, notches);
}

void set_button(ImGuiIO& io, int button, bool is_down) {
    io.AddMouseButtonEvent(button, is_down);
}

void set_key(ImGuiIO& io, int key, bool is_down) {
    for (const auto& [name, number] : editing_keys) {
        if (number == key) io.AddKeyEvent(name, is_down);
    }
}

void set_modifiers(ImGuiIO& io, int modifiers) {
    io.AddKeyEvent(ImGuiMod_Ctrl, (modifiers & GLFW_MOD_CONTROL) != 0);
    io.AddKeyEvent(ImGuiMod_Shift, (modifiers & GLFW_MOD_SHIFT) != 0);
    io.AddKeyEvent(ImGuiMod_Super, (modifiers & GLFW_MOD_SUPER) != 0);
}

#else

void move_pointer(ImGuiIO& io, ImVec2 position) {
    io.MousePos = position;
}

void turn_wheel(ImGuiIO& io, float notches) {
    io.MouseWheel += notches;
}

void set_button(ImGuiIO& io, int button, bool is_down) {
    io.MouseDown[button] = is_down;
}

void set_key(ImGuiIO& io, int key, bool is_down) {
    io.KeysDown[key] = is_down;
}

void set_modifiers(ImGuiIO& io, int modifiers) {
    io.KeyCtrl = (modifiers & GLFW_MOD_CONTROL) != 0;
    io.KeyShift = (modifiers & GLFW_MOD_SHIFT) != 0;
    io.KeySuper = (modifiers & GLFW_MOD_SUPER) != 0;
}

#endif

std::span<ImDrawList* const> draw_lists(const ImDrawData& data) {
#if IMGUI_VERSION_NUM >= 18980
    return {data.CmdLists.begin(), data.CmdLists.end()};
#else
    return {data.CmdLists, static_cast<std::size_t>(data.CmdListsCount)};
#endif
}

}  // namespace frameloom::app
