#pragma once

#include <atomic>
#include <barrier>
#include <thread>
#include <vector>

#include "frameloom/core/executor.hpp"

namespace frameloom::host {

// The smallest job system: threads that wait, and take jobs in turn with the one that calls.
class JobPool {
public:
    // The caller is one of the threads.
    explicit JobPool(std::uint32_t threads);
    ~JobPool();
    JobPool(const JobPool&) = delete;
    JobPool& operator=(const JobPool&) = delete;

    [[nodiscard]] Executor executor();

private:
    void take_jobs();

    std::barrier<> meeting_;
    const std::function<void(std::size_t)>* job_ = nullptr;  // Null tells the workers to leave.
    std::size_t count_ = 0;
    std::atomic<std::size_t> next_ = 0;
    std::vector<std::thread> workers_;
};

}  // namespace frameloom::host
