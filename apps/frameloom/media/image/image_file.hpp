#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "media/pictures.hpp"

namespace frameloom::app {

class InputFile;

// The image as grey or RGB, with the file's own values. Throws `io`.
[[nodiscard]] Picture read_image(InputFile& file);
[[nodiscard]] Picture read_image(const std::filesystem::path& path);

// Whether the extension is that of an image that can be written.
[[nodiscard]] bool is_image_name(const std::filesystem::path& path);

struct ImageOptions {
    bool deep = false;              // 16 bits for PNG and TIFF
    std::optional<double> quality;  // for JPEG
};

// What `encode_image` takes for the kind of file that `name` asks for.
[[nodiscard]] video::PictureFormat image_format(const std::filesystem::path& name, const ImageOptions& options,
                                                bool has_alpha);

// The bytes of that file.
[[nodiscard]] std::string encode_image(const Picture& picture, const std::filesystem::path& name,
                                       const ImageOptions& options);

// How many images like this one to decode or encode at once: one for each core, within a bound on their memory.
[[nodiscard]] std::size_t threads_for_images(const Picture& picture);

}  // namespace frameloom::app
