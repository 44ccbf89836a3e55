#pragma once

#include <cstdio>
#include <cstdlib>

#define REQUIRE(...) require(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

inline void require(bool holds, const char* condition, int line) {
    if (holds) return;
    std::fprintf(stderr, "line %d: %s does not hold\n", line, condition);
    std::exit(1);
}
