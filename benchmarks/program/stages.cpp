#include <fmt/format.h>

#include "../chains/timing.hpp"
#include "measurements.hpp"
#include "run/chain_setup.hpp"
#include "run/destination.hpp"
#include "run/frame_range.hpp"
#include "run/gpu.hpp"

namespace frameloom::benchmarks {
namespace {

// The stages after the first take these frames, forwards and backwards in turn, so that they move as the input's do.
constexpr std::size_t most_held_frames = 300;

std::size_t to_and_fro(std::uint64_t frame, std::size_t count) {
    const std::size_t place = frame % (2 * count - 2);
    return place < count ? place : 2 * count - 2 - place;
}

app::InputFrame next_frame(app::InputFiles& inputs) {
    std::optional<app::InputFrame> frame = inputs.read();
    if (!frame) throw Error(ErrorCode::invalid_argument, "the input has fewer frames than --frames");
    return std::move(*frame);
}

// As for the program: `run(count)` on all frames, less the same on a tenth.
template <class Run>
double rate_of(std::uint64_t all, const Run& run) {
    const std::uint64_t tenth = all / 10;
    const double brief_ms = time_ms([&] { run(tenth); });
    return 1e3 * static_cast<double>(all - tenth) / (time_ms([&] { run(all); }) - brief_ms);
}

}  // namespace

double measure_decoding(const app::RunOptions& options) {
    return rate_of(options.frames.count.value(), [&](std::uint64_t count) {
        app::InputFiles inputs(options.input, {}, {.end = count});
        for (std::uint64_t frame = 0; frame < count; ++frame) next_frame(inputs);
    });
}

LaterStages measure_later_stages(const app::RunOptions& options) {
    const std::uint64_t all = options.frames.count.value();
    const app::LoadedChain chain = app::load_chain(options.chain);
    app::InputFiles inputs(options.input, options.chain);
    std::vector<app::InputFrame> decoded(std::min<std::size_t>(all, most_held_frames));
    std::ranges::generate(decoded, [&] { return next_frame(inputs); });
    const Plan plan = chain.plan(decoded[0].inputs());
    const app::Destination destination(options.output);  // Never committed.
    const app::Opening opening{.range = {.end = all}, .frames = {decoded[0]}};
    const auto open_sink = [&] { return destination.open(plan, opening, inputs.info(), false).sink; };
    const video::FrameRequest request = open_sink()->request(decoded[0].picture.format.has_alpha());

    const vulkan::Device device(vkGetInstanceProcAddr, app::device_options(options.gpu));
    vulkan::Backend backend(device.handles(), app::backend_options(options.gpu, false));
    video::Processor processor(backend, chain.recipe, {.post = app::post_options(options.gpu, {})});
    fmt::print("{}, {}\n", device.summary().name, device.summary().driver);
    std::vector<video::Picture> rendered;
    for (const app::InputFrame& frame : decoded) {
        processor.submit(frame.inputs(), request);
        rendered.push_back(*processor.receive().output);
    }

    const auto render = [&](std::uint64_t count) {
        for (std::uint64_t frame = 0; frame < count; ++frame) {
            if (processor.full()) (void)processor.receive();
            processor.submit(decoded[to_and_fro(frame, decoded.size())].inputs(), request);
        }
        while (processor.pending() > 0) (void)processor.receive();
    };
    const auto encode = [&](std::uint64_t count) {
        const std::unique_ptr<app::FrameSink> sink = open_sink();
        const std::int64_t duration = decoded[0].moment.duration;
        for (std::uint64_t frame = 0; frame < count; ++frame) {
            sink->write(rendered[to_and_fro(frame, rendered.size())],
                        {frame, static_cast<std::int64_t>(frame) * duration, duration});
        }
        sink->finish(false);
    };
    render(decoded.size());  // An idle GPU lowers its clocks.
    const double device_rate = rate_of(all, render);
    return {device_rate, rate_of(all, encode)};
}

}  // namespace frameloom::benchmarks
