#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "frameloom/core/error.hpp"

#include "stills/still.hpp"

// Stills as files with names. Errors are `io`, or as `decode_still` has them, and name the file.

namespace frameloom::app {

class InputFile;

// All of a regular file that begins as only a still or an animated WebP does. Nothing for any other.
[[nodiscard]] std::optional<std::string> bytes_of_still(const std::filesystem::path& path);

// `layer` is for EXR, and may be empty.
[[nodiscard]] Still read_still(std::string_view bytes, const std::filesystem::path& path, const std::string& layer);
[[nodiscard]] Still read_still(InputFile& file, const std::string& layer);
[[nodiscard]] Still read_still(const std::filesystem::path& path, const std::string& layer = {});

// Puts "cannot VERB 'NAME': " before the message of any error that `work` throws.
auto naming_file(std::string_view verb, const std::filesystem::path& name, const auto& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(error.code(), "cannot " + std::string(verb) + " '" + name.string() + "': " + error.what());
    }
}

// The kind of image that the extension asks for, or null.
[[nodiscard]] const StillFormat* format_named(const std::filesystem::path& name);
[[nodiscard]] bool is_image_name(const std::filesystem::path& name);

// What `encode_image` takes for the kind of file that `name` asks for.
[[nodiscard]] video::PictureFormat image_format(const std::filesystem::path& name, const StillOptions& options,
                                                bool has_alpha);

// The bytes of that file, with no metadata.
[[nodiscard]] std::string encode_image(const Picture& picture, const std::filesystem::path& name,
                                       const StillOptions& options);

// How many images like this one to decode or encode at once: one for each core, within a bound on their memory.
[[nodiscard]] std::size_t threads_for_images(const Picture& picture);

}  // namespace frameloom::app
