#pragma once

#include <span>

namespace frameloom::app {

// Does what the arguments say, and returns the exit status: 0 done, 1 failed, 2 wrong usage.
int run_command_line(std::span<char*> arguments);

}  // namespace frameloom::app
