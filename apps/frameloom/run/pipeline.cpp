#include "run/pipeline.hpp"

#include <algorithm>

#include "media/interrupt.hpp"
#include "run/gpu.hpp"

namespace frameloom::app {
namespace {

std::optional<std::uint64_t> end_of_range(const FrameRange& range, const SourceInfo& source) {
    if (!range.count && !source.is_endless) return std::nullopt;
    return range.start + range.count.value_or(1);
}

}  // namespace

Pipeline::Pipeline(const RunOptions& options, const LoadedChain& chain, Recipe whole, Feed& feed,
                   Destination& destination, const Probes& probes)
    : options_(options),
      chain_(chain),
      feed_(feed),
      destination_(destination),
      probes_(probes),
      end_(end_of_range(options.frames, feed.info())),
      device_(vkGetInstanceProcAddr, device_options(options.gpu)),
      backend_(device_.handles(), backend_options(options.gpu, options.timings || !options.stats_file.empty())),
      stack_(backend_, std::move(whole), post_options(options.gpu, chain.settings)),
      runner_(backend_, stack_) {}

void Pipeline::run(FedFrame first) {
    try {
        run_frames(std::move(first));
    } catch (...) {
        interrupt();  // Or the reading thread might wait on a pipe for ever.
        throw;
    }
    if (frames_done_ == 0) return;
    const bool reached_end_of_range = end_ == options_.frames.start + frames_done_;
    destination_.sink().finish(!reached_end_of_range && !interrupted());
}

std::uint64_t Pipeline::target_bytes() const {
    return backend_.memory().allocated_bytes + stack_.persistent_bytes();
}

void Pipeline::run_frames(FedFrame first) {
    const std::uint64_t length = feed_.info().frame_count;
    const std::uint64_t end = end_ && (length == 0 || *end_ < length) ? *end_ : length;
    Progress progress(end - std::min(end, first.moment.index));

    std::optional<FedFrame> frame = std::move(first);
    read_frame_after(*frame);
    while (frame) {
        // Only the next frame tells whether this one is the last.
        std::optional<FedFrame> next = reading_.valid() ? reading_.get() : std::nullopt;
        if (interrupted()) next.reset();
        if (next) read_frame_after(*next);
        if (runner_.full()) receive(progress);
        submit(*frame, !next);
        frame = std::move(next);
    }
    while (runner_.pending() > 0) receive(progress);
    if (writing_.valid()) writing_.get();
}

void Pipeline::read_frame_after(const FedFrame& frame) {
    if (frame.moment.index + 1 != end_) reading_ = std::async(std::launch::async, [this] { return feed_.read(); });
}

void Pipeline::submit(const FedFrame& frame, bool is_last) {
    const bool is_first = !planned_;
    if (ChainInputs inputs = frame.chain_inputs(); is_first || inputs != planned_for_) {
        Plan plan = chain_.plan(inputs);
        std::vector<ColorMode> colors = pass_colors(chain_.recipe, plan);
        planned_ = std::make_shared<const ProbedChain>(ProbedChain{std::move(plan), std::move(colors)});
        planned_for_ = std::move(inputs);
    }
    const bool is_warmup = frame.moment.index < options_.frames.start;
    const FrameTicket ticket{frame.moment, frame.picture->has_alpha, is_warmup, is_last && !is_warmup, planned_};

    HostInputs inputs = frame.host_inputs();
    inputs.taps = probes_.taps(ticket);
    inputs.read_output = false;
    if (is_written(ticket)) destination_.request(inputs);
    runner_.submit(inputs);
    in_flight_.push_back(ticket);
    if (is_first) std::ranges::for_each(stack_.warnings(), print_warning);
}

void Pipeline::receive(Progress& progress) {
    const HostResults results = runner_.receive();
    const FrameTicket frame = std::move(in_flight_.front());
    in_flight_.pop_front();
    fail_on_findings(device_);
    probes_.inspect(frame, results);
    if (is_written(frame)) {
        Picture result = destination_.copy_result(results, frame.has_alpha);
        if (writing_.valid()) writing_.get();
        writing_ = std::async(std::launch::async, [this, picture = std::move(result), moment = frame.moment] {
            destination_.sink().write(picture, moment);
        });
    }
    if (!frame.is_warmup) {
        ++frames_done_;
        if (backend_.options().time_passes) times_.add_frame(stack_.status());
    }
    progress.count_frame();
}

bool Pipeline::is_written(const FrameTicket& frame) const {
    return frame.is_last || (destination_.takes_every_frame() && !frame.is_warmup);
}

}  // namespace frameloom::app
