#pragma once

#include <cstdint>
#include <cstring>
#include <random>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

// Mostly copies one word over another, which keeps a module well formed far more often than a change of bytes does.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    using Word = std::uint32_t;
    std::minstd_rand random(seed);
    if (size < sizeof(Word) || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
    const auto any_word = [&] { return data + random() % (size / sizeof(Word)) * sizeof(Word); };
    std::memmove(any_word(), any_word(), sizeof(Word));
    return size;
}
