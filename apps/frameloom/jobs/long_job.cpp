#include "jobs/long_job.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "jobs/parts.hpp"

namespace frameloom::app {

LongJob::LongJob(const RunOptions& options, const Recipe& recipe, const Plan& plan, Opening& opening,
                 InputFiles& inputs, Staging* staging)
    : options_(options), staging_(staging), job_(job_of(options, recipe.files)) {
    const ChainMemory memory = memory_of(plan);
    if (options.frames.part) {
        share_ = choose_share(options, opening.range, inputs);
        if (share_->start() == share_->end()) {
            print_note(fmt::format("part {}/{} has none of the {} frames", share_->part.number, share_->part.count,
                                   share_->job_end - share_->job_start));
        }
        if (has_nothing_to_write()) return;
        open_share(*share_, options.frames, memory, opening, inputs);
    }
    resumption_.emplace(options, job_, opening.range, inputs.info(), staging);
    if (!opening.frames.empty()) resumption_->skip_done_frames(memory, opening, inputs);
    if (opening.frames.empty()) fail_to_reach(options.input.file, opening.range.start);
}

bool LongJob::has_nothing_to_write() const {
    return share_ && share_->start() == share_->end() && is_sequence();
}

void LongJob::check_sink(const FrameSink& sink, InputFiles& inputs) const {
    if (!share_) return;
    if (!sink.takes_every_frame()) refuse_part("it holds one frame; name a video, or a sequence like out%04d.png");
    const std::optional<AVRational> rate = sink.constant_rate();
    if (!rate || keeps_rate(inputs, share_->job_start, share_->job_end, *rate)) return;
    refuse_part(fmt::format(
        "it has {:.5g} frames in every second, and the input has not; write .mkv with another codec", av_q2d(*rate)));
}

void LongJob::begin(FrameSink& sink, std::span<const std::filesystem::path> chain_files) {
    const std::string includes = fingerprint_of_files(chain_files);
    resumption_->begin(sink, includes);
    if (!share_ || is_sequence()) return;
    share_->job = {job_.input, fingerprint_of_text(job_.chain + includes), fingerprint_of_text(job_.options)};
    label_place_ = sink.set_label(to_string(*share_));
    const bool is_file = staging_ != nullptr && staging_->folder() != nullptr;
    if (!is_file) label_place_ = LabelPlace::nowhere;
    if (is_file && label_place_ == LabelPlace::nowhere) refuse_part("files of its kind cannot be joined; write .mkv");
}

void LongJob::complete_files() const {
    if (label_place_ != LabelPlace::beside) return;
    staging_->write(label_file_of(FilePattern(options_.output.file).path()), to_string(*share_) + "\n");
}

void LongJob::refuse_part(std::string_view why) const {
    throw Error(ErrorCode::unsupported, fmt::format("'{}' cannot be a part: {}", options_.output.file, why));
}

}  // namespace frameloom::app
