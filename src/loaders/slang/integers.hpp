#pragma once

#include <string>

// A chain has no integer formats, so an R32_UINT target is carried as the four bytes of an rgba8, which is exact.
namespace frameloom::slang {

// The fragment stage with its `out uint` written as bytes.
std::string writing_bytes(const std::string& fragment);

// The fragment stage with each `usampler2D` read from bytes, by `texelFetch`, `texture` or `textureSize`.
std::string reading_bytes(const std::string& fragment);

}  // namespace frameloom::slang
