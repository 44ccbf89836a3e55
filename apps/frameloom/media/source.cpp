#include "media/source.hpp"

#include "media/file_names.hpp"
#include "media/image/image_file.hpp"
#include "media/ordered_work.hpp"
#include "media/video/video_source.hpp"

namespace frameloom::app {
namespace {

// Images have no times of their own, so they count frames.
class ImageSource : public FrameSource {
public:
    std::optional<TimedPicture> read() override {
        if (!info_.is_endless && index_ >= info_.frame_count) return std::nullopt;
        TimedPicture frame{picture(index_), {.index = index_, .timestamp = static_cast<std::int64_t>(index_)}};
        ++index_;
        return frame;
    }

    void skip(std::uint64_t count) override { index_ += count; }

protected:
    ImageSource(const Picture& first, const SourceOptions& options) {
        info_ = {
            .frame_rate = options.frame_rate,
            .time_base = av_inv_q(options.frame_rate),
            .is_deep = first.format.type != video::SampleType::uint8,
        };
    }

    virtual Picture picture(std::uint64_t index) = 0;

private:
    std::uint64_t index_ = 0;
};

class StillSource final : public ImageSource {
public:
    StillSource(Picture image, const SourceOptions& options) : ImageSource(image, options), picture_(std::move(image)) {
        info_.is_endless = true;
    }

private:
    Picture picture(std::uint64_t /*index*/) override { return picture_; }

    Picture picture_;
};

// Decodes the files that come next on all cores.
class SequenceSource final : public ImageSource {
public:
    SequenceSource(FilePattern pattern, FilePattern::Range files, Picture first, const SourceOptions& options)
        : ImageSource(first, options),
          pattern_(std::move(pattern)),
          files_(files),
          end_(std::min(files.count, options.end.value_or(files.count))),
          decoding_(threads_for_images(first)),
          first_(std::move(first)) {
        info_.frame_count = files.count;
    }

private:
    Picture picture(std::uint64_t index) override {
        std::optional<Picture> first = std::exchange(first_, std::nullopt);
        if (first && index == 0) {
            next_ = 1;
            return std::move(*first);
        }
        while (decoding_.pending() > 0 && next_ - decoding_.pending() < index) drop_skipped();
        next_ = std::max(next_, index);
        while (next_ == index || (next_ < end_ && decoding_.pending() <= decoding_.threads())) {
            decoding_.start([file = pattern_.path(files_.first + next_++)] { return read_image(file); });
        }
        return decoding_.take();
    }

    void drop_skipped() {
        try {
            (void)decoding_.take();
        } catch (const Error&) {
            // A file that is passed over may be damaged.
        }
    }

    FilePattern pattern_;
    FilePattern::Range files_;
    std::uint64_t end_;
    OrderedWork<Picture> decoding_;
    std::uint64_t next_ = 0;  // The first index that is neither read nor being decoded.
    std::optional<Picture> first_;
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
    const FilePattern::Range files = pattern.find_files();
    Picture first = read_image(pattern.path(files.first));
    return std::make_unique<SequenceSource>(std::move(pattern), files, std::move(first), options);
}

std::unique_ptr<FrameSource> blank_source(Extent extent, const SourceOptions& options) {
    return std::make_unique<StillSource>(Picture{extent, video::interleaved_format("rgba")}, options);
}

}  // namespace frameloom::app
