#include "cli/command_line.hpp"

int main(int argc, char** argv) {
    return frameloom::app::run_command_line({argv, argv + argc});
}
