#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frameloom/core/extent.hpp"
#include "frameloom/core/format.hpp"

#include "shader/compile/cache.hpp"
#include "shader/shader.hpp"

// Fragment shaders as a compute dispatch, a "kernel". One kernel may run several passes of one size.
namespace frameloom::shader {

// The format of the view that a kernel writes a target through. The sRGB and BGRA formats, which devices seldom
// store to, are written as rgba8 and encoded by the kernel.
Format storage_format(Format target);

bool is_bgra(Format target);

// Whether a kernel can round a value as a target of this format would.
bool can_forward(Format target);

// Whether the sampler may be given such a value in place of the target's texel.
bool can_forward(Format target, const Sampler& reader);

// Why the shader must stay a draw, as in "it uses discard", or nothing. `mipped` has an entry for each of
// `fragment.samplers`: whether its input has more than one mip.
std::optional<std::string> why_not_lowered(const Shader& fragment, const std::vector<bool>& mipped);

// What a sampler of a kernel's pass reads.
struct KernelRead {
    // False: the kernel's input `index`. True: the result of its earlier pass `index`, which needs `own_texel_only`.
    bool forwarded = false;
    std::uint32_t index = 0;
};

struct KernelPass {
    const Shader* fragment = nullptr;
    std::vector<KernelRead> reads;  // One for each of `fragment->samplers`; those of unused samplers are ignored.
    Format format = Format::rgba8;
    bool stored = true;  // False if only later passes of the kernel read the result.
};

// Vulkan lets a device round either way when it writes a half-float target.
enum class HalfRounding { nearest, toward_zero };

struct KernelSpec {
    std::vector<KernelPass> passes;
    Extent work_group{16, 8};
    std::uint32_t rows = 1;  // How many texels, one below the other, an invocation shades.
    // Of the targets, to be compiled in; without it the kernel fits any size. With it, the rows of an invocation
    // share their reads at constant offsets.
    std::optional<Extent> extent;
    HalfRounding half_rounding = HalfRounding::toward_zero;
};

// Where a kernel takes the resources of one of its passes.
struct KernelBindings {
    std::optional<std::uint32_t> target;        // A storage image of `storage_format`, if the pass is stored.
    std::vector<std::uint32_t> uniform_blocks;  // One for each of `fragment->uniform_blocks`; unused ones are 0.
    std::vector<std::uint32_t> storage_images;  // Likewise.
    std::vector<std::uint32_t> storage_buffers;
    std::uint32_t push_offset = 0;  // Where its push constants start, if it uses any; 0 for the first.
};

// All in set 0. Input i is a combined image sampler at binding i. The entry point is "main".
struct Kernel {
    Spirv spirv;
    std::vector<KernelBindings> passes;
    std::uint32_t push_bytes = 0;
    Extent tile;  // The texels that one work group writes.

    [[nodiscard]] Extent groups(Extent target) const {
        return {(target.width + tile.width - 1) / tile.width, (target.height + tile.height - 1) / tile.height};
    }
};

// Where a kernel puts the push constants `next`, after `bytes` of those of earlier passes.
std::uint32_t push_offset_after(std::uint32_t bytes, const Block& next);

// Needs `why_not_lowered` to give nothing for each pass. May run on many threads at once. Throws `unsupported` for
// SPIR-V so unusual that the result would be invalid; the pass can still be drawn.
Kernel lower(const KernelSpec& spec, const Cache& cache);

}  // namespace frameloom::shader
