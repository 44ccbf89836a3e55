#include "viewer/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/gui.hpp"

namespace frameloom::app {
namespace {

constexpr float zoom_per_notch = 1.25F;
// The zoom may always go as far as either the magnifications or the zooms allow.
constexpr float least_magnification = 0.25F;
constexpr float largest_magnification = 16;
constexpr float least_zoom = 1;
constexpr float largest_zoom = 128;

void draw_wipe_label(ImVec2 foot, float side, const char* text) {
    const ImVec2 size = ImGui::CalcTextSize(text);
    const float margin = std::round(0.3F * em());
    const ImVec2 corner{foot.x + side * 3 * margin - (side < 0 ? size.x : 0), foot.y - size.y - 3 * margin};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({corner.x - margin, corner.y - margin}, {corner.x + size.x + margin, corner.y + size.y + margin},
                       IM_COL32(0, 0, 0, 170), margin);
    list.AddText(corner, IM_COL32_WHITE, text);
}

}  // namespace

void Canvas::interact(const Pictures& pictures) {
    corner_ = ImGui::GetWindowPos();
    room_ = {std::max(ImGui::GetWindowWidth(), 1.0F), std::max(ImGui::GetWindowHeight(), 1.0F)};
    ImGui::SetCursorScreenPos(corner_);
    ImGui::InvisibleButton(
        "picture", room_,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    lay_out(pictures.shown);
    zoom_and_pan(pictures.shown);
    drag_wipe();
    follow_mouse(pictures);
}

void Canvas::fit() {
    magnification_ = 1;
    centre_ = {0.5F, 0.5F};
}

void Canvas::set_zoom(float zoom) {
    const float least = std::min(least_magnification * fitting_zoom_, least_zoom);
    const float largest = std::max(largest_magnification * fitting_zoom_, largest_zoom);
    magnification_ = std::clamp(zoom, least, largest) / fitting_zoom_;
}

float Canvas::wipe_position() const {
    return std::round(corner_.x + wipe_ * room_.x);
}

void Canvas::lay_out(const KeptPicture& picture) {
    const ImVec2 texels{static_cast<float>(picture.extent().width * picture.pixel_aspect),
                        static_cast<float>(picture.extent().height)};
    fitting_zoom_ = std::min(room_.x / texels.x, room_.y / texels.y);
    // On whole pixels, so that at 100% each shows one texel.
    size_ = {std::max(std::round(texels.x * zoom()), 1.0F), std::max(std::round(texels.y * zoom()), 1.0F)};
    origin_ = {std::round(corner_.x + room_.x / 2 - centre_.x * size_.x),
               std::round(corner_.y + room_.y / 2 - centre_.y * size_.y)};
}

void Canvas::zoom_and_pan(const KeptPicture& picture) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const ImVec2 held = mouse_uv();
        const float before = zoom();
        set_zoom(before * std::pow(zoom_per_notch, io.MouseWheel));
        centre_ = {std::lerp(held.x, centre_.x, before / zoom()), std::lerp(held.y, centre_.y, before / zoom())};
    }
    const bool pans = ImGui::IsItemActive() && !ImGui::IsItemActivated() && !io.MouseDown[ImGuiMouseButton_Left];
    if (pans) centre_ = {centre_.x - io.MouseDelta.x / size_.x, centre_.y - io.MouseDelta.y / size_.y};
    centre_ = {std::clamp(centre_.x, 0.0F, 1.0F), std::clamp(centre_.y, 0.0F, 1.0F)};
    lay_out(picture);
}

void Canvas::drag_wipe() {
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_near = wipes && ImGui::IsItemHovered() && std::abs(io.MousePos.x - wipe_position()) < 0.7F * em();
    if (is_near && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) drags_wipe_ = true;
    if (drags_wipe_ && ImGui::IsMousePosValid()) wipe_ = std::clamp((io.MousePos.x - corner_.x) / room_.x, 0.0F, 1.0F);
    drags_wipe_ &= io.MouseDown[ImGuiMouseButton_Left];
    if (!wipes) return;

    const ImVec2 foot{wipe_position(), corner_.y + room_.y};
    const ImVec2 handle{foot.x, corner_.y + room_.y / 2};
    const ImU32 color = ImGui::GetColorU32(is_near || drags_wipe_ ? ImGuiCol_SliderGrabActive : ImGuiCol_Text);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({foot.x - 1, corner_.y}, {foot.x + 1, foot.y}, color);
    list.AddCircleFilled(handle, 0.65F * em(), color);
    list.AddCircleFilled(handle, 0.4F * em(), ImGui::GetColorU32(ImGuiCol_WindowBg));
    draw_wipe_label(foot, -1, "before");
    draw_wipe_label(foot, 1, "after");
}

void Canvas::follow_mouse(const Pictures& pictures) {
    const bool paints = ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left) && !drags_wipe_;
    const ImVec2 uv = mouse_uv();
    const bool is_inside = ImGui::IsItemHovered() && uv.x >= 0 && uv.x < 1 && uv.y >= 0 && uv.y < 1;
    pointer_[2] = 0;
    if (paints || is_inside) pointer_ = {uv.x, uv.y, paints ? 1.0F : 0.0F, 0};

    cursor_.reset();
    if (!is_inside) return;
    const bool is_on_input = wipes && pictures.input.image && ImGui::GetIO().MousePos.x < wipe_position();
    const auto [width, height] = (is_on_input ? pictures.input : pictures.shown).extent();
    const auto texel_at = [](float share, std::uint32_t count) {
        return std::min(static_cast<std::uint32_t>(share * static_cast<float>(count)), count - 1);
    };
    cursor_ = {{texel_at(uv.x, width), texel_at(uv.y, height)}, is_on_input};
}

ImVec2 Canvas::mouse_uv() const {
    const ImVec2 pixel = ImGui::GetIO().MousePos;
    return {(pixel.x + 0.5F - origin_.x) / size_.x, (pixel.y + 0.5F - origin_.y) / size_.y};
}

}  // namespace frameloom::app
