#include "cli/commands.hpp"
#include "media/image/image_file.hpp"
#include "media/interrupt.hpp"
#include "run/file_jobs.hpp"
#include "run/many_files.hpp"
#include "run/run_file.hpp"

namespace frameloom::app {

void run_command(RunOptions options) {
    catch_signals();
    if (options.chain.output_size) options.chain.output_size->is_even = !is_image_name(options.output.file);
    is_for_many_files(options) ? run_many_files(options) : run_file(options);
}

}  // namespace frameloom::app
