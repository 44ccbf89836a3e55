#include "run/run_file.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "media/interrupt.hpp"
#include "run/destination.hpp"
#include "run/frame_loop.hpp"
#include "run/json_files.hpp"
#include "run/overwrites.hpp"

namespace frameloom::app {
namespace {

// A warm-up may be all that the input has.
[[noreturn]] void fail_without_frames(const RunOptions& options, const FrameRange& range) {
    fail_if_interrupted_early();
    throw Error(ErrorCode::invalid_argument,
                fmt::format("'{}' ends before frame {}, which --start asks for", options.input.file, range.start));
}

void note_early_end(const FrameRange& range, std::uint64_t frames) {
    if (!range.end || range.start + frames >= *range.end) return;
    print_note(fmt::format("the input ends after {} of the {} frames asked for", frames, *range.end - range.start));
}

// Such a run fails, but what it has done is kept beside any earlier output.
[[noreturn]] void keep_partial_output(const Destination& destination, const std::string& cause) {
    const std::filesystem::path kept = destination.staging() ? destination.staging()->keep_as_partial() : "";
    throw Error(ErrorCode::io, cause + (kept.empty() ? "" : "; what is done is in '" + kept.string() + "'"));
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

void run_file(const RunOptions& options) {
    LoadedChain chain = load_chain(options.chain);
    const Destination destination(options.output);
    const auto stats = options.stats_file.empty() ? nullptr : std::make_unique<Staging>(options.stats_file);
    InputFiles inputs(options.input, options.chain.output_size,
                      {.borrows_memory = true, .end = stated_end(options.frames)});
    const Probes probes(options.probes, options.output.is_deep(inputs.info()));

    Opening opening = open_range(options.frames, inputs, options.input.file);
    chain.fit_to_files(opening.frames.front().picture, options.output.file);
    Plan plan = chain.plan(opening.frames.front().inputs());
    inputs.check_supplies(plan);
    const std::vector<std::filesystem::path> dump_all_files = probes.dump_all_files(plan);
    refuse_overwrites(options, chain.recipe.files, dump_all_files);
    note_skipped_passes(plan, options.chain);

    std::unique_ptr<FrameSink> sink = destination.open(plan, opening, inputs.info());
    const std::shared_ptr<const DamageLog> damage = inputs.info().video ? inputs.info().video->damage : nullptr;
    FrameLoop loop(options, chain, {std::move(inputs), std::move(sink)}, probes);
    const FrameRange range = opening.range;
    loop.run(std::move(opening), std::move(plan));
    const std::uint64_t frames = loop.frames_done();
    if (frames == 0 && loop.damage()) throw Error(ErrorCode::io, *loop.damage());
    if (frames == 0) fail_without_frames(options, range);
    if (loop.damage()) keep_partial_output(destination, *loop.damage());
    if (interrupted()) keep_partial_output(destination, fmt::format("interrupted after {} frames", frames));
    note_early_end(range, frames);
    if (damage) damage->warn_of_concealed();

    if (options.timings) print_timings(loop, options);
    if (stats) stats->write(options.stats_file, stats_json(loop.target_bytes(), loop.times()));
    refuse_overwrites(options, loop.chain_files(), dump_all_files);  // Includes are known only now.
    std::vector<const Staging*> stagings = probes.stagings();
    stagings.insert(stagings.end(), {stats.get(), destination.staging()});
    Staging::commit_together(stagings);
}

}  // namespace frameloom::app
