#pragma once

#include "cli/options.hpp"

// One function for each subcommand. Each throws if it fails.

namespace frameloom::app {

void run_command(RunOptions options);
void join_command(const JoinOptions& options);
void view_command(const ViewOptions& options);
void plan_command(const PlanOptions& options);
void check_command(const PlanOptions& options);
void effects_command();
void devices_command();

}  // namespace frameloom::app
