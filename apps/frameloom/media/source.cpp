#include "media/source.hpp"

#include "media/color.hpp"
#include "media/file_names.hpp"
#include "media/image/image_file.hpp"
#include "media/video/video_source.hpp"

namespace frameloom::app {
namespace {

// Images have no times of their own, so they count frames.
class ImageSource : public FrameSource {
public:
    std::optional<Frame> read() override {
        if (!info_.is_endless && index_ >= info_.frame_count) return std::nullopt;
        Frame frame{picture(index_), {.index = index_, .timestamp = static_cast<std::int64_t>(index_)}};
        ++index_;
        return frame;
    }

    void skip(std::uint64_t count) override { index_ += count; }

protected:
    explicit ImageSource(const SourceOptions& options) : color_(options.color) {
        info_ = {.frame_rate = options.frame_rate, .time_base = av_inv_q(options.frame_rate)};
    }

    virtual std::shared_ptr<const Picture> picture(std::uint64_t index) = 0;

    [[nodiscard]] std::shared_ptr<const Picture> for_chain(Picture image) const {
        image.pixels = enter_chain(std::move(image.pixels), color_);
        return std::make_shared<const Picture>(std::move(image));
    }

private:
    ColorMode color_;
    std::uint64_t index_ = 0;
};

class StillSource final : public ImageSource {
public:
    StillSource(Picture image, const SourceOptions& options) : ImageSource(options) {
        info_.is_endless = true;
        info_.is_deep = image.pixels.format != Format::rgba8;
        picture_ = for_chain(std::move(image));
    }

private:
    std::shared_ptr<const Picture> picture(std::uint64_t /*index*/) override { return picture_; }

    std::shared_ptr<const Picture> picture_;
};

class SequenceSource final : public ImageSource {
public:
    SequenceSource(FilePattern pattern, const SourceOptions& options)
        : ImageSource(options), pattern_(std::move(pattern)), files_(pattern_.find_files()) {
        info_.frame_count = files_.count;
        info_.is_deep = read_image(pattern_.path(files_.first)).pixels.format != Format::rgba8;
    }

private:
    std::shared_ptr<const Picture> picture(std::uint64_t index) override {
        return for_chain(read_image(pattern_.path(files_.first + index)));
    }

    FilePattern pattern_;
    FilePattern::Range files_;
};

std::unique_ptr<FrameSource> open_file(const std::filesystem::path& path, const SourceOptions& options) {
    InputFile file(path);
    if (file.is_image()) return std::make_unique<StillSource>(read_image(file), options);
    return open_video(std::move(file), path, options);
}

}  // namespace

std::unique_ptr<FrameSource> open_source(const std::string& name, const SourceOptions& options) {
    std::error_code unknown;
    if (std::filesystem::exists(name, unknown)) return open_file(name, options);
    FilePattern pattern(name);
    if (!pattern.is_numbered()) return open_file(pattern.path(), options);
    return std::make_unique<SequenceSource>(std::move(pattern), options);
}

std::unique_ptr<FrameSource> blank_source(Extent extent, const SourceOptions& options) {
    return std::make_unique<StillSource>(Picture{.pixels = {extent, Format::rgba8, {}}}, options);
}

}  // namespace frameloom::app
