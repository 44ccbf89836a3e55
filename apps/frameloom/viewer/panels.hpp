#pragma once

#include <optional>

#include "viewer/canvas.hpp"
#include "viewer/live_chain.hpp"
#include "viewer/parameter_panel.hpp"

namespace frameloom::app {

// All that is in the window, and its keys. It borrows what it controls.
class Panels {
public:
    Panels(LiveChain& chain, Playback& playback) : chain_(chain), playback_(playback) {}

    // Declares one ImGui frame. `key` is what `Gui::begin_frame` returned, and `reading` the texel under the cursor.
    void show(int key, const std::optional<TexelProbe::Reading>& reading);

    [[nodiscard]] const Canvas& canvas() const { return canvas_; }

private:
    void act_on(int key);
    void show_side_panel();
    void show_transport();
    void show_seek_bar();
    void show_toolbar();
    void show_status(const std::optional<TexelProbe::Reading>& reading) const;
    void show_messages(ImVec2 corner, ImVec2 room) const;

    LiveChain& chain_;
    Playback& playback_;
    Canvas canvas_;
    SearchText search_{};
    bool scroll_to_shown_ = false;
    float parameters_height_ = 0;
};

}  // namespace frameloom::app
