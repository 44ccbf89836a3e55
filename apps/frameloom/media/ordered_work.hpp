#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace frameloom::app {

// Runs jobs on threads of its own, and gives their results back in the order in which they were started. On one
// thread they also run in that order. Destroying it waits for the jobs that have begun, and drops the rest.
template <class Result>
class OrderedWork {
public:
    explicit OrderedWork(std::size_t threads) : most_threads_(threads) {}
    OrderedWork(const OrderedWork&) = delete;
    OrderedWork& operator=(const OrderedWork&) = delete;

    ~OrderedWork() {
        std::unique_lock lock(mutex_);
        is_closing_ = true;
        lock.unlock();
        has_news_.notify_all();
        for (std::thread& thread : threads_) thread.join();
    }

    template <class Job>
    void start(Job job) {
        // What a job holds goes as soon as it has run, not when its result is taken.
        std::packaged_task<Result()> task([kept = std::move(job)]() mutable { return Job(std::move(kept))(); });
        results_.push_back(task.get_future());
        if (threads_.size() < std::min(most_threads_, results_.size())) threads_.emplace_back([this] { work(); });
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(std::move(task));
        has_news_.notify_one();
    }

    // Waits for the oldest job, and throws what it threw.
    Result take() {
        std::future<Result> oldest = std::move(results_.front());
        results_.pop_front();
        return oldest.get();
    }

    // Jobs that were started and not yet taken.
    [[nodiscard]] std::size_t pending() const { return results_.size(); }

    [[nodiscard]] std::size_t threads() const { return most_threads_; }

private:
    void work() {
        while (true) {
            std::unique_lock lock(mutex_);
            has_news_.wait(lock, [this] { return is_closing_ || !waiting_.empty(); });
            if (is_closing_) return;
            std::packaged_task<Result()> task = std::move(waiting_.front());
            waiting_.pop_front();
            lock.unlock();
            task();
        }
    }

    std::size_t most_threads_;
    std::deque<std::future<Result>> results_;
    std::vector<std::thread> threads_;
    std::mutex mutex_;
    std::condition_variable has_news_;
    std::deque<std::packaged_task<Result()>> waiting_;
    bool is_closing_ = false;
};

}  // namespace frameloom::app
