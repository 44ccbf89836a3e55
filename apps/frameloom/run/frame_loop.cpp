#include "run/frame_loop.hpp"

#include <algorithm>

#include "media/damaged_input.hpp"
#include "run/dither.hpp"
#include "run/gpu.hpp"

namespace frameloom::app {
namespace {

// Between each thread and the device. It evens out frames that take longer than others, such as key frames.
constexpr std::size_t queued_frames = 4;

Picture without_pixels(const Picture& picture) {
    return {.extent = picture.upright_extent(),
            .format = picture.format,
            .orientation = picture.orientation,
            .encoding = picture.encoding};
}

bool is_planned_alike(const Picture& a, const Picture& b) {
    return a.extent == b.extent && a.format == b.format && a.orientation == b.orientation && a.encoding == b.encoding;
}

}  // namespace

FrameLoop::FrameLoop(const RunOptions& options, const LoadedChain& chain, RunEnds ends, const Probes& probes)
    : options_(options),
      chain_(chain),
      probes_(probes),
      device_(vkGetInstanceProcAddr, device_options(options.gpu)),
      backend_(device_.handles(), backend_options(options.gpu, options.timings || !options.stats_file.empty())),
      processor_(backend_, chain.recipe, {post_options(options.gpu, chain.settings), ends.sink->fixed_size()}),
      ends_(std::move(ends)) {
    ends_.inputs.borrow_memory([this](std::size_t bytes) { return processor_.uploader().lend(bytes); });
}

void FrameLoop::run(Opening opening, Plan plan, LongJob& job) {
    range_ = opening.range;
    read_already_ = std::move(opening.frames);
    planned_for_ = without_pixels(read_already_.front().picture);
    plan_ = std::make_shared<const Plan>(std::move(plan));
    try {
        run_frames(job);
    } catch (...) {
        giving_up_.emplace();  // Or the reading thread might wait on a pipe for ever.
        throw;
    }
    if (frames_done_ == 0) return;
    const bool reached_end_of_range = has_passed_end_time_ || range_.end == range_.start + frames_done_;
    times_.stages.count(RunStage::encode,
                        [&] { ends_.sink->finish(!reached_end_of_range && !interrupted() && !damage_); });
    times_.stages.stop();
}

std::uint64_t FrameLoop::target_bytes() {
    return backend_.memory().allocated_bytes + processor_.stack().persistent_bytes();
}

void FrameLoop::run_frames(LongJob& job) {
    const std::uint64_t length = ends_.inputs.info().frame_count;
    const std::uint64_t end = range_.end && (length == 0 || *range_.end < length) ? *range_.end : length;
    Progress progress(end - std::min(end, range_.first));

    next_to_read_ = read_already_.back().moment.index + 1;
    std::optional<InputFrame> frame = next_frame();
    for (bool is_first = true; frame; is_first = false) {
        // Only the next frame tells whether this one is the last. In lockstep any may be.
        std::optional<InputFrame> next = options_.lockstep ? std::nullopt : next_frame();
        if (processor_.full()) receive(progress);
        times_.stages.count(RunStage::submit, [&] { submit(*frame, !next); });
        if (is_first) {
            std::ranges::for_each(processor_.stack().warnings(), print_warning);
            job.begin(*ends_.sink, chain_files());
            times_.stages.start();  // The shaders are compiled by now.
        }
        job.resumption().count_files();
        if (options_.lockstep) drain(progress);
        frame = options_.lockstep ? next_frame() : std::move(next);
    }
    drain(progress);
}

void FrameLoop::drain(Progress& progress) {
    while (processor_.pending() > 0) receive(progress);
    while (writing_.pending() > 0) writing_.take();
}

std::optional<InputFrame> FrameLoop::next_frame() {
    if (!read_already_.empty()) {
        InputFrame frame = std::move(read_already_.front());
        read_already_.pop_front();
        return frame;
    }
    for (; reading_.pending() < queued_frames && next_to_read_ != range_.end; ++next_to_read_) {
        reading_.start([this] {
            std::optional<InputFrame> frame;
            if (std::exchange(is_reading_over_, true)) return frame;
            times_.stages.count(RunStage::decode, [&] { frame = read_in_range(); });
            is_reading_over_ = !frame;
            return frame;
        });
    }
    if (reading_.pending() == 0) return std::nullopt;
    try {
        std::optional<InputFrame> frame = reading_.take();
        has_frames_left_ = frame && interrupted();
        return has_frames_left_ ? std::nullopt : frame;
    } catch (const DamagedInput& damage) {
        damage_ = damage.what();
        return std::nullopt;
    }
}

std::optional<InputFrame> FrameLoop::read_in_range() {
    std::optional<InputFrame> frame = ends_.inputs.read();
    if (!frame || !range_.end_timestamp || frame->moment.timestamp < *range_.end_timestamp) return frame;
    has_passed_end_time_ = true;
    return std::nullopt;
}

void FrameLoop::submit(const InputFrame& frame, bool is_last) {
    video::FrameInputs inputs = frame.inputs();
    if (Picture shape = without_pixels(frame.picture); !is_planned_alike(shape, planned_for_)) {
        plan_ = std::make_shared<const Plan>(chain_.plan(inputs));
        planned_for_ = std::move(shape);
    }
    inputs.frame.output_encoding = ends_.color.conversion_of(plan_->output().encoding, frame.picture);
    const bool is_warmup = frame.moment.index < range_.start;
    const FrameTicket ticket{frame.moment, is_warmup, is_last && !is_warmup, plan_};

    video::FrameRequest request;
    if (ticket.is_last || (ends_.sink->takes_every_frame() && !is_warmup)) {
        const bool has_alpha =
            frame.picture.format.has_alpha() && format_info(plan_->output().shape.format).channels == 4;
        request = ends_.sink->request(has_alpha);
        request.dither =
            request.output && dithers(options_.output.encoder.dither, frame.picture.format, *request.output);
    }
    request.taps = probes_.taps(ticket);
    chain_.key_frames.apply(processor_.stack(), frame.moment.index, frame.seconds);
    processor_.submit(inputs, request);
    in_flight_.push_back(ticket);
}

void FrameLoop::receive(Progress& progress) {
    video::FrameResults results = processor_.receive();
    const FrameTicket frame = std::move(in_flight_.front());
    in_flight_.pop_front();
    fail_on_findings(device_);
    times_.stages.count(RunStage::probe, [&] { probes_.inspect(frame, results); });
    if (results.output) write(std::move(*results.output), frame.moment);
    times_.stages.add_frame(results.times);
    if (!frame.is_warmup) {
        ++frames_done_;
        if (backend_.options().time_passes) {
            times_.passes.add_frame(processor_.stack().status());
            times_.conversions.add_frame(std::move(results.times.conversions));
        }
    }
    progress.count_frame();
}

void FrameLoop::write(Picture result, const Moment& moment) {
    if (writing_.pending() == queued_frames) writing_.take();
    writing_.start([this, picture = std::move(result), moment] {
        if (std::exchange(has_writing_failed_, true)) return;
        times_.stages.count(RunStage::encode, [&] { ends_.sink->write(picture, moment); });
        has_writing_failed_ = false;
    });
}

}  // namespace frameloom::app
