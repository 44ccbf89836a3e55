#include "media/sink.hpp"

namespace frameloom::app {
namespace {

class ImageSink final : public FrameSink {
public:
    ImageSink(FilePattern names, const Staging& staging, const ImageOptions& options)
        : names_(std::move(names)), staging_(staging), options_(options) {}

    void write(const Picture& result, const Moment& moment) override {
        const std::filesystem::path name = names_.path(moment.index);
        options_.keep_alpha = result.has_alpha;
        staging_.write(name, encode_image(result.pixels, name, options_));
    }

private:
    FilePattern names_;
    const Staging& staging_;
    ImageOptions options_;
};

}  // namespace

std::unique_ptr<FrameSink> image_sink(const FilePattern& names, const Staging& staging, const ImageOptions& options) {
    return std::make_unique<ImageSink>(names, staging, options);
}

}  // namespace frameloom::app
