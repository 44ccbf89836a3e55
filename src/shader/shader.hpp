#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "frameloom/core/format.hpp"

namespace frameloom::shader {

enum class ShaderKind { vertex, fragment, compute };

// What a fragment shader may read: only the UV, at location 0, or whatever a vertex stage will give it.
enum class Inputs { uv, varyings };

// Of a sampler2D or image2D, a sampler3D or image3D, and a samplerCube.
enum class Dimension { flat, volume, cube };

// How tightly blocks are packed. Each allows all that the one before does, and all but the first need a feature.
enum class BlockLayout { standard, std430_uniforms, scalar };

using Spirv = std::vector<std::uint32_t>;

// `other` is any type that is not 32 bits wide. A bool in a block is an unsigned integer in SPIR-V.
enum class Scalar { float32, int32, uint32, other };

// One value of a block. Members of nested structs are listed flat, as "light.color" and "lights[1].color".
struct Member {
    std::string name;
    Scalar scalar = Scalar::float32;
    std::uint32_t rows = 1;     // A vector's components.
    std::uint32_t columns = 1;  // More than one for a matrix.
    std::uint32_t count = 1;    // More than one for an array.
    std::uint32_t offset = 0;
    std::uint32_t row_stride = 4;  // Bytes between components, between columns and between array elements.
    std::uint32_t column_stride = 0;
    std::uint32_t array_stride = 0;
    bool read = true;  // False only if no code can reach it.

    [[nodiscard]] std::uint32_t components() const { return rows * columns * count; }

    // Where in the block a component lies, counting down each column, as GLSL constructors do.
    [[nodiscard]] std::uint32_t offset_of(std::uint32_t component) const {
        return offset + component % rows * row_stride + component / rows % columns * column_stride +
               component / (rows * columns) * array_stride;
    }

    bool operator==(const Member&) const = default;
};

// What samplers, storage images and blocks have in common.
struct Resource {
    std::string name;  // Empty in a .spv file that was stripped of its names.
    std::uint32_t declared_set = 0;
    std::uint32_t declared_binding = 0;
    bool used = false;          // One that no code refers to is gone from `Shader::spirv`: bind nothing for it.
    std::uint32_t binding = 0;  // In `Shader::spirv`, where the used ones are numbered from 0 in set 0.
};

// Unused ones are listed only if they are flat.
struct Sampler : Resource {
    Dimension dimension = Dimension::flat;
    bool implicit_lod = false;  // Sampled at a level that follows from derivatives.
    // Only ever read at the fragment's own UV or coordinate. If the input has the target's size and one mip, a
    // nearest filter then gives the exact texel, and a kernel can forward the value instead of storing it.
    bool own_texel_only = false;
    // Set only with `own_texel_only`: what it reads may be rounded or compared, so that its last bit can matter.
    bool feeds_decisions = false;
};

struct StorageImage : Resource {
    Dimension dimension = Dimension::flat;
    std::optional<Format> format;  // As declared; empty if it declares none, or none of these.
    bool read = false;             // By the code, whatever its qualifiers say. An atomic operation does both.
    bool written = false;
};

// A uniform block or the push constants.
struct Block : Resource {
    std::uint32_t bytes = 0;
    std::vector<Member> members;
};

// It has the block's name, not the instance's. An unused one lists no members.
struct StorageBuffer : Block {
    bool read = false;
    bool written = false;
    std::uint32_t element_bytes =
        0;  // The stride of a last member of no fixed length, which starts at `bytes`; else 0.
};

// A valid module with one entry point, named "main", and all that a pipeline must know of it. A fragment shader writes
// a vec4: a narrower output has been widened with (0, 0, 0, 1).
struct Shader {
    ShaderKind kind = ShaderKind::fragment;
    Spirv spirv;
    std::string digest;                        // Of all its code.
    std::vector<std::filesystem::path> files;  // Every file that it includes.

    std::vector<Sampler> samplers;
    std::vector<StorageImage> storage_images;
    std::vector<StorageBuffer> storage_buffers;
    std::vector<Block> uniform_blocks;
    std::optional<Block> push_constants;
    std::array<std::uint32_t, 3> work_group{1, 1, 1};
    std::uint32_t shared_bytes = 0;
    BlockLayout layout = BlockLayout::standard;
    std::vector<std::string> features;  // What it needs that Vulkan leaves optional, as "shaderFloat64".

    std::string draw_only;         // Why no dispatch can stand in for this fragment shader; empty if one can.
    bool can_be_emulated = false;  // Nothing but derivatives and `discard` stands in the way; see emulate.hpp.
    bool needs_quads = false;      // Its kernel must shade each 2x2 texels in one quad of a subgroup.
    std::uint32_t samples = 0;     // Sampling instructions in the code, and all instructions: a measure of its weight.
    std::uint32_t operations = 0;
    std::uint32_t constants = 0;  // The parts of all its constant vectors, matrices and arrays, and its scalars.
    bool has_loops = false;
    bool has_uv_offsets = false;  // Whether it adds constants other than zero to its UV.

    // These are set by `combine_stages`.
    Spirv vertex_spirv;  // Draws four vertices as a triangle strip, with no vertex buffer, and shares the bindings.
    Spirv kernel_spirv;  // Both stages as one fragment shader that reads only the UV; empty unless `can_be_emulated`.
    bool covers_target = true;  // False if the quad may leave texels of the target unwritten.
    std::uint32_t varying_locations = 0;

    [[nodiscard]] bool writes_storage() const {
        return std::ranges::any_of(storage_images, &StorageImage::written) ||
               std::ranges::any_of(storage_buffers, &StorageBuffer::written);
    }
};

}  // namespace frameloom::shader
