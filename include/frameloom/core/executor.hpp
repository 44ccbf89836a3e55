#pragma once

#include <cstddef>
#include <functional>

namespace frameloom {

/// The host's way to run independent jobs, such as compiling a chain's shaders. It calls `job` once for every index
/// below `count`, in any order and on any threads, and returns when all have. No job throws, or calls the executor.
using Executor = std::function<void(std::size_t count, const std::function<void(std::size_t index)>& job)>;

}  // namespace frameloom
