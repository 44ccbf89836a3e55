#include "jobs/parts.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"

namespace frameloom::app {

PartLabel choose_share(const RunOptions& options, const FrameRange& range, InputFiles& inputs) {
    const SourceInfo& source = inputs.info();
    if (source.is_pipe()) {
        throw Error(ErrorCode::invalid_argument,
                    "--part has to count the input's frames, which a pipe does not allow; name a file");
    }
    const std::uint64_t end = count_frames(inputs, range.end);
    if (end <= range.start) fail_to_reach(options.input.file, range.start);
    return {
        .part = *options.frames.part,
        .job_start = range.start,
        .job_end = end,
        .reaches_input_end = end != range.end,
        .needs_input = source.video || av_cmp_q(source.time_base, av_inv_q(source.frame_rate)) != 0,
        .conceals_damage = options.input.on_damage != OnDamage::stop,
        .frame_rate = source.frame_rate,
    };
}

void open_share(const PartLabel& share, const RangeOptions& options, const ChainMemory& memory, Opening& opening,
                InputFiles& inputs) {
    const bool is_empty = share.start() == share.end();
    const std::uint64_t start = is_empty ? share.job_start : share.start();
    const std::uint64_t first_of_job = opening.range.first;
    move_opening(opening, start, std::max(options.warmup, memory.frames), inputs);
    opening.range.end = is_empty ? start + 1 : share.end();
    if (memory.feedback.empty() || options.warmup > 0 || opening.range.first == first_of_job) return;
    print_warning(fmt::format(
        "{} builds on all earlier frames, and this part begins without them, so the result may jump at frame {}; give "
        "--warmup as many frames as it takes to settle",
        memory.feedback, start));
}

}  // namespace frameloom::app
