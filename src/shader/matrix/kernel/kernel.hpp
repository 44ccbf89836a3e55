#pragma once

#include <cstddef>
#include <vector>

#include "shader/lower/lower.hpp"
#include "shader/matrix/layer.hpp"

// Layers as a dispatch on cooperative matrices.
namespace frameloom::shader::matrix {

// An m by k matrix of halves times a k by n one, added to floats, in one subgroup.
struct ProductShape {
    std::uint32_t m = 0;
    std::uint32_t n = 0;
    std::uint32_t k = 0;
};

struct Cores {
    std::vector<ProductShape> shapes;  // Empty if the device has none.
    std::uint32_t subgroup = 0;
    bool emulated = false;  // By a CPU.
    std::uint32_t shared_bytes = 16'384;
    std::uint32_t invocations = 128;
};

struct Input {
    Extent extent;
    // Where its writer has sorted each cell's texels into planes, the size of that cell.
    Extent planes{1, 1};
};

struct Member {
    const Layer* layer = nullptr;
    std::vector<KernelRead> reads;  // One for each of its shader's samplers.
    Format format = Format::rgba16f;
    bool stored = true;
    bool as_planes = false;  // Texel (x, y) of each cell goes to plane (x, y), so that neighbours stay together.
    // It reads only its own cell, of the inputs and of earlier members. Its sums are then plain multiply-adds.
    bool follows = false;
};

struct Spec {
    std::vector<Member> members;
    std::vector<Input> inputs;
    Extent cells;
    HalfRounding half_rounding = HalfRounding::toward_zero;
};

// All in set 0: the inputs as samplers, then the weights as a storage buffer, then the stored members' targets.
struct Dispatch {
    Spirv spirv;
    std::vector<std::byte> weights;
    Extent groups;
};

// Whether there is a kernel within the device's limits.
bool has_kernel(const Spec& spec, const Cores& cores);

// Needs `has_kernel`. May run on many threads at once.
Dispatch make_dispatch(const Spec& spec, const Cores& cores, const Cache& cache);

}  // namespace frameloom::shader::matrix
