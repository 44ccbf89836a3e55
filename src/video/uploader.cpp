#include "frameloom/video/uploader.hpp"

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "video/color.hpp"
#include "video/converters.hpp"
#include "video/unpacking.hpp"
#include "video/uploaded_image.hpp"

namespace frameloom::video {
namespace {

using UploadedImages = std::map<std::string, UploadedImage, std::less<>>;

ImageHandle& supplied_image(PostInputs& inputs, const std::string& name) {
    if (name == chain_input) return inputs.input;
    return name == "@motion" ? inputs.motion : name == "@depth" ? inputs.depth : inputs.externals[name];
}

// A chain that is given planes makes its own input, so this image is culled and takes no memory.
ImageHandle shape_only(vulkan::Graph& graph, const vulkan::ImageDescriptor& descriptor) {
    const auto declare = [&](vulkan::PassBuilder& pass) {
        return pass.write(pass.create<vulkan::Image>(chain_input, descriptor),
                          vulkan::access::color_attachment.cleared({}));
    };
    return graph.add_pass("zeros", declare, [](vulkan::PassContext&) {});
}

HostRows external_rows(const std::string& name, PixelView pixels) {
    const Shape shape{pixels.extent, pixels.format};
    if (pixels.bytes.empty() || pixels.bytes.size() != shape.bytes()) {
        throw Error(ErrorCode::invalid_argument, concat("'", name, "' has ", pixels.bytes.size(), " bytes, but ",
                                                        to_string(shape), " takes ", shape.bytes()));
    }
    const std::size_t stride = pixels.bytes.size() / pixels.extent.height;
    return {shape, {pixels.bytes.data(), static_cast<std::ptrdiff_t>(stride)}, stride};
}

}  // namespace

struct Uploader::State {
    State(vulkan::Backend& borrowed, const PostOptions& options)
        : backend(borrowed),
          converters(borrowed, options),
          lent(borrowed, "lent picture"),
          slots(borrowed.options().frames_in_flight) {}

    [[nodiscard]] Unpacking job_for(const Picture& picture, ColorMode color) const {
        const bool has_words = has_16_bit_formats(backend);
        return {
            .format = picture.format,
            .orientation = picture.orientation,
            .color = color,
            .entry = entry_formats(picture.format.type, color, has_words),
            .has_rgba16 = has_words,
        };
    }

    PostInputs upload_planes(UploadContext& context, UploadedImages& images, const Picture& picture,
                             const Unpacking& job) {
        PostInputs planes{.frame = {.output_size = picture.extent}};
        for (std::size_t plane = 0; plane < plane_count(picture.format); ++plane) {
            const Carrier carrier = job.carrier(plane);
            const HostRows rows{
                .shape = {carrier_extent(picture.format, plane, carrier, picture.extent), carrier.format},
                .plane = picture.planes.at(plane),
                .row_bytes = row_bytes(picture.format, plane, picture.extent),
                .owner = picture.owner,
            };
            const std::string name = plane_name(plane);
            supplied_image(planes, name) = images[name].add_to(context, name, rows);
        }
        return planes;
    }

    void unpack(vulkan::Graph& graph, const Unpacking& job, PostInputs planes, PostInputs& inputs) {
        const std::vector<Unpacking::Target> targets = job.targets();
        for (const Unpacking::Target& target : targets) {
            if (target.pass.empty()) {
                supplied_image(inputs, target.name) = supplied_image(planes, plane_name(target.plane));
            } else {
                planes.taps.push_back(target.pass);
            }
        }
        if (planes.taps.empty()) return;
        planes.on_tap = [&](const PlannedPass& pass, ImageHandle image) {
            supplied_image(inputs, std::ranges::find(targets, pass.spec.name, &Unpacking::Target::pass)->name) = image;
        };
        std::shared_ptr<PostStack> stack = converters.stack_for(job);
        stack->add_to(graph, planes);
        unpacker = std::move(stack);
    }

    void add_picture(UploadContext& context, UploadedImages& images, const Picture& picture, ColorMode color,
                     PostInputs& inputs) {
        const Unpacking job = job_for(picture, color);
        const Shape input{picture.upright_extent(), job.entry.input};

        unpacker.reset();
        if (is_zeros(picture)) {
            inputs.input = images[plane_name(0)].add_to(context, chain_input, {.shape = input});
            return;
        }
        unpack(context.graph, job, upload_planes(context, images, picture, job), inputs);
        if (!enters_as_planes(picture.format)) return;
        inputs.input = shape_only(context.graph, {input.extent, input.format});
        inputs.frame.planes = upright_encoding(picture);
    }

    // The images of one of the frames in flight.
    struct FrameImages {
        UploadedImages planes;
        UploadedImages externals;
    };

    vulkan::Backend& backend;
    Converters<Unpacking> converters;
    HostPool lent;
    std::vector<FrameImages> slots;
    std::uint64_t last_frame = 0;
    std::shared_ptr<PostStack> unpacker;
};

Uploader::Uploader(vulkan::Backend& backend, const PostOptions& options)
    : state_(std::make_unique<State>(backend, options)) {}

Uploader::~Uploader() {
    // The frames in flight may still be reading lent memory.
    state_->backend.retire(std::move(state_->slots));
}

PostInputs Uploader::add_to(vulkan::Graph& graph, const FrameInputs& inputs, ColorMode color) {
    State& state = *state_;
    check_picture(inputs.picture);
    const vulkan::Frame frame = state.backend.frame();
    if (std::exchange(state.last_frame, frame.number) == frame.number) {
        throw Error(ErrorCode::wrong_state, "an uploader takes one picture in each frame; begin a frame first");
    }
    state.lent.restock();
    State::FrameImages& images = state.slots[frame.slot];
    UploadContext context{state.backend, graph, state.lent};

    PostInputs supplied{.frame = inputs.frame};
    supplied.frame.planes.reset();
    supplied.frame.encoding = entry_encoding(inputs, color);
    state.add_picture(context, images.planes, inputs.picture, unpacking_mode(inputs.picture, color), supplied);
    for (const auto& [name, pixels] : inputs.externals) {
        ImageHandle& image = supplied_image(supplied, name);
        if (image) throw Error(ErrorCode::invalid_argument, concat("'", name, "' is the picture's; name it otherwise"));
        image = images.externals[name].add_to(context, name, external_rows(name, pixels));
    }
    return supplied;
}

std::shared_ptr<std::byte> Uploader::lend(std::size_t bytes) {
    return state_->lent.lend(bytes);
}

std::vector<PassStatus> Uploader::status() const {
    return state_->unpacker ? state_->unpacker->status() : std::vector<PassStatus>{};
}

}  // namespace frameloom::video
