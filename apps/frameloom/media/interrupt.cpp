#include "media/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace frameloom::app {
namespace {

std::atomic<bool> interrupt_flag = false;
static_assert(decltype(interrupt_flag)::is_always_lock_free, "a signal handler sets it");

}  // namespace

void catch_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // Under nohup a hangup is to stay ignored.
        if (std::signal(signal, [](int) { interrupt(); }) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
    }
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void interrupt() {
    interrupt_flag = true;
}

bool interrupted() {
    return interrupt_flag;
}

}  // namespace frameloom::app
