#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "vulkan/command_log.hpp"

namespace frameloom::vulkan::fake {

enum class FaultKind { ordering, aliasing, layout, ownership, lost_content, misuse };

struct Fault {
    FaultKind kind;
    std::string message;
};

inline std::ostream& operator<<(std::ostream& out, const Fault& fault) {
    return out << fault.message;
}

// Replays a log by the rules of the Vulkan specification, and shares no logic with the backend. It follows every
// access through every later barrier, event and semaphore, and checks it against each access that conflicts with it.
// It grants nothing for logically earlier or later stages or for waits on the host, so it errs on the strict side.
std::vector<Fault> find_faults(const CommandLog& log);

}  // namespace frameloom::vulkan::fake
