#pragma once

#include <functional>
#include <optional>

#include "frameloom/core/error.hpp"

// Errors for a host that is compiled without exceptions.

namespace frameloom {

/// Calls `handler` with any `Error` that nothing catches, before the program ends. The stack is still that of the
/// failed call, where the platform allows. It goes in front of the `std::terminate` handler, so set that one first.
void set_error_handler(void (*handler)(const Error& error));

/// Runs `calls` and returns the `Error` that ended them, if one did, so that the host can go on. Code without
/// exceptions that lies between here and the error needs unwind tables, and its destructors do not run.
[[nodiscard]] std::optional<Error> try_call(const std::function<void()>& calls);

}  // namespace frameloom
