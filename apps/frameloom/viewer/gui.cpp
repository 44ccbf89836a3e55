#include "viewer/gui.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include <GLFW/glfw3.h>

#include "viewer/imgui_versions.hpp"

namespace frameloom::app {
namespace {

constexpr float font_pixels = 15;
constexpr std::array<ImWchar, 7> latin_greek_cyrillic{0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2027, 0};

void load_font(ImFontAtlas& fonts, float scale) {
    ImFontConfig config;
    config.SizePixels = font_pixels * scale;
    config.RasterizerMultiply = 1.15F;
    if (std::filesystem::exists(FRAMELOOM_FONT)) {
        fonts.AddFontFromFileTTF(FRAMELOOM_FONT, config.SizePixels, &config, latin_greek_cyrillic.data());
    } else {
        fonts.AddFontDefault(&config);
    }
}

// Neutral greys, which do not tint the picture beside them.
void set_style(ImGuiStyle& style, float scale) {
    const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImColor color) {
        for (const ImGuiCol part : parts) style.Colors[part] = color;
    };
    paint({ImGuiCol_Text}, {228, 228, 230});
    paint({ImGuiCol_TextDisabled}, {164, 164, 170});
    paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableHeaderBg}, {36, 36, 39});
    paint({ImGuiCol_PopupBg}, {24, 24, 26});
    paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_Border}, {56, 56, 61});
    paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered},
          {72, 72, 79});
    paint({ImGuiCol_Header, ImGuiCol_HeaderActive}, {36, 66, 106});
    paint({ImGuiCol_ButtonActive, ImGuiCol_SliderGrab}, {52, 104, 170});
    paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive}, {104, 164, 240});
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.CellPadding = {4, 2};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);
}

ImVec2 to_pixels(GLFWwindow* window, double x, double y) {
    int points = 0;
    int pixels = 0;
    glfwGetWindowSize(window, &points, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    const double scale = points > 0 ? static_cast<double>(pixels) / points : 1;
    return {static_cast<float>(x * scale), static_cast<float>(y * scale)};
}

// Those that come with a key's event leave that key out on X11.
int held_modifiers(GLFWwindow* window) {
    const auto holds = [&](int left, int right) {
        return glfwGetKey(window, left) == GLFW_PRESS || glfwGetKey(window, right) == GLFW_PRESS;
    };
    return (holds(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL) ? GLFW_MOD_CONTROL : 0) |
           (holds(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT) ? GLFW_MOD_SHIFT : 0) |
           (holds(GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER) ? GLFW_MOD_SUPER : 0);
}

}  // namespace

Gui::Gui(const host::Window& window)
    : window_(window.handle()), context_(ImGui::CreateContext(), ImGui::DestroyContext) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    connect_to_glfw(io);

    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    load_font(*io.Fonts, scale);
    set_style(ImGui::GetStyle(), scale);
    listen();
}

void Gui::queue(GLFWwindow* window, Event event) {
    static_cast<Gui*>(glfwGetWindowUserPointer(window))->events_.push_back(std::move(event));
}

void Gui::listen() {
    static constexpr auto redraw = [](ImGuiIO&) { return false; };
    glfwSetWindowUserPointer(window_, this);
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { queue(window, redraw); });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { queue(window, redraw); });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        queue(window, [position = to_pixels(window, x, y)](ImGuiIO& io) {
            move_pointer(io, position);
            return false;
        });
    });
    glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int has_entered) {
        queue(window, [=](ImGuiIO& io) {
            if (has_entered == GLFW_FALSE && !ImGui::IsAnyMouseDown()) move_pointer(io, {-FLT_MAX, -FLT_MAX});
            return false;
        });
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double notches) {
        queue(window, [=](ImGuiIO& io) {
            turn_wheel(io, static_cast<float>(notches));
            return false;
        });
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        queue(window, [=](ImGuiIO& io) {
            io.AddInputCharacter(character);
            return false;
        });
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int modifiers) {
        if (button >= ImGuiMouseButton_COUNT) return;
        // ImGui learns what is hovered a frame late, so the move that came before gets a frame of its own.
        queue(window, [](ImGuiIO&) { return true; });
        queue(window, [=](ImGuiIO& io) {
            set_modifiers(io, modifiers);
            set_button(io, button, action == GLFW_PRESS);
            return true;
        });
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int) {
        if (key == GLFW_KEY_UNKNOWN) return;
        queue(window, [=, modifiers = held_modifiers(window)](ImGuiIO& io) {
            const bool is_down = action != GLFW_RELEASE;
            set_modifiers(io, modifiers);
            set_key(io, key, is_down);
            if (is_down && !io.WantTextInput) static_cast<Gui*>(glfwGetWindowUserPointer(window))->key_ = key;
            return action != GLFW_REPEAT;
        });
    });
}

int Gui::begin_frame(Extent size) {
    ImGuiIO& io = ImGui::GetIO();
    key_ = 0;
    for (bool is_full = false; !is_full && !events_.empty(); events_.pop_front()) is_full = events_.front()(io);
    const double before = std::exchange(time_, glfwGetTime());
    io.DeltaTime = std::max(static_cast<float>(time_ - before), FLT_EPSILON);
    io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
    ImGui::NewFrame();
    return key_;
}

void show_text(std::string_view text) {
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
}

void show_dim_text(std::string_view text) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    show_text(text);
    ImGui::PopStyleColor();
}

void show_right_aligned(std::string_view text) {
    const float spare =
        ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
    show_dim_text(text);
}

void show_shortened(std::string_view text) {
    constexpr std::size_t most_bytes = 120;
    const auto begins_a_letter = [&](std::size_t at) { return (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80; };
    std::string shown(text);
    for (std::size_t kept = std::min(text.size(), most_bytes);
         kept > 3 && ImGui::CalcTextSize(shown.c_str()).x > ImGui::GetContentRegionAvail().x;) {
        const std::size_t head = --kept / 3, tail = text.size() - (kept - head);
        if (begins_a_letter(head) && begins_a_letter(tail))
            shown = std::string(text.substr(0, head)).append("..").append(text.substr(tail));
    }
    show_text(shown);
}

void show_tooltip(std::string_view text) {
    if (text.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyMouseDown()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(28 * em());
    show_text(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool toggle_button(const char* label, bool is_on, float width) {
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered}) {
        ImGui::PushStyleColor(part, ImGui::GetStyleColorVec4(is_on ? ImGuiCol_ButtonActive : part));
    }
    const bool clicked = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return clicked;
}

}  // namespace frameloom::app
