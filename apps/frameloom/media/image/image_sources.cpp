#include "media/image/image_sources.hpp"

#include <set>

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/image/image_file.hpp"
#include "media/ordered_work.hpp"

namespace frameloom::app {
namespace {

TimedPicture with_origin(Still still, const std::filesystem::path& file) {
    TimedPicture frame{std::move(still.picture)};
    if (file.empty()) return frame;
    const bool is_transparent = frame.picture.format.has_alpha() && !frame.picture.is_opaque;
    frame.moment.origin = std::make_shared<ImageOrigin>(
        ImageOrigin{file, frame.picture.upright_extent(), is_transparent, std::move(still.metadata)});
    return frame;
}

// Stills have no times of their own, so they count frames.
class ImageSource : public FrameSource {
public:
    std::optional<TimedPicture> read() override {
        std::optional<Moment> moment = moment_at(index_);
        if (!moment) return std::nullopt;
        TimedPicture frame = image(index_++);
        moment->origin = std::move(frame.moment.origin);
        if (moment->origin) print_new_notes(*moment->origin);
        return TimedPicture{std::move(frame.picture), std::move(*moment)};
    }

    void skip(std::uint64_t count) override { index_ += count; }

protected:
    ImageSource(bool is_deep, AVRational frame_rate) {
        info_ = {.frame_rate = frame_rate, .time_base = av_inv_q(frame_rate), .is_deep = is_deep};
    }

    static bool is_deep(const TimedPicture& frame) { return frame.picture.format.type != video::SampleType::uint8; }

    // Indices only grow.
    virtual TimedPicture image(std::uint64_t index) = 0;

private:
    void print_new_notes(const ImageOrigin& origin) {
        for (const std::string& note : origin.metadata.notes) {
            if (noted_.insert(note).second) print_note(fmt::format("'{}': {}", origin.file.string(), note));
        }
    }

    std::uint64_t index_ = 0;
    std::set<std::string> noted_;
};

class StillSource final : public ImageSource {
public:
    StillSource(TimedPicture still, AVRational frame_rate)
        : ImageSource(is_deep(still), frame_rate), still_(std::move(still)) {
        info_.is_endless = true;
    }

private:
    TimedPicture image(std::uint64_t /*index*/) override { return still_; }

    TimedPicture still_;
};

TimedPicture read_numbered(const std::filesystem::path& file, const std::string& layer) {
    return with_origin(read_still(file, layer), file);
}

class SequenceSource final : public ImageSource {
public:
    SequenceSource(FilePattern pattern, FilePattern::Range files, TimedPicture first, const SourceOptions& options)
        : ImageSource(is_deep(first), options.frame_rate),
          pattern_(std::move(pattern)),
          layer_(options.layer),
          end_(std::min(files.count, options.end.value_or(files.count))),
          decoding_(threads_for_images(first.picture)),
          first_(std::move(first)) {
        info_.frame_count = files.count;
        info_.first_number = files.first;
    }

private:
    TimedPicture image(std::uint64_t index) override {
        std::optional<TimedPicture> first = std::exchange(first_, std::nullopt);
        if (first && index == 0) {
            next_ = 1;
            return std::move(*first);
        }
        while (decoding_.pending() > 0 && next_ - decoding_.pending() < index) drop_skipped();
        next_ = std::max(next_, index);
        while (next_ == index || (next_ < end_ && decoding_.pending() <= decoding_.threads())) {
            decoding_.start([file = pattern_.path(info_.first_number + next_++), layer = layer_] {
                return read_numbered(file, layer);
            });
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
    std::string layer_;
    std::uint64_t end_;
    OrderedWork<TimedPicture> decoding_;
    std::uint64_t next_ = 0;  // The first index that is neither read nor being decoded.
    std::optional<TimedPicture> first_;
};

class AnimationSource final : public ImageSource {
public:
    AnimationSource(Animation animation, std::filesystem::path file)
        : ImageSource(false, {1000, 1}), animation_(std::move(animation)), file_(std::move(file)) {
        // Browsers show a frame that asks for next to no time for a tenth of a second.
        for (const int time : animation_.milliseconds) starts_.push_back(starts_.back() + (time <= 10 ? 100 : time));
        info_.frame_count = animation_.milliseconds.size();
        av_reduce(&info_.frame_rate.num, &info_.frame_rate.den, 1000 * static_cast<std::int64_t>(info_.frame_count),
                  starts_.back(), UINT16_MAX);
    }

    std::optional<Moment> moment_at(std::uint64_t index) override {
        if (index >= info_.frame_count) return std::nullopt;
        return Moment{index, starts_[index], starts_[index + 1] - starts_[index]};
    }

private:
    // Each frame is drawn over those before it.
    TimedPicture image(std::uint64_t index) override {
        Still still{.metadata = animation_.metadata};
        for (; decoded_ <= index; ++decoded_) still.picture = naming_file("read", file_, animation_.next);
        complete_still(still);
        return with_origin(std::move(still), file_);
    }

    Animation animation_;
    std::filesystem::path file_;
    std::vector<std::int64_t> starts_{0};  // In milliseconds, with the end as the last.
    std::uint64_t decoded_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> still_source(Still still, const std::filesystem::path& file,
                                          const SourceOptions& options) {
    return std::make_unique<StillSource>(with_origin(std::move(still), file), options.frame_rate);
}

std::unique_ptr<FrameSource> sequence_source(FilePattern pattern, const SourceOptions& options) {
    const FilePattern::Range files = pattern.find_files();
    TimedPicture first = read_numbered(pattern.path(files.first), options.layer);
    return std::make_unique<SequenceSource>(std::move(pattern), files, std::move(first), options);
}

std::unique_ptr<FrameSource> animation_source(Animation animation, const std::filesystem::path& file) {
    return std::make_unique<AnimationSource>(std::move(animation), file);
}

}  // namespace frameloom::app
