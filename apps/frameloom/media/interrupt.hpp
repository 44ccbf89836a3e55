#pragma once

namespace frameloom::app {

// From now on Ctrl-C and SIGTERM only set `interrupted()`, and a closed pipe or a file size limit is a write error.
// A second signal ends the process at once.
void catch_signals();

// Acts as Ctrl-C does. It ends any wait for a pipe to deliver.
void interrupt();

// Acts so only while it lives.
class Interruption {
public:
    Interruption();
    ~Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
};

[[nodiscard]] bool interrupted();

}  // namespace frameloom::app
