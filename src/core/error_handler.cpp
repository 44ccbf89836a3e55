#include "frameloom/core/error_handler.hpp"

#include <atomic>
#include <cstdlib>
#include <exception>

namespace frameloom {
namespace {

std::atomic<void (*)(const Error&)> error_handler{nullptr};
std::atomic<std::terminate_handler> next_terminate_handler{nullptr};

// The library catches some of its own errors, so only termination tells that one was meant for the host.
[[noreturn]] void report_and_terminate() {
    try {
        if (const std::exception_ptr uncaught = std::current_exception()) std::rethrow_exception(uncaught);
    } catch (const Error& error) {
        if (const auto handler = error_handler.load()) handler(error);
    } catch (...) {  // The next handler reports it.
    }
    if (const std::terminate_handler next = next_terminate_handler.load()) next();
    std::abort();
}

}  // namespace

void set_error_handler(void (*handler)(const Error& error)) {
    error_handler = handler;
    const std::terminate_handler former = std::set_terminate(&report_and_terminate);
    if (former != &report_and_terminate) next_terminate_handler = former;
}

std::optional<Error> try_call(const std::function<void()>& calls) {
    try {
        calls();
    } catch (const Error& error) {
        return error;
    }
    return std::nullopt;
}

}  // namespace frameloom
