#pragma once

#include <functional>
#include <thread>
#include <vector>

namespace frameloom::test {

// Executors: one that runs the last job first, and one with a thread for each job.
inline void in_reverse(std::size_t count, const std::function<void(std::size_t)>& job) {
    while (count > 0) job(--count);
}
inline void on_threads(std::size_t count, const std::function<void(std::size_t)>& job) {
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (std::size_t index = 0; index < count; ++index) threads.emplace_back(job, index);
    for (std::thread& thread : threads) thread.join();
}

}  // namespace frameloom::test
