#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "media/interrupt.hpp"
#include "run/destination.hpp"
#include "run/frame_loop.hpp"
#include "run/json_files.hpp"

namespace frameloom::app {
namespace {

[[noreturn]] void fail_before_first_frame(const RunOptions& options) {
    if (interrupted()) throw Error(ErrorCode::io, "interrupted before the first frame; nothing was written");
    throw Error(ErrorCode::invalid_argument, fmt::format("'{}' ends before frame {}, which --start asks for",
                                                         options.input.file, options.frames.start));
}

InputFrame first_frame(InputFiles& inputs, const RunOptions& options) {
    inputs.skip(options.frames.start - std::min(options.frames.warmup, options.frames.start));
    std::optional<InputFrame> frame = inputs.read();
    if (!frame) fail_before_first_frame(options);
    return std::move(*frame);
}

// An interrupted run fails, but what it has done is kept beside any earlier output.
[[noreturn]] void keep_partial_output(const Destination& destination, std::uint64_t frames) {
    const std::filesystem::path kept = destination.staging() ? destination.staging()->keep_as_partial() : "";
    throw Error(ErrorCode::io, fmt::format("interrupted after {} frames{}", frames,
                                           kept.empty() ? "" : "; what is done is in '" + kept.string() + "'"));
}

void print_timings(const FrameLoop& loop, const RunOptions& options) {
    const std::string table = loop.times().tables(loop.device_name());
    if (options.output.file == "-") {
        std::fputs(table.c_str(), stderr);
    } else {
        print_result(table);
    }
}

}  // namespace

void run_command(const RunOptions& options) {
    catch_signals();
    const LoadedChain chain = load_chain(options.chain);
    const Destination destination(options.output);
    const auto stats = options.stats_file.empty() ? nullptr : std::make_unique<Staging>(options.stats_file);
    InputFiles inputs(options.input, options.chain.output_size,
                      {.borrows_memory = true, .end = options.frames.end(false)});
    const Probes probes(options.probes, options.output.deep.value_or(inputs.info().is_deep));

    InputFrame first = first_frame(inputs, options);
    Plan plan = chain.plan(first.inputs());
    inputs.check_supplies(plan);
    note_skipped_passes(plan, options.chain);

    std::unique_ptr<FrameSink> sink = destination.open(plan, first, inputs.info());
    FrameLoop loop(options, chain, {std::move(inputs), std::move(sink)}, probes);
    loop.run(std::move(first), std::move(plan));
    const std::uint64_t frames = loop.frames_done();
    if (frames == 0) fail_before_first_frame(options);
    if (interrupted()) keep_partial_output(destination, frames);
    if (frames < options.frames.count.value_or(0)) {
        print_note(fmt::format("the input ends after {} of the {} frames asked for", frames, *options.frames.count));
    }

    if (options.timings) print_timings(loop, options);
    if (stats) stats->write(options.stats_file, stats_json(loop.target_bytes(), loop.times()));
    if (stats) stats->commit();
    probes.commit();
    if (destination.staging() != nullptr) destination.staging()->commit();
}

}  // namespace frameloom::app
