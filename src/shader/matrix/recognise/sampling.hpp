#pragma once

#include "shader/matrix/recognise/algebra.hpp"
#include "shader/matrix/recognise/recognise.hpp"

namespace frameloom::shader::matrix {

using Color = std::array<Value, 4>;

// One use of a sampler.
struct Lookup {
    const Source& source;
    std::uint32_t sampler = 0;
    std::array<Value, 2> coordinate;
    std::array<double, 2> offset{};  // In texels.
};

Color fetch_texel(Algebra& algebra, const Lookup& lookup);
Color sample_texture(Algebra& algebra, const Lookup& lookup);
Color gather_channel(Algebra& algebra, const Lookup& lookup, std::uint32_t channel);

}  // namespace frameloom::shader::matrix
