#pragma once

#include <cstdint>

#include "resident_chain.hpp"

// What a chain must do, and how fast the device can do such things.
namespace frameloom::benchmarks {

struct Work {
    double multiplies = 0;  // Scalar, counting each instruction once: too few for shaders with loops.
    double bytes = 0;       // If each pass read its inputs and wrote its target once.
    double end_bytes = 0;   // Of the input and the output alone, which no fusion can save.
};

Work count_work(const Plan& plan);

// Bytes read and written a second by a copy between two buffers that are too large for any cache.
double measure_copy_bandwidth(const Bench& bench);

// Multiply-adds a second in a shader that does nothing else.
double measure_multiply_rate(const Bench& bench);

// Bytes a second between the host's memory and the device's, one way at a time.
struct BusRates {
    double upload = 0;
    double readback = 0;
};

BusRates measure_bus(const Bench& bench);

}  // namespace frameloom::benchmarks
