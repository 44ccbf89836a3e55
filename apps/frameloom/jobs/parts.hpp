#pragma once

#include <utility>

#include "jobs/chain_memory.hpp"
#include "jobs/part_label.hpp"
#include "run/frame_range.hpp"

namespace frameloom::app {

// The share of the job's range that `--part` asks for. Its `job` is left empty. Throws for a pipe.
[[nodiscard]] PartLabel choose_share(const RunOptions& options, const FrameRange& range, InputFiles& inputs);

// Takes the job's opening on to that of the share, with the warm-up that the chain needs, or else a warning. A share of
// no frames gets one, since not every container can be empty.
void open_share(const PartLabel& share, const RangeOptions& options, const ChainMemory& memory, Opening& opening,
                InputFiles& inputs);

// Whether each frame from `start` to `end` lies where a constant rate would put it.
template <class Source>
[[nodiscard]] bool keeps_rate(Source& source, std::uint64_t start, std::uint64_t end, AVRational rate) {
    const std::int64_t origin = source.moment_at(start)->timestamp;
    for (std::uint64_t index = start; index < end; ++index) {
        const std::int64_t time = source.moment_at(index)->timestamp - origin;
        if (std::cmp_not_equal(av_rescale_q(time, source.info().time_base, av_inv_q(rate)), index - start))
            return false;
    }
    return true;
}

}  // namespace frameloom::app
