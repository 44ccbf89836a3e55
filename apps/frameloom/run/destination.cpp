#include "run/destination.hpp"

#include <fmt/format.h>

#include "system/platform.hpp"

namespace frameloom::app {
namespace {

void check_output_name(const OutputOptions& options, const FilePattern& names) {
    const auto refuse = [&](std::string_view why) {
        throw Error(ErrorCode::invalid_argument, fmt::format("cannot write '{}': {}", options.file, why));
    };
    if (is_image_name(names.path())) {
        if (options.encoder.codec.empty() && options.encoder.pixel_format.empty()) return;
        refuse("--codec and --pixel-format are for video");
    }
    if (!is_video_name(names.path())) {
        refuse(
            "end the name in .png, .jpg, .tif or .exr, or for video in .mp4, .mkv, .mov, .webm, .avi, .nut, .ts, "
            ".gif or .y4m");
    }
    if (names.is_numbered()) refuse("only images can be numbered; write %% for a %");
    if (options.file == "-" && platform::is_terminal(stdout))
        refuse("standard output is a terminal; pipe it to a player");
}

}  // namespace

Destination::Destination(const OutputOptions& options) : options_(options), names_(options.file) {
    check_output_name(options, names_);
    if (options.file != "-") staging_ = std::make_unique<Staging>(names_.path());
}

std::unique_ptr<FrameSink> Destination::open(const Plan& plan, const InputFrame& first,
                                             const SourceInfo& source) const {
    if (!is_video_name(names_.path())) {
        return image_sink(names_, *staging_, {options_.deep.value_or(source.is_deep), options_.encoder.quality});
    }
    const Extent size = first.info.output_size.value_or(plan.output().shape.extent);
    // The chain would refuse it too, but only after an encoder had allocated for it.
    if (std::max(size.width, size.height) > max_image_side) {
        throw Error(ErrorCode::limit_exceeded, fmt::format("--output-size {} is too large: a side may have {} texels",
                                                           to_string(size), max_image_side));
    }
    const VideoFormat format =
        choose_video_format(names_.path(), size, source, first.picture.format.has_alpha(), options_.encoder);
    return video_sink(names_.path(), staging_.get(), format, source);
}

}  // namespace frameloom::app
