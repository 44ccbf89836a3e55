#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "media/picture.hpp"

namespace frameloom::app {

class InputFile;

// The image upright, as `rgba8`, `rgba16` or `rgba32f` with the file's own values. Throws `io`.
[[nodiscard]] Picture read_image(InputFile& file);
[[nodiscard]] Picture read_image(const std::filesystem::path& path);

// Whether the extension is that of an image that can be written.
[[nodiscard]] bool is_image_name(const std::filesystem::path& path);

struct ImageOptions {
    ColorMode color = ColorMode::linear;  // of the result
    bool deep = false;                    // 16 bits for PNG and TIFF
    bool keep_alpha = true;
    std::optional<double> quality;  // for JPEG
};

// A chain's result as the bytes of the kind of file that `name` asks for.
[[nodiscard]] std::string encode_image(PixelView result, const std::filesystem::path& name,
                                       const ImageOptions& options);

}  // namespace frameloom::app
