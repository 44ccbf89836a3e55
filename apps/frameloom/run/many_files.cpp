#include "run/many_files.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/interrupt.hpp"
#include "run/destination.hpp"
#include "run/file_jobs.hpp"
#include "run/photo_loop.hpp"
#include "run/run_file.hpp"

namespace frameloom::app {
namespace {

bool is_written_already(const std::string& output) {
    const FilePattern names(output);
    std::error_code unknown;
    if (!names.is_numbered()) return std::filesystem::is_regular_file(names.path(), unknown);
    try {
        return names.find_files().count > 0;
    } catch (const Error&) {
        return false;
    }
}

void drop_finished(std::vector<FileJob>& jobs, const RunOptions& options) {
    const std::size_t all = jobs.size();
    const std::size_t skipped =
        std::erase_if(jobs, [&](const FileJob& job) { return is_written_already(job.apply_to(options).output.file); });
    if (skipped > 0) print_note(fmt::format("skipped {} of {} inputs, whose outputs exist", skipped, all));
}

void make_folder_for(const std::string& output) {
    const std::filesystem::path folder = FilePattern(output).path().parent_path();
    std::error_code error;
    if (!folder.empty()) std::filesystem::create_directories(folder, error);
    if (error)
        throw Error(ErrorCode::io, fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
}

// Counts the files as they end, and names those that fail.
class Tally {
public:
    explicit Tally(std::size_t total) : total_(total), progress_(total, "file", "a second") {}

    void count(const std::string& input, const std::exception_ptr& failure) {
        if (failure) name_failure(input, failure);
        ++(failure ? failed_ : done_);
        progress_.count_frame();
    }

    void fail_unless_all_are_done() const {
        if (done_ == total_) return;
        if (!interrupted()) throw Error(ErrorCode::io, fmt::format("{} of {} inputs failed", failed_, total_));
        throw Error(ErrorCode::io, fmt::format("interrupted after {} of {} inputs; --skip-existing goes on from there",
                                               done_, total_));
    }

private:
    // A shader that does not compile would fail every file alike.
    static void name_failure(const std::string& input, const std::exception_ptr& failure) {
        try {
            std::rethrow_exception(failure);
        } catch (const std::bad_alloc&) {
            print_error(input + ": out of memory");
        } catch (const std::exception& error) {
            const auto* own = dynamic_cast<const Error*>(&error);
            if (own != nullptr && own->code() == ErrorCode::invalid_shader && !own->location().pass.empty()) throw;
            print_error(fmt::format("{}: {}", input, error.what()));
        }
    }

    std::size_t total_;
    std::size_t done_ = 0;
    std::size_t failed_ = 0;
    Progress progress_;
};

}  // namespace

void run_many_files(const RunOptions& options) {
    RunOptions shared = options;
    shared.input.further_files.clear();
    check_output_name(shared.output);
    const LoadedChain chain = load_chain(shared.chain);
    std::vector<FileJob> jobs = list_jobs(options);
    if (shared.output.skips_existing) drop_finished(jobs, shared);
    for (const FileJob& job : jobs) make_folder_for(job.apply_to(shared).output.file);

    Tally tally(jobs.size());
    const auto count = [&](const std::string& input, const std::exception_ptr& failure) {
        tally.count(input, failure);
    };
    for (const FileJob& job : run_photographs(jobs, shared, chain, count)) {
        if (interrupted()) break;
        count(job.input, failure_of([&] { run_file(job.apply_to(shared)); }));
    }
    tally.fail_unless_all_are_done();
}

}  // namespace frameloom::app
