#pragma once

#include <map>
#include <string>

#include "frameloom/chain/recipe.hpp"
#include "frameloom/post/post_stack.hpp"

namespace frameloom::app {

// The settings that `--set NAME=VALUE@TIME` animates. Their values depend on the frame alone, so parts and resumed runs
// agree with a whole one.
class KeyFrames {
public:
    // `text` is "VALUE@TIME". Throws `invalid_argument` for a key that does not fit its parameter or the earlier keys.
    void add(const Recipe& recipe, const std::string& name, const std::string& text);
    // Throws `invalid_argument` if that setting is animated too.
    void refuse_as_constant(const Recipe& recipe, const std::string& name) const;
    // These end an animation: by a parameter's qualified name, and where a new recipe has no use for the setting.
    void forget(const std::string& name);
    void keep_those_of(const PostStack& stack);

    [[nodiscard]] Values at(std::uint64_t frame, double seconds) const;
    // Sets those that differ from what the stack has.
    void apply(PostStack& stack, std::uint64_t frame, double seconds) const;

private:
    struct Track {
        bool counts_frames = false;
        bool holds = false;    // Each key lasts until the next: there is nothing between two choices.
        bool is_real = false;  // By the parameter's default or by any key. If not, values are rounded.
        std::map<double, Value> keys;

        [[nodiscard]] Value at(double position) const;
    };

    std::map<std::string, Track> tracks_;  // By the parameter's qualified name.
};

}  // namespace frameloom::app
