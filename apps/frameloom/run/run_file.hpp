#pragma once

#include "cli/options.hpp"

namespace frameloom::app {

// Runs the chains on one input. Throws if it fails, and may then be called again.
void run_file(const RunOptions& options);

}  // namespace frameloom::app
