#include "run/destination.hpp"

#include <fmt/format.h>

#include "run/video_output.hpp"
#include "system/platform.hpp"

namespace frameloom::app {
namespace {

void check_output_name(const OutputOptions& options, const FilePattern& names) {
    const auto refuse = [&](std::string_view why) {
        throw Error(ErrorCode::invalid_argument, fmt::format("cannot write '{}': {}", options.file, why));
    };
    const EncoderOptions& encoder = options.encoder;
    const bool is_tuned = !encoder.codec.empty() || encoder.bit_rate || !encoder.settings.empty();
    if (encoder.is_raw() && (is_tuned || encoder.quality)) refuse("raw frames have no encoder to choose or to tune");
    if (encoder.container.empty() && is_animation_name(names.path()) && !names.is_numbered()) return;
    if (encoder.container.empty() && is_image_name(names.path())) {
        if (!is_tuned && encoder.pixel_format.empty()) return;
        refuse("--codec, --pixel-format, --bitrate and --encoder-option are for video");
    }
    if (encoder.container.empty() && !is_video_name(names.path())) {
        refuse(
            "end the name in .png, .jpg, .tif or .exr, or for video in .mp4, .mkv, .mov, .webm, .avi, .nut, .ts, "
            ".gif, .webp or .y4m");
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

std::unique_ptr<FrameSink> Destination::open(const Plan& plan, const Opening& opening, const SourceInfo& source) const {
    const std::filesystem::path name = names_.path();
    const bool is_animation = is_animation_name(name) && !names_.is_numbered() && is_animated(opening.range);
    if (!options_.encoder.container.empty() || is_video_name(name) || is_animation || !is_image_name(name)) {
        return open_video_output(name, staging_.get(), options_.encoder, plan, opening, source);
    }
    note_losses_to_images(source);
    return image_sink(names_, *staging_, {options_.deep.value_or(source.is_deep), options_.encoder.quality});
}

}  // namespace frameloom::app
