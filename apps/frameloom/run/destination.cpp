#include "run/destination.hpp"

#include <fmt/format.h>

#include "run/video_output.hpp"
#include "system/platform.hpp"

namespace frameloom::app {
namespace {

ImageSinkOptions image_options(const OutputOptions& options, const InputFrame& first, const SourceInfo& source) {
    ImageSinkOptions image{
        .still = {options.depth, source.is_deep || options.asks_for_hdr(), first.picture.format.encoded_floats,
                  options.encoder.quality, options.compression},
        .first_number = options.keeps_numbers ? source.first_number : 0,
        .origin = {.extent = first.picture.upright_extent(),
                   .is_transparent = source.video && first.picture.format.has_alpha()},
    };
    if (const double aspect = first.pixel_aspect(source); aspect != 1) image.origin.metadata.resolution = {1, aspect};
    return image;
}

ColorRoom color_room(const StillFormat& format, const OutputOptions& options, const SourceInfo& source) {
    const bool is_deep = format.has_sixteen_bits && options.depth != SampleDepth::eight;
    return {
        .name = fmt::format("{}{}", format.has_sixteen_bits && !is_deep ? "8-bit " : "", format.name),
        .holds_light = format.holds_light,
        .has_profile = format.capacity.profile,
        .has_codes = format.capacity.color_codes,
        .is_deep = is_deep || !(source.is_deep || options.asks_for_hdr()),
    };
}

}  // namespace

void check_output_name(const OutputOptions& options) {
    const FilePattern names(options.file);
    const auto refuse = [&](std::string_view why) {
        throw Error(ErrorCode::invalid_argument, fmt::format("cannot write '{}': {}", options.file, why));
    };
    const EncoderOptions& encoder = options.encoder;
    const bool is_tuned = !encoder.codec.empty() || encoder.bit_rate || !encoder.settings.empty();
    if (encoder.is_raw() && (is_tuned || encoder.quality)) refuse("raw frames have no encoder to choose or to tune");
    if (const StillFormat* format = format_named(names.path())) {
        naming_file("write", options.file,
                    [&] { check_options(*format, {.depth = options.depth, .compression = options.compression}); });
    }
    if (encoder.container.empty() && is_animation_name(names.path()) && !names.is_numbered()) return;
    if (encoder.container.empty() && is_image_name(names.path())) {
        if (!is_tuned && encoder.pixel_format.empty()) return;
        refuse("--codec, --pixel-format, --bitrate and --encoder-option are for video");
    }
    if (encoder.container.empty() && !is_video_name(names.path())) {
        refuse(
            "end the name in .png, .jpg, .tif, .exr, .webp, .avif or .jxl, or for video in .mp4, .mkv, .mov, "
            ".webm, .avi, .nut, .ts, .gif or .y4m");
    }
    if (!options.compression.empty()) refuse("--compression is for EXR and TIFF");
    if (names.is_numbered()) refuse("only images can be numbered; write %% for a %");
    if (options.file == "-" && platform::is_terminal(stdout))
        refuse("standard output is a terminal; pipe it to a player");
}

Destination::Destination(const OutputOptions& options) : options_(options), names_(options.file) {
    check_output_name(options);
    if (options.file != "-") staging_ = std::make_unique<Staging>(names_.path());
}

OpenOutput Destination::open(const Plan& plan, const Opening& opening, const SourceInfo& source, bool is_part) const {
    const std::filesystem::path name = names_.path();
    const InputFrame& first = opening.frames.front();
    const bool is_animation = is_animation_name(name) && !names_.is_numbered() && is_animated(opening.range);
    if (!options_.encoder.container.empty() || is_video_name(name) || is_animation || !is_image_name(name)) {
        if (first.moment.origin) note_losses_in_video(*first.moment.origin);
        return open_video_output(name, staging_.get(), options_, plan, opening, source, is_part);
    }
    OutputColor color(color_room(*format_named(name), options_, source), options_.color);
    note_losses_to_images(source);
    return {image_sink(names_, *staging_, image_options(options_, first, source)), std::move(color)};
}

}  // namespace frameloom::app
