#include "cli/command_line.hpp"
#include "system/platform.hpp"

int main(int argc, char** argv) {
    frameloom::app::platform::prepare_standard_streams();
    return frameloom::app::run_command_line({argv, argv + argc});
}
