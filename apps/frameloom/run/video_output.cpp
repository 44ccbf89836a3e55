#include "run/video_output.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/color/video_color.hpp"
#include "media/video/losses.hpp"
#include "media/video/raw_stream.hpp"
#include "stills/raster.hpp"

namespace frameloom::app {
namespace {

// In microseconds. Where the frame rate varies, it is only a guess.
std::optional<std::int64_t> expected_end_of(const Opening& opening, const SourceInfo& source) {
    const FrameRange& range = opening.range;
    if (range.end_timestamp) return av_rescale_q(*range.end_timestamp, source.time_base, microseconds);
    if (!range.end) return std::nullopt;
    const Moment& first = opening.frames.front().moment;
    return av_rescale_q(first.timestamp, source.time_base, microseconds) +
           av_rescale_q(static_cast<std::int64_t>(*range.end - first.index), av_inv_q(source.frame_rate), microseconds);
}

VideoResult result_of(const Plan& plan, const InputFrame& first) {
    const Extent size = first.info.output_size.value_or(plan.output().shape.extent);
    // The chain would refuse it too, but only after an encoder had allocated for it.
    if (std::max(size.width, size.height) > max_image_side) {
        throw Error(ErrorCode::limit_exceeded, fmt::format("--output-size {} is too large: a side may have {} texels",
                                                           to_string(size), max_image_side));
    }
    return {
        .input = first.picture.upright_extent(),
        .output = size,
        .is_size_asked = first.info.output_size.has_value(),
        .has_alpha = first.picture.format.has_alpha(),
        .is_turned = first.picture.orientation.swap_axes,
    };
}

void note_lost_alpha(const Picture& input, std::string_view holder) {
    // The zeros that stand in for a file have nothing to lose.
    if (!input.format.has_alpha() || input.planes[0].data == nullptr) return;
    print_note(fmt::format("left out the alpha, which {} cannot hold", holder));
}

std::string name_of(const VideoFormat& format) {
    return fmt::format("{} as {}", avcodec_get_name(format.codec->id), describe(format.pixel_format).name);
}

ColorRoom color_room(const VideoFormat& format, bool needs_depth) {
    const bool is_animation = format.codec->id == AV_CODEC_ID_GIF || format.codec->id == AV_CODEC_ID_WEBP;
    return {
        .name = format.states_color ? name_of(format) : format.container->name,
        .has_codes = format.states_color,
        .is_deep = describe(format.pixel_format).comp[0].depth > 8 || !needs_depth,
        .is_bare = !format.states_color && !is_animation,
    };
}

}  // namespace

bool is_animated(const FrameRange& range) {
    return range.end != range.start + 1;
}

OpenOutput open_video_output(const std::filesystem::path& name, const Staging* staging, const OutputOptions& options,
                             const Plan& plan, const Opening& opening, const SourceInfo& source, bool is_part) {
    const InputFrame& first = opening.frames.front();
    VideoResult result = result_of(plan, first);
    result.is_hdr_asked = options.asks_for_hdr();
    if (options.encoder.is_raw()) {
        const std::string pixel_format = options.encoder.pixel_format.empty() ? "rgb24" : options.encoder.pixel_format;
        const video::PictureFormat samples = raw_format(pixel_format, result.output);
        if (!samples.has_alpha()) note_lost_alpha(first.picture, pixel_format);
        if (source.video) note_all_but_pixels(*source.video, "a raw stream");
        OutputColor color({.name = "a raw stream", .holds_light = holds_light(samples), .is_bare = true},
                          options.color);
        color.settle(plan.output().encoding, first.picture);
        return {raw_sink(name, staging, pixel_format, result.output), std::move(color)};
    }
    VideoFormat format = choose_video_format(name, result, source, options.encoder);
    OutputColor color(color_room(format, source.is_deep || result.is_hdr_asked), options.color);
    if (!keeps_alpha(format)) note_lost_alpha(first.picture, name_of(format));
    SourceInfo in_range = source;
    describe_color(color.settle(plan.output().encoding, first.picture), options.color.has_value(), format, in_range);
    if (is_part) in_range.video.reset();
    if (in_range.video) in_range.video->expected_end = expected_end_of(opening, source);
    return {video_sink(name, staging, format, in_range), std::move(color)};
}

void note_losses_to_images(const SourceInfo& source) {
    if (source.video) note_all_but_pixels(*source.video, "an image");
}

}  // namespace frameloom::app
