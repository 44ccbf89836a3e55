#pragma once

#include <cstddef>
#include <functional>

namespace frameloom::post {

// Calls `job` for every index below `count`, on all cores. If jobs throw, so does this, with the error of the lowest
// index: the one that a plain loop would give.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace frameloom::post
