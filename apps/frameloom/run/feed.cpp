#include "run/feed.hpp"

#include <fmt/format.h>

#include "run/json_files.hpp"

namespace frameloom::app {
namespace {

std::unique_ptr<FrameSource> open_if_named(const std::string& name) {
    return name.empty() ? nullptr : open_source(name, {.color = ColorMode::stored});
}

Frame read_beside(FrameSource& source, const std::string& name, std::uint64_t index) {
    std::optional<Frame> frame = source.read();
    if (!frame) throw Error(ErrorCode::io, fmt::format("'{}' ends before the input: it has no frame {}", name, index));
    return *frame;
}

}  // namespace

HostInputs FedFrame::host_inputs() const {
    HostInputs inputs{.input = picture->pixels, .frame = info};
    if (motion) inputs.externals["@motion"] = *motion;
    if (depth) inputs.externals["@depth"] = *depth;
    if (const auto& planes = picture->planes) {
        inputs.externals["@luma"] = planes->luma;
        inputs.externals["@chroma"] = planes->chroma;
    }
    return inputs;
}

ChainInputs FedFrame::chain_inputs() const {
    const auto shape_of = [](const Pixels& pixels) { return Shape{pixels.extent, pixels.format}; };
    ChainInputs inputs{.input = shape_of(picture->pixels), .planes = info.planes, .output_size = info.output_size};
    if (const auto& planes = picture->planes) {
        inputs.externals["@luma"] = shape_of(planes->luma);
        inputs.externals["@chroma"] = shape_of(planes->chroma);
    }
    return inputs;
}

Feed::Feed(const InputOptions& options, ColorMode color, std::optional<Extent> output_size)
    : options_(options), output_size_(output_size) {
    const SourceOptions source{.color = color, .frame_rate = options.frame_rate, .planes = true};
    input_ = options.size ? blank_source(*options.size, source) : open_source(options.file, source);
    motion_ = open_if_named(options.motion);
    depth_ = open_if_named(options.depth);
    if (!options.camera.empty()) cameras_ = read_cameras(options.camera);
}

std::optional<FedFrame> Feed::read() {
    std::optional<Frame> input = input_->read();
    if (!input) return std::nullopt;
    const std::uint64_t index = input->moment.index;
    FedFrame frame{.picture = std::move(input->picture), .moment = input->moment};
    frame.info = {
        .index = index,
        .time = static_cast<double>(index) / av_q2d(info().frame_rate),
        .camera = camera_at(index),
        .reversed_depth = options_.reversed_depth,
        .output_size = output_size_,
    };
    if (frame.picture->planes) frame.info.planes = frame.picture->planes->encoding;
    if (motion_) frame.motion = read_motion(frame);
    if (depth_) {
        const Frame depth = read_beside(*depth_, options_.depth, index);
        frame.depth = encode_texels(decode_texels(depth.picture->pixels), depth.picture->pixels.extent, Format::r32f);
    }
    return frame;
}

void Feed::skip(std::uint64_t count) {
    for (FrameSource* source : {input_.get(), motion_.get(), depth_.get()}) {
        if (source != nullptr) source->skip(count);
    }
}

void Feed::check_supplies(const Plan& plan) const {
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

Pixels Feed::read_motion(const FedFrame& frame) {
    const Frame motion = read_beside(*motion_, options_.motion, frame.moment.index);
    const Extent extent = frame.picture->pixels.extent;
    if (motion.picture->pixels.extent != extent) {
        throw Error(
            ErrorCode::invalid_argument,
            fmt::format("frame {} of '{}' is {}, but @motion must have the input's size, {}", frame.moment.index,
                        options_.motion, to_string(motion.picture->pixels.extent), to_string(extent)));
    }
    const double x = options_.motion_scale[0] / (options_.motion_in_pixels ? extent.width : 1);
    const double y = options_.motion_scale[1] / (options_.motion_in_pixels ? extent.height : 1);
    std::vector<Texel> vectors = decode_texels(motion.picture->pixels);
    for (Texel& vector : vectors) vector = {static_cast<float>(vector[0] * x), static_cast<float>(vector[1] * y)};
    return encode_texels(vectors, extent, Format::rg32f);
}

Matrix Feed::camera_at(std::uint64_t index) const {
    if (options_.camera.empty()) return identity_matrix;
    if (index >= cameras_.size()) {
        throw Error(ErrorCode::io, fmt::format("'{}' ends before the input: its {} matrices have none for frame {}",
                                               options_.camera, cameras_.size(), index));
    }
    return cameras_[index];
}

}  // namespace frameloom::app
