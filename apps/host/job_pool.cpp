#include "host/job_pool.hpp"

namespace frameloom::host {

JobPool::JobPool(std::uint32_t threads) : meeting_(threads) {
    while (workers_.size() + 1 < threads) {
        workers_.emplace_back([this] {
            for (meeting_.arrive_and_wait(); job_ != nullptr; meeting_.arrive_and_wait()) take_jobs();
        });
    }
}

JobPool::~JobPool() {
    job_ = nullptr;
    meeting_.arrive_and_wait();
    for (std::thread& worker : workers_) worker.join();
}

Executor JobPool::executor() {
    return [this](std::size_t count, const std::function<void(std::size_t)>& job) {
        job_ = &job;
        count_ = count;
        next_ = 0;
        meeting_.arrive_and_wait();
        take_jobs();
    };
}

void JobPool::take_jobs() {
    for (std::size_t index = next_++; index < count_; index = next_++) (*job_)(index);
    meeting_.arrive_and_wait();
}

}  // namespace frameloom::host
