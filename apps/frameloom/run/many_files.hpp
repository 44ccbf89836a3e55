#pragma once

#include "cli/options.hpp"

namespace frameloom::app {

// Runs each input of the command. One that fails is named and the rest go on; then it throws `io` at the end.
void run_many_files(const RunOptions& options);

}  // namespace frameloom::app
