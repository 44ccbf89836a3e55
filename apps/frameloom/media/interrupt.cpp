#include "media/interrupt.hpp"

#include <atomic>

#include "system/platform.hpp"

namespace frameloom::app {
namespace {

std::atomic<bool> interrupt_flag = false;
static_assert(decltype(interrupt_flag)::is_always_lock_free, "a signal handler sets it");

}  // namespace

void catch_signals() {
    platform::catch_stop_signals(interrupt);
}

void interrupt() {
    interrupt_flag = true;
}

bool interrupted() {
    return interrupt_flag;
}

}  // namespace frameloom::app
