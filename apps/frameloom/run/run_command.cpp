#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "media/interrupt.hpp"
#include "run/json_files.hpp"
#include "run/pipeline.hpp"

namespace frameloom::app {
namespace {

[[noreturn]] void fail_before_first_frame(const RunOptions& options) {
    if (interrupted()) throw Error(ErrorCode::io, "interrupted before the first frame; nothing was written");
    throw Error(ErrorCode::invalid_argument, fmt::format("'{}' ends before frame {}, which --start asks for",
                                                         options.input.file, options.frames.start));
}

FedFrame first_frame(Feed& feed, const RunOptions& options) {
    feed.skip(options.frames.start - std::min(options.frames.warmup, options.frames.start));
    std::optional<FedFrame> frame = feed.read();
    if (!frame) fail_before_first_frame(options);
    return std::move(*frame);
}

// An interrupted run fails, but what it has done is kept beside any earlier output.
[[noreturn]] void keep_partial_output(const Destination& destination, std::uint64_t frames) {
    const std::filesystem::path kept = destination.staging() ? destination.staging()->keep_as_partial() : "";
    throw Error(ErrorCode::io, fmt::format("interrupted after {} frames{}", frames,
                                           kept.empty() ? "" : "; what is done is in '" + kept.string() + "'"));
}

void print_timings(const Pipeline& pipeline, const RunOptions& options) {
    const std::string table = pipeline.times().table(pipeline.device_name());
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
    Destination destination(options.output);
    const auto stats = options.stats_file.empty() ? nullptr : std::make_unique<Staging>(options.stats_file);
    Feed feed(options.input, chain.recipe.input_color, options.chain.output_size);
    const Probes probes(options.probes, options.output.deep.value_or(feed.info().is_deep));

    FedFrame first = first_frame(feed, options);
    const Plan plan = chain.plan(first.chain_inputs());
    feed.check_supplies(plan);
    note_skipped_passes(plan, options.chain);

    Pipeline pipeline(options, chain, destination.open(chain, plan, first, feed.info()), feed, destination, probes);
    pipeline.run(std::move(first));
    const std::uint64_t frames = pipeline.frames_done();
    if (frames == 0) fail_before_first_frame(options);
    if (interrupted()) keep_partial_output(destination, frames);
    if (frames < options.frames.count.value_or(0)) {
        print_note(fmt::format("the input ends after {} of the {} frames asked for", frames, *options.frames.count));
    }

    if (options.timings) print_timings(pipeline, options);
    if (stats) stats->write(options.stats_file, stats_json(pipeline.target_bytes(), pipeline.times().means()));
    if (stats) stats->commit();
    probes.commit();
    if (destination.staging() != nullptr) destination.staging()->commit();
}

}  // namespace frameloom::app
