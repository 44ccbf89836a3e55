#pragma once

#include "cases.hpp"

namespace frameloom::benchmarks {

// Without it, nothing here is defined.
#ifdef FRAMELOOM_HAS_PEER
inline constexpr bool has_peer = true;
#else
inline constexpr bool has_peer = false;
#endif

struct PeerResult {
    double first_frame_ms = 0;
    FrameTimes times;
    std::uint64_t target_bytes = 0;
    Pixels output;
};

// libplacebo on the same device, input and output. `as_compute` gives it its best case: each pass rewritten as a
// compute shader, as an author would, and its own passes as compute too.
PeerResult run_peer(const Bench& bench, const ShaderJob& job, bool as_compute);

// A PPM, PNG or JPEG file, repeated or cut to that size.
ChainInput read_input(const std::filesystem::path& file, Extent size, bool as_planes);

}  // namespace frameloom::benchmarks
