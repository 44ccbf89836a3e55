#pragma once

#include <map>
#include <string>

#include "shader/matrix/kernel/kernel.hpp"

namespace frameloom::shader::matrix {

// GLSL statements in two parts, so that other work can hide the wait for the texels.
struct Reads {
    std::uint32_t count = 0;
    std::string fetching;  // Fills `texels.raw`.
    std::string naming;    // Gives them the names that expressions use.
};

// Writes the nodes of a kernel's members as GLSL, for the body of a function of `ivec2 cell`.
// Equal functions get equal text, whichever member they belong to.
class Expressions {
public:
    explicit Expressions(const Spec& spec) : spec_(spec) {}

    // Sum i of member m is `sum<m>_<i>`, and what m forwards is `result<m>`.
    std::string of(std::size_t member, std::uint32_t node);

    // Those of all the expressions so far.
    [[nodiscard]] const Reads& reads() const { return reads_; }

private:
    std::string texel(const Member& member, Read read);

    const Spec& spec_;
    std::map<Read, std::string> names_;
    Reads reads_;
};

// With every bit.
std::string glsl_float(double number);

}  // namespace frameloom::shader::matrix
