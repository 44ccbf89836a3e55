#pragma once

#include <cstddef>
#include <functional>

#include "frameloom/core/executor.hpp"

namespace frameloom::steps {

// Calls `job` for every index below `count`, through the executor, or on all cores if that is empty. If jobs throw,
// so does this, with the error of the lowest index: the one that a plain loop would give.
void for_each_in_parallel(const Executor& executor, std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace frameloom::steps
