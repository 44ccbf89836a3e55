#include "run/input_files.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/color/image_color.hpp"
#include "media/color/video_color.hpp"
#include "media/file_names.hpp"
#include "media/video/raw_stream.hpp"
#include "run/json_files.hpp"
#include "stills/raster.hpp"

namespace frameloom::app {
namespace {

std::unique_ptr<FrameSource> open_if_named(const std::string& name, std::optional<std::uint64_t> end) {
    if (name.empty()) return nullptr;
    // A file that exists as it is typed has no layer in its name.
    std::error_code unknown;
    for (std::size_t colon = name.find(':'); colon != std::string::npos && !std::filesystem::exists(name, unknown);
         colon = name.find(':', colon + 1)) {
        const std::string file = name.substr(0, colon);
        if (extension_of(file) == ".exr" || std::filesystem::is_regular_file(file, unknown)) {
            return open_source(file, {.end = end, .layer = name.substr(colon + 1)});
        }
    }
    return open_source(name, {.end = end});
}

Pixels read_beside(FrameSource& source, const std::string& name, std::uint64_t index) {
    std::optional<TimedPicture> frame = source.read();
    if (!frame) throw Error(ErrorCode::io, fmt::format("'{}' ends before the input: it has no frame {}", name, index));
    return video::to_pixels(frame->picture);
}

}  // namespace

video::FrameInputs InputFrame::inputs() const {
    video::FrameInputs given{.picture = picture, .frame = info};
    if (motion) given.externals["@motion"] = *motion;
    if (depth) given.externals["@depth"] = *depth;
    for (const auto& [name, pixels] : textures) given.externals[name] = *pixels;
    return given;
}

double InputFrame::pixel_aspect(const SourceInfo& source) const {
    if (moment.origin) return moment.origin->metadata.pixel_aspect();
    return source.video && source.video->pixel_aspect.num > 0 ? av_q2d(source.video->pixel_aspect) : 1;
}

InputFiles::InputFiles(const InputOptions& options, const ChainOptions& chain, SourceOptions source)
    : options_(options), chain_(chain) {
    source.frame_rate = options.frame_rate.value_or(source.frame_rate);
    source.yuv = YuvOn::device;
    source.layer = options.layer;
    source.on_damage = options.on_damage;
    input_ = options.size  ? blank_source(*options.size, source)
             : options.raw ? raw_source(options.file, *options.raw, source)
                           : open_source(options.file, source);
    if (options.frame_rate && info().video && info().video->has_own_rate) {
        print_warning(fmt::format("--fps is ignored: the input has its own rate of {:.5g} frames a second",
                                  av_q2d(info().frame_rate)));
    }
    motion_ = open_if_named(options.motion, source.end);
    depth_ = open_if_named(options.depth, source.end);
    textures_ = TextureFiles(chain.textures, source.frame_rate);
    if (!options.camera.empty()) cameras_ = read_cameras(options.camera);
}

std::optional<InputFrame> InputFiles::read() {
    std::optional<TimedPicture> input = input_->read();
    if (!input) return std::nullopt;
    const std::uint64_t index = input->moment.index;
    InputFrame frame{.picture = std::move(input->picture), .moment = input->moment};
    frame.picture.encoding = encoding_of(frame);
    frame.info = {
        .index = index,
        .time = static_cast<double>(index) / av_q2d(info().frame_rate),
        .camera = camera_at(index),
        .reversed_depth = options_.reversed_depth,
        .output_size = output_size_of(frame),
        .frame_rate = av_q2d(info().frame_rate),
    };
    if (!first_timestamp_) first_timestamp_ = (index == 0 ? frame.moment : moment_at(0).value_or(Moment{})).timestamp;
    frame.seconds = static_cast<double>(frame.moment.timestamp - *first_timestamp_) * av_q2d(info().time_base);
    if (const auto& video = info().video) {
        const double start = video->has_running_clock ? static_cast<double>(video->start_time) / AV_TIME_BASE : 0;
        frame.info.timestamp = static_cast<double>(input->moment.timestamp) * av_q2d(info().time_base) - start;
    }

    frame.textures = textures_.at(frame.seconds);
    if (motion_) frame.motion = read_motion(frame);
    if (depth_) {
        const Pixels depth = read_beside(*depth_, options_.depth, index);
        frame.depth = encode_texels(decode_texels(depth), depth.extent, Format::r32f);
    }
    return frame;
}

void InputFiles::skip(std::uint64_t count) {
    for (FrameSource* source : {input_.get(), motion_.get(), depth_.get()}) {
        if (source != nullptr) source->skip(count);
    }
}

void InputFiles::check_supplies(const Plan& plan) const {
    check_textures_are_read(chain_.textures, plan);
    for (const PlannedPass& pass : plan.passes) {
        for (const PlannedInput& input : pass.inputs) {
            if ((input.from == "@motion" && !motion_) || (input.from == "@depth" && !depth_)) {
                throw Error(ErrorCode::invalid_argument,
                            fmt::format("pass '{}' reads {}, which is not supplied; give --{} FILE", pass.spec.name,
                                        input.from, input.from.substr(1)));
            }
        }
    }
}

std::optional<Extent> InputFiles::output_size_of(const InputFrame& frame) const {
    if (!chain_.output_size) return std::nullopt;
    return chain_.output_size->resolve(frame.picture.upright_extent(), frame.pixel_aspect(info()));
}

Encoding InputFiles::encoding_of(const InputFrame& frame) {
    if (!options_.color) return stated_encoding(frame);
    Encoding named = *options_.color;
    if (named.is_hdr() && info().video) named.light = light_of(*info().video);
    return named;
}

Encoding InputFiles::stated_encoding(const InputFrame& frame) {
    const bool is_light = holds_light(frame.picture.format);
    if (const std::optional<VideoTraits>& video = info().video; video && !is_light) {
        if (!needs_dolby_vision(*video, frame.moment)) return video_encoding(*video);
        throw Error(ErrorCode::unsupported, fmt::format("cannot read '{}': it is Dolby Vision with no compatible base "
                                                        "layer, as in profile 5, and would come out green and purple",
                                                        options_.file));
    }
    const ImageOrigin none;
    const ImageOrigin& origin = frame.moment.origin ? *frame.moment.origin : none;
    StatedColor stated = color_stated_by(origin.metadata.color, is_light);
    if (!stated.problem.empty() && !std::exchange(has_warned_of_color_, true)) {
        print_warning(fmt::format("'{}' is taken as {}: {}; --input-color overrules that", origin.file.string(),
                                  to_string(stated.encoding), stated.problem));
    }
    return std::move(stated.encoding);
}

Pixels InputFiles::read_motion(const InputFrame& frame) {
    const Pixels motion = read_beside(*motion_, options_.motion, frame.moment.index);
    const Extent extent = frame.picture.upright_extent();
    if (motion.extent != extent) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("frame {} of '{}' is {}, but @motion must have the input's size, {}",
                                frame.moment.index, options_.motion, to_string(motion.extent), to_string(extent)));
    }
    const double x = options_.motion_scale[0] / (options_.motion_in_pixels ? extent.width : 1);
    const double y = options_.motion_scale[1] / (options_.motion_in_pixels ? extent.height : 1);
    std::vector<Texel> vectors = decode_texels(motion);
    for (Texel& vector : vectors) vector = {static_cast<float>(vector[0] * x), static_cast<float>(vector[1] * y)};
    return encode_texels(vectors, extent, Format::rg32f);
}

Matrix InputFiles::camera_at(std::uint64_t index) const {
    if (options_.camera.empty()) return identity_matrix;
    if (index >= cameras_.size()) {
        throw Error(ErrorCode::io, fmt::format("'{}' ends before the input: its {} matrices have none for frame {}",
                                               options_.camera, cameras_.size(), index));
    }
    return cameras_[index];
}

}  // namespace frameloom::app
