#include "frameloom/post/runner.hpp"

#include <algorithm>
#include <cstring>

#include "frameloom/vulkan/passes.hpp"

#include "core/text.hpp"

namespace frameloom {
namespace {

using ImageHandle = Handle<vulkan::Image>;
using BufferHandle = Handle<vulkan::Buffer>;

void check_byte_count(PixelView pixels, std::string_view name) {
    const Shape shape{pixels.extent, pixels.format};
    if (pixels.bytes.size() == shape.bytes()) return;
    throw Error(ErrorCode::invalid_argument, concat("'", name, "' has ", pixels.bytes.size(), " bytes, but ",
                                                    to_string(shape), " takes ", shape.bytes()));
}

// The way of one picture to the device. The image is no transient, so that an upload waits for no earlier frame.
class Upload {
public:
    ImageHandle declare(vulkan::Backend& backend, vulkan::Graph& graph, std::string_view name, PixelView pixels) {
        const vulkan::ImageDescriptor descriptor{pixels.extent, pixels.format};
        const bool is_zero = pixels.bytes.empty();
        if (!is_zero) check_byte_count(pixels, name);
        if (!image_ || image_.descriptor() != descriptor || is_zero == static_cast<bool>(staging_)) {
            recreate(backend, name, descriptor, pixels.bytes.size());
        }
        const ImageHandle image = image_.import_into(graph);
        if (is_zero) return image_.written_in() > 0 ? image : vulkan::clear(graph, image);
        // Not ranges::copy, which GCC 12 does byte by byte from a constant source.
        std::memcpy(staging_.bytes().data(), pixels.bytes.data(), pixels.bytes.size());
        return vulkan::copy(graph, staging_.import_into(graph), image, {.queue = vulkan::queue::transfer});
    }

private:
    void recreate(vulkan::Backend& backend, std::string_view name, const vulkan::ImageDescriptor& descriptor,
                  std::size_t bytes) {
        *this = {};
        const vulkan::Image image = backend.create_image(
            name, descriptor, {.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        if (bytes > 0) {
            staging_ =
                backend.create_buffer(concat(name, " upload"), {bytes},
                                      {.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT, .host = vulkan::HostAccess::upload});
        }
        image_ = image;
    }

    vulkan::Image image_;
    vulkan::Buffer staging_;
};

// The way of one picture back. With a queue to spare it takes a quick copy on the device first, so that the slow one
// over the bus does not keep the next frame out of the target's memory.
class Readback {
public:
    template <class Source>
    void declare(vulkan::Backend& backend, vulkan::Graph& graph, Handle<Source> image, const Shape& shape) {
        shape_ = {shape.extent, shape.format};
        if (!host_ || host_.size() != shape_.bytes()) recreate(backend);
        BufferHandle result = host_.import_into(graph);
        if (relay_) {
            result = vulkan::copy(graph, vulkan::copy(graph, image, relay_.import_into(graph)), result,
                                  {.queue = vulkan::queue::readback});
        } else {
            result = vulkan::copy(graph, image, result);
        }
        graph.finalize(result, vulkan::access::host_read);
    }

    [[nodiscard]] PixelView pixels() const { return {shape_.extent, shape_.format, host_.bytes()}; }

private:
    void recreate(vulkan::Backend& backend) {
        host_ = relay_ = {};
        if (backend.options().async_queues && backend.handles().transfer.queue != VK_NULL_HANDLE) {
            const VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
            relay_ = backend.create_buffer("readback relay", {shape_.bytes()}, {.usage = usage, .shared = true});
        }
        host_ =
            backend.create_buffer("readback", {shape_.bytes()},
                                  {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = vulkan::HostAccess::readback});
    }

    Shape shape_;
    vulkan::Buffer relay_;
    vulkan::Buffer host_;
};

// What one pending frame has to itself.
struct Lane {
    std::uint64_t frame = 0;
    std::map<std::string, Upload, std::less<>> uploads;
    std::map<std::string, Readback, std::less<>> taps;
    std::optional<Readback> output;
};

// A picture that gives only its shape, because the chain reads the planes instead, is culled and takes no memory.
ImageHandle zeros_if_read(vulkan::Graph& graph, PixelView pixels) {
    const vulkan::ImageDescriptor descriptor{pixels.extent, pixels.format};
    return graph.add_pass(
        "zeros",
        [&](vulkan::PassBuilder& pass) {
            return pass.write(pass.create<vulkan::Image>(chain_input, descriptor),
                              vulkan::access::color_attachment.cleared({}));
        },
        [](vulkan::PassContext&) {});
}

}  // namespace

struct Runner::State {
    PostInputs upload(Lane& lane, const HostInputs& host) {
        PostInputs inputs{.frame = host.frame, .taps = host.taps, .read_only_result = true};
        if (host.input.bytes.empty() && host.frame.planes) {
            inputs.input = zeros_if_read(graph, host.input);
        } else {
            inputs.input = lane.uploads[std::string(chain_input)].declare(backend, graph, chain_input, host.input);
        }
        for (const auto& [name, pixels] : host.externals) {
            ImageHandle& handle = name == "@motion"  ? inputs.motion
                                  : name == "@depth" ? inputs.depth
                                                     : inputs.externals[name];
            handle = lane.uploads[name].declare(backend, graph, name, pixels);
        }
        return inputs;
    }

    void declare(Lane& lane, const HostInputs& host) {
        PostInputs inputs = upload(lane, host);
        std::erase_if(lane.taps, [&](const auto& tap) { return std::ranges::count(host.taps, tap.first) == 0; });
        inputs.on_tap = [this, &lane](const PlannedPass& pass, ImageHandle image) {
            lane.taps[pass.spec.name].declare(backend, graph, image, pass.shape);
        };
        inputs.on_resource_tap = [this, &lane](const PlannedResource& resource, ImageOrBuffer tapped) {
            Readback& readback = lane.taps[resource.spec.name];
            if (tapped.image) readback.declare(backend, graph, tapped.image, resource.as_picture());
            if (tapped.buffer) readback.declare(backend, graph, tapped.buffer, resource.as_picture());
        };
        const ImageHandle output = stack.add_to(graph, inputs);
        if (host.read_output) {
            if (!lane.output) lane.output.emplace();
            lane.output->declare(backend, graph, output, stack.plan().output().shape);
        } else {
            lane.output.reset();
            keep_alive(output);
        }
    }

    // So that a frame which is not read does the same work as one that is.
    void keep_alive(ImageHandle output) {
        const auto read = [&](vulkan::PassBuilder& pass) {
            pass.read(output);
            pass.set_side_effect();
        };
        graph.add_pass("keep output", read, [](vulkan::PassContext&) {});
    }

    vulkan::Backend& backend;
    PostStack& stack;
    std::vector<Lane> lanes;
    vulkan::Graph graph;
    std::size_t oldest = 0;
    std::size_t pending = 0;
};

Runner::Runner(vulkan::Backend& backend, PostStack& stack)
    : state_(new State{backend, stack, std::vector<Lane>(backend.options().frames_in_flight), vulkan::Graph()}) {}

Runner::~Runner() = default;

void Runner::submit(const HostInputs& inputs) {
    if (full()) throw Error(ErrorCode::wrong_state, "the runner is full; receive a frame before submitting another");
    State& state = *state_;
    // A lone frame takes the first lane, so that a still picture needs the memory of only one.
    if (state.pending == 0) state.oldest = 0;
    Lane& lane = state.lanes[(state.oldest + state.pending) % state.lanes.size()];
    state.graph.reset();
    lane.frame = state.backend.begin_frame().number;
    state.declare(lane, inputs);
    state.backend.submit(state.backend.compile(state.graph));
    ++state.pending;
}

HostResults Runner::receive() {
    State& state = *state_;
    if (state.pending == 0) throw Error(ErrorCode::wrong_state, "no frame is pending; submit one before receiving");
    const Lane& lane = state.lanes[state.oldest];
    state.backend.wait(lane.frame);
    state.oldest = (state.oldest + 1) % state.lanes.size();
    --state.pending;

    HostResults results;
    if (lane.output) results.output = lane.output->pixels();
    for (const auto& [name, tap] : lane.taps) results.taps.emplace(name, tap.pixels());
    return results;
}

Pixels Runner::run(const HostInputs& inputs) {
    if (pending() > 0) throw Error(ErrorCode::wrong_state, "frames are pending; receive them before calling run");
    submit(inputs);
    const PixelView output = receive().output;
    return {output.extent, output.format, {output.bytes.begin(), output.bytes.end()}};
}

std::size_t Runner::pending() const {
    return state_->pending;
}

bool Runner::full() const {
    return state_->pending == state_->lanes.size();
}

}  // namespace frameloom
