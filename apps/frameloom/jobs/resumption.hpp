#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "jobs/chain_memory.hpp"
#include "jobs/saved_run.hpp"
#include "media/sink.hpp"
#include "media/work_folder.hpp"
#include "run/frame_range.hpp"

namespace frameloom::app {

// Saves how far a run has come, and lets `--resume` go on from there. Every run that could be resumed saves, since
// nobody knows beforehand that theirs will be stopped.
class Resumption {
public:
    // It borrows the options and the staging, which is null for standard output. With `--resume` it takes over the
    // folder of the run that was stopped, and throws `invalid_argument` if that was another job.
    Resumption(const RunOptions& options, const Job& job, const FrameRange& range, const SourceInfo& source,
               Staging* staging);

    // Keeps what was saved if the run has failed, and that is worth keeping.
    ~Resumption();
    Resumption(const Resumption&) = delete;
    Resumption& operator=(const Resumption&) = delete;

    // Takes the opening past the frames that are done, with the warm-up that the chain needs.
    void skip_done_frames(const ChainMemory& memory, Opening& opening, InputFiles& inputs) const;

    // Before any frame is written. The sink borrows this object from then on.
    void begin(FrameSink& sink, const std::string& includes);

    // After each frame.
    void count_files();

    // After Ctrl-C. Returns whether `--resume` can go on.
    bool stop(bool has_frames_left);

    // Once the output is in place.
    void finish();

private:
    using Clock = std::chrono::steady_clock;

    void find_stopped_runs();
    void take_over(const SavedRun& stopped, std::unique_ptr<WorkFolder> folder);
    [[noreturn]] void refuse(const std::string& why) const;
    void note_files_written();
    void reach(std::optional<Checkpoint> checkpoint);
    bool save();

    const RunOptions& options_;
    Staging* staging_;
    bool is_sequence_;
    bool can_save_;
    SavedRun run_;
    std::uint64_t start_;                // The first frame that this process writes.
    std::optional<Checkpoint> earlier_;  // Where it goes on.
    std::optional<Checkpoint> reached_;
    std::optional<Journal> journal_;
    std::vector<std::unique_ptr<WorkFolder>> superseded_;
    Clock::time_point began_ = Clock::now();
    std::optional<Clock::time_point> saved_at_;
    bool is_finished_ = false;
    bool is_stopped_ = false;
};

}  // namespace frameloom::app
