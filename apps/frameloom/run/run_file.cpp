#include "run/run_file.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "jobs/long_job.hpp"
#include "media/interrupt.hpp"
#include "run/destination.hpp"
#include "run/frame_loop.hpp"
#include "run/json_files.hpp"
#include "run/overwrites.hpp"

namespace frameloom::app {
namespace {

void note_early_end(const FrameRange& range, std::uint64_t frames) {
    if (!range.end || range.start + frames >= *range.end) return;
    print_note(fmt::format("the input ends after {} of the {} frames asked for", frames, *range.end - range.start));
}

// "; what is done is in 'NAME'", once it is kept there beside any earlier output.
std::string keep_partial_output(const Staging* staging, bool is_needed_to_resume) {
    const std::filesystem::path kept = staging != nullptr ? staging->keep_as_partial(is_needed_to_resume) : "";
    return kept.empty() ? "" : "; what is done is in '" + kept.string() + "'";
}

[[noreturn]] void fail_as_interrupted(const RunOptions& options, const FrameLoop& loop, Resumption& resumption,
                                      const Staging* staging) {
    const bool can_resume = resumption.stop(loop.has_frames_left());
    throw Error(ErrorCode::io, fmt::format("interrupted after {} frames{}{}", loop.frames_done(),
                                           can_resume && options.resume ? "" : keep_partial_output(staging, can_resume),
                                           can_resume ? "; the same command with --resume goes on from there" : ""));
}

// Its other tracks may turn out to be damaged after its last frame.
std::optional<std::string> damage_of(const FrameLoop& loop, const DamageLog* log) {
    if (loop.damage() || log == nullptr || !log->has_stopped()) return loop.damage();
    return log->reason_for_stop();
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
    Destination destination(options.output);
    const auto stats = options.stats_file.empty() ? nullptr : std::make_unique<Staging>(options.stats_file);
    InputFiles inputs(options.input, options.chain, {.borrows_memory = true, .end = stated_end(options.frames)});
    const Probes probes(options.probes, options.output.is_deep(inputs.info()));

    Opening opening = open_range(options.frames, inputs, options.input.file);
    chain.fit_to_files(opening.frames.front().picture, options.output.file);
    Plan plan = chain.plan(opening.frames.front().inputs());
    inputs.check_supplies(plan);
    const std::vector<std::filesystem::path> dump_all_files = probes.dump_all_files(plan);
    refuse_overwrites(options, chain.recipe.files, dump_all_files);
    print_plan_notes(plan, options.chain);

    // Every part and every resumed run encodes as the job's first frame has it.
    Opening whole = opening;
    LongJob job(options, chain.recipe, plan, opening, inputs, destination.staging());
    if (job.has_nothing_to_write()) return;
    OpenOutput output = destination.open(plan, whole, inputs.info(), options.frames.part.has_value());
    job.check_sink(*output.sink, inputs);
    if (opening.range.first != std::exchange(whole, {}).range.first) plan = chain.plan(opening.frames.front().inputs());

    const std::shared_ptr<const DamageLog> damage = inputs.info().video ? inputs.info().video->damage : nullptr;
    FrameLoop loop(options, chain, {std::move(inputs), std::move(output.sink), std::move(output.color)}, probes);
    const FrameRange range = opening.range;
    loop.run(std::move(opening), std::move(plan), job);
    const std::uint64_t frames = loop.frames_done();
    if (const std::optional<std::string> reason = damage_of(loop, damage.get())) {
        throw Error(ErrorCode::io, *reason + (frames > 0 ? keep_partial_output(destination.staging(), true) : ""));
    }
    if (frames == 0) fail_to_reach(options.input.file, range.start);  // A warm-up may be all that the input has.
    if (interrupted()) fail_as_interrupted(options, loop, job.resumption(), destination.staging());
    job.complete_files();
    note_early_end(range, frames);
    if (damage) damage->warn_of_concealed();

    if (options.timings) print_timings(loop, options);
    if (stats) stats->write(options.stats_file, stats_json(loop.target_bytes(), loop.times()));
    refuse_overwrites(options, loop.chain_files(), dump_all_files);  // Includes are known only now.
    std::vector<const Staging*> stagings = probes.stagings();
    stagings.insert(stagings.end(), {stats.get(), destination.staging()});
    Staging::commit_together(stagings);
    job.resumption().finish();
}

}  // namespace frameloom::app
