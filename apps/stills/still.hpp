#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "frameloom/video/picture.hpp"

#include "stills/metadata.hpp"

// Files of still images, from bytes and to bytes. Any thread may call anything here. Errors do not name the file.

namespace frameloom::app {

using video::Picture;

// Grey or RGB with the file's own values, and what else the file holds.
struct Still {
    Picture picture;
    Metadata metadata;
};

// How many of a file's first bytes `is_only_ever_still` needs.
inline constexpr std::size_t signature_bytes = 64;

// Whether a file that begins so is for `decode_still`. One that begins as PNG or JPEG does may also be a video.
[[nodiscard]] bool is_only_ever_still(std::string_view start);

// Nothing for a kind of file that none of the libraries reads. `layer` is for EXR, and may be empty.
// Throws `io` for a damaged file, `unsupported`, `limit_exceeded`, and `invalid_argument` for a wrong layer.
[[nodiscard]] std::optional<Still> decode_still(std::string_view bytes, const std::string& layer);

// For pixels that were decoded elsewhere: what `decode_still` does to every result.
void complete_still(Still& still);

// The frames of an animated WebP.
struct Animation {
    Metadata metadata;
    std::vector<int> milliseconds;  // How long each frame is shown.
    std::function<Picture()> next;
};

// Nothing for any other file.
[[nodiscard]] std::optional<Animation> open_animation(std::string_view bytes);

enum class SampleDepth : std::uint8_t { eight, sixteen, half, full_float };

struct StillOptions {
    std::optional<SampleDepth> depth;  // What the user asks for.
    bool is_deep = false;              // Whether the input has more than 8 bits.
    bool has_encoded_floats = false;   // Whether it has those, which a copy keeps.
    std::optional<double> quality;     // From 0, the best, to 63.
    std::string compression;
};

// A kind of file that can be written.
struct StillFormat {
    std::string_view name;
    std::array<std::string_view, 2> extensions;
    Capacity capacity;
    bool has_alpha = true;
    bool has_sixteen_bits = true;
    bool has_floats = false;
    bool holds_light = false;  // Its samples are linear and premultiplied floats.
    std::vector<std::string_view> compressions;
    std::string (*encode)(const Picture&, const Metadata&, const StillOptions&) = nullptr;
    // For a format that holds only a part of something: the name of the rest, or nothing.
    std::string (*partly_lost)(const Metadata&) = nullptr;
};

// For an extension in lower case with its dot. Null if there is none.
[[nodiscard]] const StillFormat* find_still_format(std::string_view extension);

// Throws `invalid_argument` for a depth or a compression that the format lacks.
void check_options(const StillFormat& format, const StillOptions& options);

// What `encode_still` takes.
[[nodiscard]] video::PictureFormat samples_for(const StillFormat& format, const StillOptions& options, bool has_alpha);

struct EncodedStill {
    std::string bytes;
    std::vector<std::string> lost;  // The names of what the file has no place for.
};

[[nodiscard]] EncodedStill encode_still(const StillFormat& format, const Picture& picture, Metadata metadata,
                                        const StillOptions& options);

}  // namespace frameloom::app
