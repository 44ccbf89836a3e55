#include "media/image/image_file.hpp"

#include <algorithm>
#include <fstream>

extern "C" {
#include <libavutil/cpu.h>
}

#include "media/file_names.hpp"
#include "media/image/other_stills.hpp"
#include "media/input_file.hpp"

namespace frameloom::app {

std::optional<std::string> bytes_of_still(const std::filesystem::path& path) {
    std::error_code not_regular;
    const std::uintmax_t size = std::filesystem::file_size(path, not_regular);
    if (not_regular) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    const auto read_up_to = [&](std::uintmax_t end) {
        const std::size_t start = bytes.size();
        bytes.resize(std::min(end, size));
        return file.read(bytes.data() + start, static_cast<std::streamsize>(bytes.size() - start)).good();
    };
    if (!read_up_to(signature_bytes) || !is_only_ever_still(bytes) || !read_up_to(size)) return std::nullopt;
    return bytes;
}

Still read_still(std::string_view bytes, const std::filesystem::path& path, const std::string& layer) {
    std::optional<Still> still = naming_file("read", path, [&] { return decode_still(bytes, layer); });
    if (still) return std::move(*still);
    InputFile file(path);
    return read_still(file, layer);
}

Still read_still(InputFile& file, const std::string& layer) {
    if (!file.is_image()) throw Error(ErrorCode::io, file.failure() + ": it is not an image");
    const AvPacket packet = file.read_whole();
    try {
        std::optional<Still> still =
            decode_still({reinterpret_cast<const char*>(packet->data), static_cast<std::size_t>(packet->size)}, layer);
        if (still) return std::move(*still);
    } catch (const Error& error) {
        throw Error(error.code(), file.failure() + ": " + error.what());
    }
    return decode_other_still(file, *packet);
}

Still read_still(const std::filesystem::path& path, const std::string& layer) {
    if (const std::optional<std::string> bytes = bytes_of_still(path)) return read_still(*bytes, path, layer);
    InputFile file(path);
    return read_still(file, layer);
}

const StillFormat* format_named(const std::filesystem::path& name) {
    return find_still_format(extension_of(name));
}

bool is_image_name(const std::filesystem::path& name) {
    return format_named(name) != nullptr;
}

video::PictureFormat image_format(const std::filesystem::path& name, const StillOptions& options, bool has_alpha) {
    return samples_for(*format_named(name), options, has_alpha);
}

std::string encode_image(const Picture& picture, const std::filesystem::path& name, const StillOptions& options) {
    return naming_file("write", name, [&] { return encode_still(*format_named(name), picture, {}, options).bytes; });
}

std::size_t threads_for_images(const Picture& picture) {
    // An image under way is there about three times: as pixels, as its file, and inside the codec.
    constexpr std::size_t most_bytes = (std::size_t{4} << 30) / 3;
    std::size_t bytes = 1;
    for (const video::Plane& plane : picture.planes) bytes += std::abs(plane.stride) * picture.extent.height;
    return std::clamp<std::size_t>(most_bytes / bytes, 1, av_cpu_count());
}

}  // namespace frameloom::app
