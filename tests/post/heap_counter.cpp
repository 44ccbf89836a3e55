#include "post/heap_counter.hpp"

#include <cstdlib>
#include <new>

#include <malloc.h>

namespace {

thread_local std::int64_t held_bytes = 0;

[[gnu::noinline]] void* take_counted(std::size_t size) noexcept {
    void* const memory = std::malloc(size == 0 ? 1 : size);
    held_bytes += static_cast<std::int64_t>(malloc_usable_size(memory));
    return memory;
}

[[gnu::noinline]] void free_counted(void* memory) noexcept {
    held_bytes -= static_cast<std::int64_t>(malloc_usable_size(memory));
    std::free(memory);
}

}  // namespace

std::int64_t frameloom::test::bytes_held_by_this_thread() {
    return held_bytes;
}

// A sanitizer brings its own of each form, so all that pair up are replaced together.
void* operator new(std::size_t size) {
    if (void* memory = take_counted(size)) return memory;
    throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return take_counted(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    free_counted(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept {
    free_counted(memory);
}
[[gnu::noinline]] void operator delete(void* memory, const std::nothrow_t&) noexcept {
    free_counted(memory);
}
