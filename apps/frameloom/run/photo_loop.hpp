#pragma once

#include <exception>
#include <functional>

#include "run/chain_setup.hpp"
#include "run/file_jobs.hpp"

namespace frameloom::app {

// Null if `work` succeeds.
std::exception_ptr failure_of(const auto& work) {
    try {
        work();
        return nullptr;
    } catch (const std::exception&) {
        return std::current_exception();
    }
}

using FileEnded = std::function<void(const std::string& input, const std::exception_ptr& failure)>;

// Runs the jobs that take one still to one still, on one device and with one set of pipelines. They are decoded and
// encoded on all cores, in bounded memory, and end in order. Returns the other jobs. Ctrl-C ends it early.
[[nodiscard]] std::vector<FileJob> run_photographs(const std::vector<FileJob>& jobs, const RunOptions& options,
                                                   const LoadedChain& chain, const FileEnded& on_end);

}  // namespace frameloom::app
