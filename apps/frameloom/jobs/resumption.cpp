#include "jobs/resumption.hpp"

#include <cerrno>

#include <fmt/format.h>

#include "cli/messages.hpp"

namespace frameloom::app {
namespace {

constexpr std::chrono::milliseconds saving_interval(500);

// Without `--resume`, a run that fails sooner leaves nothing behind.
constexpr std::chrono::minutes work_worth_keeping(1);

// The shares of a sequence have one name between them.
std::string output_key(const RunOptions& options, const FrameRange& range, bool is_sequence) {
    const std::string name = std::filesystem::path(options.output.file).filename().string();
    return fingerprint_of_text(is_sequence ? fmt::format("{} {}", name, range.start) : name);
}

std::string with_part(const std::string& text, const std::optional<Part>& part) {
    return part ? fmt::format("{}{}--part {}/{}", text, text.empty() ? "" : " ", part->number, part->count) : text;
}

}  // namespace

Resumption::Resumption(const RunOptions& options, const Job& job, const FrameRange& range, const SourceInfo& source,
                       Staging* staging)
    : options_(options),
      staging_(staging),
      is_sequence_(FilePattern(options.output.file).is_numbered()),
      can_save_(staging != nullptr && staging->folder() != nullptr && !source.is_pipe()),
      start_(range.start) {
    if (options.resume && !can_save_) refuse("its input and its output must be files, not pipes");
    if (!can_save_) return;
    run_ = {
        .output = output_key(options, range, is_sequence_),
        .job = {job.input, job.chain, with_part(job.options, options.frames.part)},
        .input_stamp = stamp_of_input(options.input.file),
        .first_frame = range.first,
    };
    find_stopped_runs();
}

Resumption::~Resumption() {
    if (!can_save_ || is_finished_) return;
    if (!options_.resume && !is_stopped_ && Clock::now() - began_ < work_worth_keeping) return;
    note_files_written();
    save();
    if (!saved_at_ && !earlier_) return;
    staging_->folder()->set_kept(true);
    if (!is_stopped_ && saved_at_)
        print_note("what is done is kept; the same command with --resume goes on from there");
}

// Only the one that came furthest is of use. Even without `--resume` it stays until this run has done better.
void Resumption::find_stopped_runs() {
    std::optional<SavedRun> best;
    std::unique_ptr<WorkFolder> best_folder;
    for (const std::filesystem::path& path : WorkFolder::list(staging_->folder()->path().parent_path())) {
        std::optional<SavedRun> run = read_saved_run(WorkFolder::state_file(path));
        if (!run || run->output != run_.output) continue;
        std::unique_ptr<WorkFolder> folder = WorkFolder::take_over(path);
        if (!folder && options_.resume) refuse(fmt::format("another run is still at work in '{}'", path.string()));
        if (!folder) continue;
        const auto worth = [&](const SavedRun& one) { return std::pair(one.job == run_.job, one.checkpoint.frame); };
        if (!best || worth(*run) > worth(*best)) {
            best = std::move(run);
            std::swap(folder, best_folder);
        }
        if (folder) superseded_.push_back(std::move(folder));
    }
    if (options_.resume && best) return take_over(*best, std::move(best_folder));
    if (options_.resume) return print_note("there is no stopped run to resume, so this one starts at the beginning");
    if (!best) return;
    superseded_.push_back(std::move(best_folder));
    if (best->job != run_.job) return;
    print_note(fmt::format("starting again, though a stopped run came as far as frame {}; --resume goes on from there",
                           best->checkpoint.frame));
}

void Resumption::take_over(const SavedRun& stopped, std::unique_ptr<WorkFolder> folder) {
    if (stopped.version > SavedRun::current_version) refuse("a later release of Frameloom began it");
    if (stopped.job.input != run_.job.input || stopped.input_stamp != run_.input_stamp) refuse("the input has changed");
    if (stopped.job.chain != run_.job.chain) refuse("the chain has changed");
    if (stopped.job.options != run_.job.options) {
        refuse(fmt::format("the options have changed from '{}' to '{}'", stopped.job.options, run_.job.options));
    }
    if (stopped.first_frame != run_.first_frame) refuse("the option --warmup has changed");
    run_.includes = stopped.includes;
    earlier_ = stopped.checkpoint;
    start_ = earlier_->frame;
    folder->sign();
    std::filesystem::create_directory(folder->files());
    staging_->replace_folder(std::move(folder));
}

void Resumption::refuse(const std::string& why) const {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("cannot resume '{}': {}; leave out --resume to start again", options_.output.file, why));
}

void Resumption::skip_done_frames(const ChainMemory& memory, Opening& opening, InputFiles& inputs) const {
    if (!earlier_) return;
    const bool runs_all_again = !memory.feedback.empty() && options_.frames.warmup == 0;
    print_note(fmt::format("resuming at frame {}", start_));
    if (runs_all_again) {
        print_note(
            fmt::format("{} builds on all earlier frames, so those are run again, unwritten; --warmup N runs only N",
                        memory.feedback));
    }
    for (const Assignment& dump : options_.probes.dumps) {
        if (!FilePattern(dump.value).is_numbered()) continue;
        print_warning(fmt::format("'{}' gets only the frames from {} on", dump.value, start_));
    }
    move_opening(opening, start_, runs_all_again ? start_ : std::max(options_.frames.warmup, memory.frames), inputs);
}

void Resumption::begin(FrameSink& sink, const std::string& includes) {
    if (earlier_ && includes != run_.includes) refuse("a file that the chain includes has changed");
    run_.includes = includes;
    if (!can_save_ || is_sequence_ || !sink.takes_every_frame()) return;
    journal_.emplace(Journal::Options{
        .file = staging_->folder()->path() / "journal",
        .earlier = earlier_,
        .is_required = options_.resume,
        .failure = fmt::format("cannot write '{}'", options_.output.file),
        .on_checkpoint = [this](std::optional<Checkpoint> checkpoint) { reach(checkpoint); },
    });
    if (!sink.keep_journal(*journal_) && options_.resume) refuse("this kind of file is encoded as a whole");
}

// The last file is made again, so that a resumed run always has a frame to begin with.
void Resumption::note_files_written() {
    if (!is_sequence_ || staging_->files_written() < 2) return;
    reached_ = Checkpoint{.frame = start_ + staging_->files_written() - 1};
}

void Resumption::count_files() {
    if (!can_save_ || !is_sequence_) return;
    note_files_written();
    if (reached_) reach(reached_);
}

void Resumption::reach(std::optional<Checkpoint> checkpoint) {
    reached_ = checkpoint;
    if (!checkpoint) {
        std::error_code ignored;
        std::filesystem::remove(WorkFolder::state_file(staging_->folder()->path()), ignored);
        saved_at_.reset();
    } else if ((!saved_at_ || Clock::now() - *saved_at_ >= saving_interval) && !save() && options_.resume) {
        check(AVERROR(errno != 0 ? errno : EIO), fmt::format("cannot write '{}'", options_.output.file));
    }
}

bool Resumption::save() {
    if (!reached_ || (journal_ && !journal_->flush())) return false;
    run_.checkpoint = *reached_;
    if (!write_saved_run(run_, WorkFolder::state_file(staging_->folder()->path()))) return false;
    saved_at_ = Clock::now();
    return true;
}

bool Resumption::stop(bool has_frames_left) {
    if (!can_save_) return false;
    is_stopped_ = true;
    note_files_written();
    if (has_frames_left && journal_ && journal_->end()) reached_ = journal_->end();
    return save() || saved_at_ || earlier_;
}

void Resumption::finish() {
    is_finished_ = true;
    if (!can_save_) return;
    staging_->folder()->set_kept(false);
    for (const std::unique_ptr<WorkFolder>& folder : superseded_) folder->set_kept(false);
}

}  // namespace frameloom::app
