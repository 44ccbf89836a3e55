#pragma once

#include <cstdint>

namespace frameloom::test {

// The bytes that this thread has got from `new` and not given back. Frameloom allocates in no other way, and a driver
// written in C never does.
[[nodiscard]] std::int64_t bytes_held_by_this_thread();

}  // namespace frameloom::test
