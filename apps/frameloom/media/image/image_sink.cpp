#include "media/ordered_work.hpp"
#include "media/sink.hpp"

namespace frameloom::app {
namespace {

// Encodes on all cores, and writes the files in order.
class ImageSink final : public FrameSink {
public:
    ImageSink(FilePattern names, const Staging& staging, const ImageOptions& options)
        : names_(std::move(names)), staging_(staging), options_(options) {}

    [[nodiscard]] bool takes_every_frame() const override { return names_.is_numbered(); }

    [[nodiscard]] video::FrameRequest request(bool has_alpha) const override {
        return {.output = image_format(names_.path(), options_, has_alpha), .row_alignment = encoder_row_alignment};
    }

    void write(const Picture& result, const Moment& moment) override {
        if (!encoding_) encoding_.emplace(threads_for_images(result));
        // One more than there are threads, so that none rests while the oldest is written.
        if (encoding_->pending() > encoding_->threads()) write_oldest();
        encoding_->start([result, name = names_.path(moment.index), options = options_] {
            return EncodedFile{name, encode_image(result, name, options)};
        });
    }

    void finish(bool /*input_ended*/) override {
        while (encoding_ && encoding_->pending() > 0) write_oldest();
    }

private:
    struct EncodedFile {
        std::filesystem::path name;
        std::string bytes;
    };

    void write_oldest() {
        const EncodedFile file = encoding_->take();
        staging_.write(file.name, file.bytes);
    }

    FilePattern names_;
    const Staging& staging_;
    ImageOptions options_;
    std::optional<OrderedWork<EncodedFile>> encoding_;
};

}  // namespace

std::unique_ptr<FrameSink> image_sink(const FilePattern& names, const Staging& staging, const ImageOptions& options) {
    return std::make_unique<ImageSink>(names, staging, options);
}

}  // namespace frameloom::app
