#include "run/destination.hpp"

#include "core/text.hpp"
#include "media/color.hpp"
#include "system/platform.hpp"

namespace frameloom::app {
namespace {

Pixels copy_of(PixelView view) {
    return {view.extent, view.format, {view.bytes.begin(), view.bytes.end()}};
}

void check_output_name(const OutputOptions& options, const FilePattern& names) {
    const auto refuse = [&](std::string_view why) {
        throw Error(ErrorCode::invalid_argument, concat("cannot write '", options.file, "': ", why));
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

Destination::Destination(const OutputOptions& options)
    : options_(options), names_(options.file), is_video_(is_video_name(names_.path())) {
    check_output_name(options, names_);
    if (options.file != "-") staging_ = std::make_unique<Staging>(names_.path());
}

Recipe Destination::open(const LoadedChain& chain, const Plan& plan, const FedFrame& first, const SourceInfo& source) {
    const ColorMode color = result_color(chain.recipe);
    if (!is_video_) {
        const ImageOptions image{
            .color = color, .deep = options_.deep.value_or(source.is_deep), .quality = options_.encoder.quality};
        sink_ = image_sink(names_, *staging_, image);
        return sequence({chain.recipe, effects::scale({.color = color})});
    }
    // A video keeps the size that it starts with, even if its input does not.
    const Extent size = first.info.output_size.value_or(plan.output().shape.extent);
    const VideoFormat format =
        choose_video_format(names_.path(), size, source, first.picture->has_alpha, options_.encoder);
    std::vector<Recipe> steps{chain.recipe, effects::scale({.size = size, .color = color})};
    planes_ = plane_options(format, color, *first.picture);
    if (planes_) steps.push_back(effects::to_planes(*planes_));
    Recipe whole = sequence(std::move(steps));
    // Planning it all also refuses a size past the limits, before an encoder allocates for it.
    const Plan whole_plan = plan_chain(whole, first.chain_inputs(), chain.settings);
    if (planes_) luma_pass_ = whole_plan.passes.end()[-2].spec.name;
    sink_ = video_sink(names_.path(), staging_.get(), format, source, color);
    return whole;
}

void Destination::request(HostInputs& inputs) const {
    inputs.read_output = true;
    if (planes_) inputs.taps.push_back(luma_pass_);
}

Picture Destination::copy_result(const HostResults& results, bool has_alpha) const {
    if (!planes_) return {.pixels = copy_of(results.output), .has_alpha = has_alpha};
    return {.planes = Planes{copy_of(results.taps.at(luma_pass_)), copy_of(results.output), planes_->encoding}};
}

}  // namespace frameloom::app
