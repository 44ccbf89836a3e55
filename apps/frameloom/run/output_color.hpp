#pragma once

#include <optional>
#include <string>

#include "frameloom/video/picture.hpp"

namespace frameloom::app {

// What an output can say of its colour.
struct ColorRoom {
    std::string name;          // For messages, such as "JPEG".
    bool holds_light = false;  // Linear floats, with any primaries.
    bool has_profile = false;
    bool has_codes = false;
    bool is_deep = false;  // More than 8 bits, or no fewer than its input.
    // Whoever reads it is told its colour in another way, as for a pipe. It takes whatever is asked for.
    bool is_bare = false;
};

// Chooses the encoding of what is written: the one that is asked for, or the result's own if the output can state it,
// or else sRGB, with a note.
class OutputColor {
public:
    // Throws `unsupported` if the output cannot be in the encoding that is asked for.
    OutputColor(ColorRoom room, std::optional<Encoding> asked);

    // What the file gets of a result that was made from `input`.
    [[nodiscard]] Encoding choose(const Encoding& result, const video::Picture& input);

    // The same, and every later result is converted to it too, as a video needs.
    const Encoding& settle(const Encoding& result, const video::Picture& input);

    // For `FrameInfo::output_encoding`: nothing if the result is written as it is.
    [[nodiscard]] std::optional<Encoding> conversion_of(const Encoding& result, const video::Picture& input);

private:
    [[nodiscard]] bool holds(const Encoding& encoding) const;
    [[nodiscard]] Encoding as_asked(const Encoding& own) const;
    void note_once(const std::string& text);

    ColorRoom room_;
    std::optional<Encoding> asked_;
    std::optional<Encoding> settled_;
    bool has_noted_ = false;
};

}  // namespace frameloom::app
