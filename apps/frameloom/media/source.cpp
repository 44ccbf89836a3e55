#include "media/source.hpp"

#include "media/image/image_file.hpp"
#include "media/image/image_sources.hpp"
#include "media/video/video_source.hpp"

namespace frameloom::app {
namespace {

std::unique_ptr<FrameSource> open_file(const std::filesystem::path& path, const SourceOptions& options) {
    if (const std::optional<std::string> bytes = bytes_of_still(path)) {
        std::optional<Animation> animation = naming_file("read", path, [&] { return open_animation(*bytes); });
        if (animation && options.layer.empty()) return animation_source(std::move(*animation), path);
        return still_source(read_still(*bytes, path, options.layer), path, options);
    }
    InputFile file(path);
    if (file.is_image()) return still_source(read_still(file, options.layer), path, options);
    if (!options.layer.empty()) {
        throw Error(ErrorCode::invalid_argument, file.failure() + ": a video has no layer '" + options.layer + "'");
    }
    return open_video(std::move(file), path, options);
}

}  // namespace

std::unique_ptr<FrameSource> open_source(const std::string& name, const SourceOptions& options) {
    std::error_code unknown;
    if (std::filesystem::exists(name, unknown)) return open_file(name, options);
    FilePattern pattern(name);
    return pattern.is_numbered() ? sequence_source(std::move(pattern), options) : open_file(pattern.path(), options);
}

std::unique_ptr<FrameSource> blank_source(Extent extent, const SourceOptions& options) {
    return still_source({Picture{extent, video::interleaved_format("rgba")}}, {}, options);
}

}  // namespace frameloom::app
