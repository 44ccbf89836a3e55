#include "post/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace frameloom::post {

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& job) {
    std::vector<std::exception_ptr> errors(count);
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                job(index);
            } catch (...) {
                errors[index] = std::current_exception();
                next = count;
            }
        }
    };
    {
        const std::size_t workers = std::min<std::size_t>(count, std::thread::hardware_concurrency());
        std::vector<std::jthread> others;
        while (others.size() + 1 < workers) others.emplace_back(work);
        work();
    }
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace frameloom::post
