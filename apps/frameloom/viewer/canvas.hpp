#pragma once

#include <array>
#include <optional>

#include <imgui.h>

#include "viewer/pictures.hpp"

namespace frameloom::app {

// How the picture is looked at: where in the window it lies, and what the mouse does to it.
class Canvas {
public:
    struct Cursor {
        std::array<std::uint32_t, 2> texel;
        bool is_on_input;  // Left of the wipe.
    };

    // Fills the current ImGui window. The wheel zooms, the right or middle button pans, and the left one paints.
    void interact(const Pictures& pictures);

    void fit();
    // Pixels for each texel.
    void set_zoom(float zoom);
    [[nodiscard]] float zoom() const { return magnification_ * fitting_zoom_; }
    [[nodiscard]] bool is_fitted() const { return magnification_ == 1 && centre_.x == 0.5F && centre_.y == 0.5F; }

    // In the window's pixels.
    [[nodiscard]] ImVec2 origin() const { return origin_; }
    [[nodiscard]] ImVec2 size() const { return size_; }
    [[nodiscard]] float wipe_position() const;

    [[nodiscard]] const std::optional<Cursor>& cursor() const { return cursor_; }
    [[nodiscard]] const std::array<float, 4>& pointer() const { return pointer_; }  // `flPointer`

    float exposure = 0;          // In stops.
    std::optional<int> channel;  // The one that is shown alone.
    bool wipes = false;

private:
    void lay_out(const KeptPicture& picture);
    void zoom_and_pan(const KeptPicture& picture);
    void drag_wipe();
    void follow_mouse(const Pictures& pictures);
    [[nodiscard]] ImVec2 mouse_uv() const;

    ImVec2 corner_;  // Of the area that it has.
    ImVec2 room_;
    // The framing is relative to a fitted picture, so that passes of different sizes show the same part.
    float magnification_ = 1;
    ImVec2 centre_{0.5F, 0.5F};
    float wipe_ = 0.5F;  // Across the area.
    bool drags_wipe_ = false;

    float fitting_zoom_ = 1;
    ImVec2 origin_;
    ImVec2 size_;
    std::optional<Cursor> cursor_;
    std::array<float, 4> pointer_{};
};

}  // namespace frameloom::app
