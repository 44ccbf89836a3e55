#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "run/chain_setup.hpp"
#include "viewer/file_watch.hpp"
#include "viewer/pictures.hpp"
#include "viewer/playback.hpp"

namespace frameloom::app {

// The command line's chains, running on the playback's frames and following their files.
//
// Once it is constructed, nothing that a user can edit or set makes it throw: the cause goes to `error()`, and the
// last good chain, its state and its pictures stay.
class LiveChain {
public:
    // Renders the first frame. It borrows all but `chain`.
    LiveChain(vulkan::Backend& backend, const ViewOptions& options, const LoadedChain& chain, Playback& playback);

    // Reloads, moves the playback on and renders, as far as each is due. Returns whether there is anything new to show.
    bool update();
    [[nodiscard]] ViewClock::time_point next_update() const;

    // The name of a pass or a resource, "@input", or nothing for the chain's output.
    void show(std::string name);
    void set_keeps_input(bool keeps);
    void set_pointer(const std::array<float, 4>& pointer);

    // In the next `update`.
    void save_shown() { wants_save_ = true; }

    // With no value, the chain's own holds again.
    void set(const std::string& name, const std::optional<Value>& value);

    [[nodiscard]] const std::string& shown() const { return shown_; }
    [[nodiscard]] const Pictures& pictures() const { return pictures_; }
    [[nodiscard]] const PostStack& stack() const { return stack_; }
    [[nodiscard]] const std::vector<PassStatus>& status() const { return status_; }  // With times smoothed.
    [[nodiscard]] const std::string& error() const;

private:
    bool reload_if_due();
    void reload();
    void advance();
    void render();
    void save();
    Pictures add_passes(const InputFrame& frame);
    PostInputs upload(const InputFrame& frame);
    ImageHandle input_as_rgb(const PostInputs& inputs);
    void note_encodings(Pictures& pictures, const Picture& source, bool has_planes) const;
    void note_status();
    bool attempt(std::string& error, const std::function<void()>& work);

    vulkan::Backend& backend_;
    const ViewOptions& options_;
    Playback& playback_;
    KeyFrames key_frames_;  // Those that the user has not taken over.
    PostOptions post_;
    PostStack stack_;
    video::Uploader uploader_;
    PostStack shown_to_srgb_;
    PostStack input_to_srgb_;
    std::optional<PostStack> planes_to_rgb_;
    vulkan::Graph graph_;

    FileWatch watch_;
    ViewClock::time_point next_poll_;
    ViewClock::time_point next_retry_;
    // Each stays until the same kind of work succeeds.
    std::string load_error_;
    std::string setting_error_;
    std::string run_error_;

    std::string shown_;
    bool keeps_input_ = false;
    std::array<float, 4> pointer_{};
    bool was_pressed_ = false;  // Since the last frame, so that a quick click is not lost.
    bool is_stale_ = false;
    bool wants_save_ = false;
    Pictures pictures_;
    std::vector<PassStatus> status_;
};

}  // namespace frameloom::app
