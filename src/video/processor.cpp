#include "frameloom/video/processor.hpp"

#include <bit>
#include <deque>

#include "frameloom/core/error.hpp"
#include "frameloom/vulkan/passes.hpp"

#include "video/alpha_change.hpp"
#include "video/color.hpp"
#include "video/converters.hpp"
#include "video/download.hpp"
#include "video/entry.hpp"
#include "video/packing.hpp"

namespace frameloom::video {
namespace {

constexpr std::uint32_t most_row_alignment = 4096;

struct PendingFrame {
    std::uint64_t number = 0;
    FrameResults results;
    std::shared_ptr<std::vector<HostPool::Lease>> tap_memory = std::make_shared<std::vector<HostPool::Lease>>();
    std::shared_ptr<PostStack> packer;
    std::vector<QueueId> queues;  // As each of the graph's passes asked, which tells copies over the bus from the rest.
};

void check_request(const FrameRequest& request) {
    if (request.output) check_format(*request.output);
    if (std::has_single_bit(request.row_alignment) && request.row_alignment <= most_row_alignment) return;
    throw Error(ErrorCode::invalid_argument, "a row alignment is a power of two, up to 4096");
}

// So that a frame which is not read does the same work as one that is.
void keep_alive(vulkan::Graph& graph, ImageHandle output) {
    const auto read = [&](vulkan::PassBuilder& pass) {
        pass.read(output);
        pass.set_side_effect();
    };
    graph.add_pass("keep output", read, [](vulkan::PassContext&) {});
}

std::vector<Shape> carrier_shapes(const Packing& job, Extent extent) {
    std::vector<Shape> shapes;
    for (std::size_t plane = 0; plane < plane_count(job.format); ++plane) {
        const Carrier carrier = carrier_of(job.format, plane, job.has_rgba16);
        shapes.push_back({carrier_extent(job.format, plane, carrier, extent), carrier.format});
    }
    return shapes;
}

}  // namespace

struct Processor::State {
    State(vulkan::Backend& borrowed, const Recipe& recipe, const PostOptions& options)
        : backend(borrowed),
          stack(borrowed, recipe, options),
          uploader(borrowed, options),
          alpha_changers(borrowed, options),
          curve_changers(borrowed, options),
          packers(borrowed, options),
          memory(borrowed, "readback") {}

    void declare(PendingFrame& frame, const FrameInputs& host, const FrameRequest& request) {
        PostInputs inputs = uploader.add_to(graph, host, stack.recipe().input_color);
        inputs.read_only_result = true;
        if (request.output) inputs.frame.output_encoding = exit_encoding(host, *request.output);
        inputs.taps = request.taps;
        inputs.on_tap = [&](const PlannedPass& pass, ImageHandle image) {
            read_tap(frame, pass.spec.name, image, {pass.shape.extent, pass.shape.format});
        };
        inputs.on_resource_tap = [&](const PlannedResource& resource, ImageOrBuffer tapped) {
            if (tapped.image) read_tap(frame, resource.spec.name, tapped.image, resource.as_picture());
            if (tapped.buffer) read_tap(frame, resource.spec.name, tapped.buffer, resource.as_picture());
        };
        const ImageHandle result = stack.add_to(graph, inputs);
        request.output ? write_picture(frame, host.picture, result, request) : keep_alive(graph, result);
    }

    void write_picture(PendingFrame& frame, const Picture& input, ImageHandle result, const FrameRequest& request) {
        Packing job = packing_for(input, *request.output);
        job.dithers = request.dither && !is_float(job.format.type);
        Encoding encoding = stack.plan().output().encoding;
        if (has_own_alpha(input) && needs_alpha_change(job.result, encoding, job.format)) {
            result = alpha_changers.stack_for({job.format.alpha})->add_to(graph, {.input = result});
            job.result = Format::rgba32f;
            encoding.alpha = job.format.alpha;
        }
        const bool gets_a_curve = is_light(encoding) && has_curve(job.format);
        if (gets_a_curve && encoding.stored_as != TransferFunction::srgb) {
            result = curve_changers.stack_for({encoding})->add_to(graph, {.input = result});
            job.result = Format::rgba32f;
            job.color = ColorMode::stored;
        }
        read_output(frame, result, job, request.row_alignment);
        frame.results.output->encoding = gets_a_curve ? encoding.as_stored() : encoding;
    }

    template <class Source>
    void read_tap(PendingFrame& frame, const std::string& name, Handle<Source> source, const Shape& shape) {
        const std::byte* first = frame.tap_memory->emplace_back(memory.take(shape.bytes())).get();
        const auto [buffer, offset] = memory.find(first, shape.bytes()).value();
        graph.finalize(vulkan::copy(graph, source, buffer.import_into(graph), {.buffer_offset = offset}),
                       vulkan::access::host_read);
        frame.results.taps[name] = {shape.extent, shape.format, {first, shape.bytes()}};
    }

    [[nodiscard]] Packing packing_for(const Picture& input, const PictureFormat& output) const {
        const Shape& result = stack.plan().output().shape;
        return {
            .format = output,
            .result = result.format,
            .color = is_light(stack.plan().output().encoding) ? ColorMode::linear : ColorMode::stored,
            .is_opaque = output.has_alpha() && !input.format.has_alpha(),
            .restores_chroma = keeps_chroma_grid(input, output, result.extent),
            .has_rgba16 = has_16_bit_formats(backend),
        };
    }

    void read_output(PendingFrame& frame, ImageHandle result, const Packing& job, std::uint32_t row_alignment) {
        const Extent extent = graph.descriptor(result).extent;
        // A pass that only copies is worth its cost where it frees the graphics queue of the copy over the bus.
        const bool is_read_directly = job.is_copy() && !has_readback_queue(backend);
        const auto carriers = is_read_directly ? std::vector{Shape{extent, job.result}} : carrier_shapes(job, extent);
        Download download(graph, memory, carriers, row_alignment);
        if (is_read_directly) {
            download.add(0, result, vulkan::queue::graphics);
        } else {
            PostInputs inputs{.input = result, .taps = job.carrier_passes(), .read_only_result = true};
            std::map<std::string, ImageHandle> made;
            inputs.on_tap = [&](const PlannedPass& pass, ImageHandle carrier) { made[pass.spec.name] = carrier; };
            frame.packer = packers.stack_for(job);
            frame.packer->add_to(graph, inputs);
            // After every pass, since each wait of another queue ends a submission.
            for (std::size_t plane = 0; plane < carriers.size(); ++plane) {
                download.add(plane, made.at(inputs.taps[plane]), vulkan::queue::readback);
            }
        }
        download.finish();
        Picture picture{.extent = extent, .format = job.format, .owner = download.memory()};
        for (std::size_t plane = 0; plane < carriers.size(); ++plane) picture.planes.at(plane) = download.plane(plane);
        frame.results.output = std::move(picture);
    }

    [[nodiscard]] DeviceTimes times_of(const PendingFrame& frame) const {
        DeviceTimes times{.conversions = uploader.status()};
        if (frame.packer) std::ranges::move(frame.packer->status(), std::back_inserter(times.conversions));
        if (backend.timings().frame != frame.number) return times;
        for (const vulkan::PassTime& time : backend.timings().passes) {
            const QueueId queue = frame.queues.at(index_of(time.pass));
            (queue == vulkan::queue::transfer   ? times.upload_ms
             : queue == vulkan::queue::readback ? times.readback_ms
                                                : times.render_ms) += time.gpu_ms;
        }
        return times;
    }

    vulkan::Backend& backend;
    PostStack stack;
    Uploader uploader;
    Converters<AlphaChange> alpha_changers;
    Converters<CurveChange> curve_changers;
    Converters<Packing> packers;
    HostPool memory;

    vulkan::Graph graph;
    std::deque<PendingFrame> pending;
};

Processor::Processor(vulkan::Backend& backend, const Recipe& recipe, ProcessorOptions options)
    : state_(std::make_unique<State>(backend, for_pictures(recipe, options.size),
                                     with_profile(backend, std::move(options.post)))) {}

Processor::~Processor() = default;

void Processor::submit(const FrameInputs& inputs, const FrameRequest& request) {
    if (full()) throw Error(ErrorCode::wrong_state, "the processor is full; receive a frame before submitting another");
    check_request(request);
    State& state = *state_;
    state.graph.reset();
    PendingFrame frame{.number = state.backend.begin_frame().number};
    state.declare(frame, inputs, request);
    const CompiledGraph& compiled = state.backend.compile(state.graph);
    for (const PassInfo& pass : compiled.passes) frame.queues.push_back(pass.logical_queue);
    state.backend.submit(compiled);
    state.pending.push_back(std::move(frame));
}

FrameResults Processor::receive() {
    State& state = *state_;
    if (pending() == 0) throw Error(ErrorCode::wrong_state, "no frame is pending; submit one before receiving");
    state.backend.wait(state.pending.front().number);
    PendingFrame frame = std::move(state.pending.front());
    state.pending.pop_front();
    frame.results.taps_owner = frame.tap_memory;
    if (state.backend.options().time_passes) frame.results.times = state.times_of(frame);
    return std::move(frame.results);
}

std::size_t Processor::pending() const {
    return state_->pending.size();
}

bool Processor::full() const {
    return pending() == state_->backend.options().frames_in_flight;
}

PostStack& Processor::stack() {
    return state_->stack;
}

Uploader& Processor::uploader() {
    return state_->uploader;
}

}  // namespace frameloom::video
