#pragma once

#include "cases.hpp"

namespace frameloom::benchmarks {

struct PeerResult {
    double first_frame_ms = 0;
    FrameTimes times;
    std::uint64_t target_bytes = 0;
    Pixels output;
};

// libplacebo on the same device, input and output. `as_compute` gives it its best case: each pass rewritten as a
// compute shader, as an author would, and its own passes as compute too.
PeerResult run_peer(const Bench& bench, const ShaderJob& job, PixelView input, bool as_compute);

}  // namespace frameloom::benchmarks
