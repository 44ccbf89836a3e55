#include "cli/commands.hpp"
#include "media/interrupt.hpp"
#include "run/run_file.hpp"

namespace frameloom::app {

void run_command(const RunOptions& options) {
    catch_signals();
    run_file(options);
}

}  // namespace frameloom::app
