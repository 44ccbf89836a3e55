#include "viewer/panels.hpp"

#include <algorithm>
#include <cmath>

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "cli/messages.hpp"
#include "viewer/gui.hpp"
#include "viewer/parameter_panel.hpp"
#include "viewer/pass_panel.hpp"

namespace frameloom::app {
namespace {

constexpr float side_panel_ems = 26;
constexpr float most_stops = 12;
constexpr std::array<const char*, 4> channel_names{"R", "G", "B", "A"};

// A fixed part of the window. A height of 0 fits the content.
template <class Content>
void show_panel(const char* name, ImVec2 corner, ImVec2 size, ImGuiWindowFlags flags, const Content& content) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                       ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;
    ImGui::Begin(name, nullptr, fixed | flags);
    content();
    ImGui::End();
}

void show_heading(std::string_view title) {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::AlignTextToFramePadding();
    show_text(title);
    ImGui::SameLine();
}

bool button_with_help(const char* label, bool is_on, std::string_view help, float width = 0) {
    const bool clicked = toggle_button(label, is_on, width);
    show_tooltip(help);
    ImGui::SameLine();
    return clicked;
}

void leave_gap() {
    ImGui::SameLine(0, 1.4F * em());
}

std::string describe_reading(const TexelProbe::Reading& reading) {
    std::string text = fmt::format("x {}  y {}  ", reading.position[0], reading.position[1]);
    for (std::uint32_t channel = 0; channel < format_info(reading.format).channels; ++channel) {
        text += fmt::format("    {} {:.5g}", channel_names[channel], reading.value[channel]);
    }
    return text;
}

}  // namespace

void Panels::show(int key, const std::optional<TexelProbe::Reading>& reading) {
    act_on(key);
    if (key == GLFW_KEY_P && reading) print_result(describe_reading(*reading) + "\n");

    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float side = std::round(std::min(side_panel_ems * em(), window.x / 2));
    const float bar = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    const ImVec2 corner{side, bar};
    const ImVec2 room{window.x - side, std::max(window.y - 2 * bar, 1.0F)};
    constexpr ImGuiWindowFlags still =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus;
    show_panel("side", {0, 0}, {side, std::max(window.y - bar, 1.0F)}, still, [&] { show_side_panel(); });
    show_panel("seek", {0, bar + room.y}, {side, bar}, still, [&] { show_seek_bar(); });
    show_panel("toolbar", {side, 0}, {room.x, bar}, still, [&] { show_toolbar(); });
    show_panel("status", {side, bar + room.y}, {room.x, bar}, still, [&] { show_status(reading); });
    show_panel("canvas", corner, room, still | ImGuiWindowFlags_NoBackground,
               [&] { canvas_.interact(chain_.pictures()); });
    show_messages(corner, room);

    chain_.set_keeps_input(canvas_.wipes);
    chain_.set_pointer(canvas_.pointer());
}

void Panels::act_on(int key) {
    const auto toggle_channel = [&](int channel) {
        canvas_.channel = canvas_.channel == channel ? std::nullopt : std::optional(channel);
    };
    const auto expose = [&](float stops) {
        canvas_.exposure = std::clamp(canvas_.exposure + stops, -most_stops, most_stops);
    };
    // clang-format off
    switch (key) {
        case GLFW_KEY_SPACE: playback_.set_playing(!playback_.is_playing()); break;
        case GLFW_KEY_RIGHT: playback_.step(); break;
        case GLFW_KEY_LEFT:  playback_.step_back(); break;
        case GLFW_KEY_HOME:  playback_.seek(0); break;
        case GLFW_KEY_UP:    move_selection(chain_, -1); break;
        case GLFW_KEY_DOWN:  move_selection(chain_, 1); break;
        case GLFW_KEY_F:     canvas_.fit(); break;
        case GLFW_KEY_1:     canvas_.set_zoom(1); break;
        case GLFW_KEY_R:     toggle_channel(0); break;
        case GLFW_KEY_G:     toggle_channel(1); break;
        case GLFW_KEY_B:     toggle_channel(2); break;
        case GLFW_KEY_A:     toggle_channel(3); break;
        case GLFW_KEY_MINUS: expose(-1); break;
        case GLFW_KEY_EQUAL: expose(1); break;
        case GLFW_KEY_0:     canvas_.exposure = 0; break;
        case GLFW_KEY_W:     canvas_.wipes = !canvas_.wipes; break;
        case GLFW_KEY_C:     copy_settings(chain_); break;
        case GLFW_KEY_S:     chain_.save_shown(); break;
        default: break;
    }
    // clang-format on
    scroll_to_shown_ |= key == GLFW_KEY_UP || key == GLFW_KEY_DOWN;
}

void Panels::show_side_panel() {
    show_transport();

    show_heading("Parameters");
    const float copy_width = 7 * em();
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - copy_width);
    ImGui::BeginDisabled(chain_.stack().settings().empty());
    if (ImGui::Button("Copy --set", {copy_width, 0})) copy_settings(chain_);
    ImGui::EndDisabled();
    show_tooltip("Copy the options that give 'frameloom run' these values, and print them (C)");

    show_search_box(chain_, search_);

    // The two lists share the height, and each takes what the other can spare.
    const float room = ImGui::GetContentRegionAvail().y;
    const float pass_rows =
        static_cast<float>(chain_.stack().plan().passes.size() + chain_.stack().plan().resources.size() + 4);
    const float most = std::max(0.55F * room, room - pass_rows * ImGui::GetTextLineHeightWithSpacing());
    ImGui::BeginChild("parameters", {0, std::max(std::min(parameters_height_, most), 1.0F)});
    show_parameters(chain_, search_.data());
    parameters_height_ = std::max(ImGui::GetCursorPosY(), em());
    ImGui::EndChild();

    double total_ms = 0;
    for (const PassStatus& pass : chain_.status()) total_ms += pass.gpu_ms;
    show_heading("Passes");
    show_right_aligned(fmt::format("GPU time {:.2f} ms", total_ms));
    const bool is_being_laid_out = ImGui::GetFrameCount() <= 2;
    show_passes(chain_, std::exchange(scroll_to_shown_, false) || is_being_laid_out);
}

void Panels::show_transport() {
    const bool plays = playback_.is_playing();
    if (button_with_help(plays ? "Pause###play" : "Play###play", false, "Play or pause (Space)", 4 * em())) {
        playback_.set_playing(!plays);
    }
    if (button_with_help("Step", false, "One frame on (Right)")) playback_.step();
    if (button_with_help("Reset", false, "Back to frame 0, with no state (Home)")) playback_.seek(0);
    show_right_aligned(fmt::format("frame {},  {:.2f} s", playback_.frame().moment.index, playback_.frame().seconds));
}

void Panels::show_seek_bar() {
    if (button_with_help("Save", false, "Write what is shown to a PNG in the current folder (S)")) chain_.save_shown();
    ImGui::BeginDisabled(playback_.is_pipe());
    if (button_with_help("Back", false, "One frame back, with no state (Left)")) playback_.step_back();
    std::uint64_t position = playback_.position();
    const std::uint64_t first = 0, last = playback_.last_position();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::SliderScalar("##seek", ImGuiDataType_U64, &position, &first, &last, nullptr,
                            ImGuiSliderFlags_AlwaysClamp)) {
        playback_.set_playing(false);
        playback_.seek(position);
    }
    ImGui::EndDisabled();
}

void Panels::show_toolbar() {
    if (button_with_help("Fit", canvas_.is_fitted(), "The whole picture (F). The wheel zooms; the right button pans")) {
        canvas_.fit();
    }
    const bool is_actual_size = std::abs(canvas_.zoom() - 1) < 1e-4F;
    if (button_with_help("100%", is_actual_size, "One pixel for each texel (1)")) canvas_.set_zoom(1);

    leave_gap();
    if (button_with_help("RGB", !canvas_.channel, "All channels")) canvas_.channel.reset();
    for (int channel = 0; channel < 4; ++channel) {
        const char* name = channel_names[channel];
        const std::string help = fmt::format("This channel alone ({})", name);
        if (button_with_help(name, canvas_.channel == channel, help)) canvas_.channel = channel;
    }

    leave_gap();
    if (button_with_help("Wipe", canvas_.wipes, "The input left of a line that you can drag (W)")) {
        canvas_.wipes = !canvas_.wipes;
    }

    leave_gap();
    ImGui::SetNextItemWidth(std::clamp(ImGui::GetContentRegionAvail().x, 1.0F, 16 * em()));
    ImGui::SliderFloat("##exposure", &canvas_.exposure, -most_stops, most_stops, "exposure %+.1f",
                       ImGuiSliderFlags_AlwaysClamp);
    show_tooltip("In stops, for the display only (- and =, or 0 for none)");
}

void Panels::show_status(const std::optional<TexelProbe::Reading>& reading) const {
    const KeptPicture& shown = chain_.pictures().shown;
    ImGui::AlignTextToFramePadding();
    if (reading) {
        show_text(describe_reading(*reading));
    } else {
        show_dim_text("Point at the picture to read a texel.");
    }
    leave_gap();
    show_right_aligned(fmt::format("{},  {},  {:.0f}%", shown_name(chain_),
                                   to_string(Shape{shown.extent(), shown.format()}), 100 * canvas_.zoom()));
}

void Panels::show_messages(ImVec2 corner, ImVec2 room) const {
    const std::string& error = chain_.error();
    const std::vector<std::string>& warnings = chain_.stack().warnings();
    if (error.empty() && warnings.empty()) return;

    ImGui::PushStyleColor(ImGuiCol_WindowBg, error.empty() ? IM_COL32(84, 64, 16, 255) : IM_COL32(112, 28, 28, 255));
    ImGui::SetNextWindowSizeConstraints({0, 0}, {room.x, room.y * (error.empty() ? 0.12F : 0.4F)});
    show_panel("messages", corner, {room.x, 0}, 0, [&] {
        ImGui::PushTextWrapPos();
        if (error.empty()) {
            std::ranges::for_each(warnings, show_text);
        } else {
            show_text(error);
            ImGui::TextColored({1, 1, 1, 0.65F}, "The picture is from the last chain that worked.");
        }
        ImGui::PopTextWrapPos();
    });
    ImGui::PopStyleColor();
}

}  // namespace frameloom::app
