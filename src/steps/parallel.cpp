#include "steps/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <thread>
#include <vector>

namespace frameloom::steps {
namespace {

void run_on_all_cores(std::size_t count, const std::function<void(std::size_t)>& job) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) job(index);
    };
    const std::size_t workers = std::min<std::size_t>(count, std::thread::hardware_concurrency());
    std::vector<std::future<void>> others;  // Each waits for its thread when it goes.
    while (others.size() + 1 < workers) others.push_back(std::async(std::launch::async, work));
    work();
}

}  // namespace

void for_each_in_parallel(const Executor& executor, std::size_t count, const std::function<void(std::size_t)>& job) {
    if (count == 0) return;
    std::vector<std::exception_ptr> errors(count);
    std::atomic<std::size_t> failed = count;
    const auto guarded = [&](std::size_t index) {
        if (index > failed) return;  // Its result would be thrown away.
        try {
            job(index);
        } catch (...) {
            errors[index] = std::current_exception();
            failed = index;
        }
    };
    executor ? executor(count, guarded) : run_on_all_cores(count, guarded);
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace frameloom::steps
