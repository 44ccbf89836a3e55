#include "media/interrupt.hpp"

#include <atomic>

#include "media/work_folder.hpp"
#include "system/platform.hpp"

namespace frameloom::app {
namespace {

std::atomic<int> passing_interruptions = 0;
std::atomic<bool> interrupt_flag = false;
static_assert(decltype(interrupt_flag)::is_always_lock_free, "a signal handler sets it");

}  // namespace

void catch_signals() {
    platform::catch_stop_signals(interrupt, WorkFolder::clear_own);
}

void interrupt() {
    interrupt_flag = true;
}

Interruption::Interruption() {
    ++passing_interruptions;
}

Interruption::~Interruption() {
    --passing_interruptions;
}

bool interrupted() {
    return interrupt_flag || passing_interruptions > 0;
}

}  // namespace frameloom::app
