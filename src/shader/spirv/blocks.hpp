#pragma once

#include "shader/shader.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader {

inline constexpr std::size_t max_block_members = 16384;
inline constexpr std::uint64_t max_block_bytes = 1U << 24;

// Fills in `members` and `bytes` from the block's struct type. Throws `limit_exceeded` or `invalid_shader`.
void reflect_members(const Index& index, const Instruction& variable, Block& block);

// The same, and `element_bytes`.
void reflect_buffer(const Index& index, const Instruction& variable, StorageBuffer& buffer);

}  // namespace frameloom::shader
