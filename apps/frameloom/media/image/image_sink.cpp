#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/messages.hpp"
#include "media/color/image_color.hpp"
#include "media/ordered_work.hpp"
#include "media/pixel_aspect.hpp"
#include "media/sink.hpp"

namespace frameloom::app {
namespace {

void note_losses(const std::filesystem::path& input, std::string_view kind, const std::vector<std::string>& lost) {
    if (lost.empty()) return;
    print_note(fmt::format("{}left out of the {}: {}", input.empty() ? "" : "'" + input.string() + "': ", kind,
                           fmt::join(lost, ", ")));
}

Metadata metadata_at_size(const ImageOrigin& origin, Extent size) {
    Metadata metadata = origin.metadata;
    if (metadata.pixel_aspect() == 1 || size == origin.extent) return metadata;
    metadata.resolution->y = metadata.resolution->x * scaled_pixel_aspect(metadata.pixel_aspect(), origin.extent, size);
    return metadata;
}

// Encodes on all cores, and writes the files in order.
class ImageSink final : public FrameSink {
public:
    ImageSink(FilePattern names, const Staging& staging, ImageSinkOptions options)
        : names_(std::move(names)),
          format_(*format_named(names_.path())),
          staging_(staging),
          options_(std::move(options)) {}

    [[nodiscard]] bool takes_every_frame() const override { return names_.is_numbered(); }

    [[nodiscard]] video::FrameRequest request(bool has_alpha) const override {
        return {.output = samples_for(format_, options_.still, has_alpha), .row_alignment = encoder_row_alignment};
    }

    void write(const Picture& result, const Moment& moment) override {
        if (!encoding_) encoding_.emplace(threads_for_images(result));
        // One more than there are threads, so that none rests while the oldest is written.
        if (encoding_->pending() > encoding_->threads()) write_oldest();
        encoding_->start([this, result, moment] { return encode(result, moment); });
    }

    void finish(bool /*input_ended*/) override {
        while (encoding_ && encoding_->pending() > 0) write_oldest();
    }

private:
    struct EncodedFile {
        std::filesystem::path name;
        std::filesystem::path input;
        EncodedStill still;
    };

    [[nodiscard]] EncodedFile encode(const Picture& result, const Moment& moment) const {
        const ImageOrigin& origin = moment.origin ? *moment.origin : options_.origin;
        EncodedFile file{names_.path(options_.first_number + moment.index), origin.file};
        file.still = naming_file("write", file.name, [&] {
            Metadata metadata = metadata_at_size(origin, result.extent);
            if (result.encoding) metadata.color = tags_for(*result.encoding, metadata.color, format_);
            return encode_still(format_, result, std::move(metadata), options_.still);
        });
        if (origin.is_transparent && !result.format.has_alpha()) file.still.lost.emplace_back("alpha");
        return file;
    }

    void write_oldest() {
        EncodedFile file = encoding_->take();
        staging_.write(file.name, file.still.bytes);
        std::erase_if(file.still.lost, [&](const std::string& name) { return !noted_.insert(name).second; });
        note_losses(file.input, format_.name, file.still.lost);
    }

    FilePattern names_;
    const StillFormat& format_;
    const Staging& staging_;
    ImageSinkOptions options_;
    std::set<std::string> noted_;
    std::optional<OrderedWork<EncodedFile>> encoding_;
};

}  // namespace

std::unique_ptr<FrameSink> image_sink(const FilePattern& names, const Staging& staging, ImageSinkOptions options) {
    return std::make_unique<ImageSink>(names, staging, std::move(options));
}

void note_losses_in_video(const ImageOrigin& origin) {
    Metadata metadata = origin.metadata;
    note_losses(origin.file, "video", fit_metadata(metadata, {}));
}

}  // namespace frameloom::app
